// The requests of net/http's server under HTTP/1, with or without TLS.
//
// One goroutine serves a connection. A request begins with the read that gets its first bytes, and ends with
// the last write before that goroutine reads the next. A read that is followed by a wait got nothing, since
// Go does not record what a call returned. Reads of a body and of backends have other stacks, and end
// nothing.
#pragma once

#include "analysis/requests/sighting.hpp"

namespace gmpsim {

class Http1Requests {
 public:
  explicit Http1Requests(FoundEvents& found) : found_(found) {}

  void see(const Sighting& sighting);
  void exit(GId g);
  // At the end of the trace, for each live goroutine.
  void leaveUnfinished(const GSpan& span, Input& input);

 private:
  struct Request {
    Arrival arrival;
    HandlerClue handler;
    int reads = 0;
    bool handled = false;  // it is more than a read, which may have found the connection closed
    bool watched = false;
    bool finishing = false;  // its handler has returned
    Time lastWrite = kForever;
    Time lastSeen = 0;
  };
  struct Connection {
    bool between = false;   // it has been seen between two requests, so that the next beginning will be seen
    bool upgraded = false;  // to HTTP/2, or to a protocol of the handler's
    std::optional<Request> request;
  };

  void seeInput(const Sighting& sighting, Connection& connection);
  void seeWork(const Sighting& sighting, Connection& connection);
  void finish(GId g, Connection& connection, Ending ending);

  FoundEvents& found_;
  IdMap<Connection> connections_;  // by goroutine
};

}  // namespace gmpsim
