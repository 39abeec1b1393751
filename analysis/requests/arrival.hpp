// When the bytes came that a goroutine is reading, and the record of a request once it has been found.
#pragma once

#include <vector>

#include "analysis/requests/poll_watch.hpp"

namespace gmpsim {

struct Arrival {
  Time seen = 0;          // the wake-up or the read that first shows them
  Duration estimate = 0;  // how long before that they came
  Duration most = 0;
};

// What one goroutine's reads and wake-ups tell of its input.
class Input {
 public:
  void wake(Time at) { *this = Input({at}); }
  void setUnpolled(const UnpolledTime& time) {
    first_ = {first_.seen, time.estimate, time.most};
    window_ = time.window;
  }
  void read(Time at) {
    if (firstRead_ == kForever) firstRead_ = at;
    lastRead_ = at;
  }
  // For the goroutine of a new connection, whose first bytes may have come with it.
  static Input inherited(const Arrival& arrival) { return Input(arrival); }

  // For a goroutine that serves one request at a time. Bytes that it did not have to wait for count from the
  // read.
  Arrival take();
  // For one that reads many clients' requests, or accepts their connections. If it finds several at once,
  // they had been gathering for as long as the first had to wait.
  Arrival takeOneOfMany(EvenSequence& sequence);

  Input() = default;

 private:
  explicit Input(const Arrival& first) : first_(first), fresh_(true) {}

  Arrival first_;
  Duration window_ = 0;
  Time firstRead_ = kForever;  // since the wake-up
  Time lastRead_ = 0;
  bool fresh_ = false;  // `first_` has not been taken
};

struct FoundRequest {
  Arrival arrival;
  NameId handler = 0;  // a stack that shows it, or else the name of the goroutine, or nothing
  GId writer = kNoG;   // of the end of the reply
  Time end = 0;
  Ending ending = Ending::Completed;
  // If another goroutine wrote for the handler: the handler's, and when it passed the reply on.
  GId handlerG = kNoG;
  Time handedOver = 0;
};

// Writes what has been found as events, among those of the trace.
class FoundEvents {
 public:
  explicit FoundEvents(std::vector<Event>& out) : out_(out) {}

  void setTime(Time now) { now_ = now; }
  [[nodiscard]] Time now() const { return now_; }
  void add(const FoundRequest& request);
  void add(GId g, const UnpolledTime& time);

  // Whether the finder writes such events, so that those of an earlier reading are to be dropped.
  static bool isOurs(const Event& event) {
    return event.is<ev::Unpolled>() || event.is<ev::ServedArrival>() || event.is<ev::ServedHandler>() ||
           event.is<ev::Served>();
  }

 private:
  template <class Fields>
  void emit(GId g, const Fields& fields);

  std::vector<Event>& out_;
  Time now_ = 0;
};

}  // namespace gmpsim
