// The requests of a plain protocol whose server reads in one goroutine and writes in another.
//
// The request is followed from its reader along wake-ups, as a token that each goroutine passes to the next,
// until one writes. A hand-over through a channel that is not empty wakes nobody, and loses the token. But a
// connection's writer always writes for the same reader, so once that is known a write with no token answers
// the reader's oldest request.
//
// A client with its own reader and writer would look much the same, so this is tried only in a process that
// has been seen to accept connections outside net/http and gRPC.
#pragma once

#include "analysis/requests/plain_requests.hpp"

namespace gmpsim {

class RelayedRequests {
 public:
  RelayedRequests(FoundEvents& found, const PlainRequests& plain) : found_(found), plain_(plain) {}

  void see(const Sighting& sighting);
  void exit(GId g);
  void leaveUnfinished();

 private:
  struct Token {
    GId reader = kNoG;
    std::uint64_t number = 0;

    bool operator==(const Token&) const = default;
  };
  struct Request {
    Arrival arrival;
    std::uint64_t number = 0;
    GId carrier = kNoG;      // the last goroutine known to have had its token
    GId firstWriter = kNoG;  // and the end of the first write on its connection since it came
    Time firstWrite = kForever;
  };
  struct Reader {
    NameId name = 0;
    NameId firstRead = 0;    // the stack at which a request begins
    bool justBegan = false;  // its newest request is only a read so far
    bool answered = false;
    std::uint64_t requests = 0;
    std::vector<Request> open;  // oldest first
  };
  struct Writer {
    GId reader = kNoG;
    int votes = 0;
    std::vector<Time> unmatched;  // the ends of its writes from before its reader was known
  };

  void read(const Sighting& sighting);
  void begin(Reader& reader, Input& input);
  void pass(const Sighting& sighting);
  void write(const Sighting& sighting);
  void finish(Reader& reader, std::size_t index, GId writer, Time end, Ending ending);
  [[nodiscard]] bool isCarried(GId reader, const Request& request) const;

  FoundEvents& found_;
  const PlainRequests& plain_;
  bool accepts_ = false;
  EvenSequence sequence_;
  IdMap<Reader> readers_;
  IdMap<Writer> writers_;
  IdMap<Token> tokens_;  // by the goroutine that carries it
};

}  // namespace gmpsim
