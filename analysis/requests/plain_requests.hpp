// The requests of any other protocol in which one goroutine reads a request and writes its reply.
//
// A trace names no descriptor, so a server's `read, write, read, write` looks like a client's. The code tells
// them apart. A client writes and then goes on to read the answer, further down the same function. A server
// writes and then jumps back up to read the next request. So at each read that follows a write, the two
// stacks are compared in the innermost function that they share. That also tells a server's calls to its
// backends from its own connection.
#pragma once

#include <set>

#include "analysis/requests/sighting.hpp"

namespace gmpsim {

// Whether a stack is in none of the servers and clients that are known by name.
bool isPlainProtocol(const Stack& stack);

class PlainRequests {
 public:
  PlainRequests(FoundEvents& found, Stacks& stacks) : found_(found), stacks_(stacks) {}

  // `g` was started for a connection that had just been accepted.
  void noteAccepted(GId g) { goroutines_[g].accepted = true; }
  void see(const Sighting& sighting);
  void exit(GId g);
  void leaveUnfinished(const GSpan& span);

  // Whether a read or a write at that stack has been seen to be part of a call to a backend.
  [[nodiscard]] bool callsBackend(NameId stack) const { return backendStacks_.contains(stack); }
  [[nodiscard]] bool repliesItself(NameId goroutineName) const { return servers_.contains(goroutineName); }

 private:
  struct Request {
    Arrival arrival;
    NameId readAt = 0;
    int reads = 0;
  };
  struct Goroutine {
    bool accepted = false;
    NameId name = 0;
    NameId firstRead = 0;  // stacks
    NameId lastWrite = 0;  // with no read since
    Time written = 0;
    std::optional<Request> request;
  };

  void read(const Sighting& sighting, Goroutine& g);
  void finish(GId id, Goroutine& g, Ending ending);

  FoundEvents& found_;
  Stacks& stacks_;
  IdMap<Goroutine> goroutines_;
  std::set<NameId> backendStacks_;
  std::set<NameId> servers_;  // the names of goroutines that have answered a request
};

}  // namespace gmpsim
