// Matches each client request with the write that ended its reply, by counting the bytes of its connection.
#pragma once

#include <vector>

#include "analysis/explain/cause.hpp"
#include "core/trace/event.hpp"

namespace gmpsim {

class RequestMatcher {
 public:
  void start(const Event& event, EventIndex index);
  void arrive(const Event& event);
  Subject finish(const Event& event, EventIndex index);

  // The server's side. `stretch` is that of the system call.
  void beginCall(ConnectionId connection, Call call, StretchId stretch);
  void endCall(ConnectionId connection, const ev::GSysret& result, Time now);

  // When the first request arrived that the server has not read, or kForever.
  [[nodiscard]] Time unreadSince(ConnectionId connection) const;
  [[nodiscard]] std::int64_t unfinished() const {
    return static_cast<std::int64_t>(pending_.size() - free_.size());
  }

 private:
  struct Pending {
    Link link;
    EventIndex event = kNoEvent;
    Time sent = 0;
    Time reached = kForever;
    Time left = kForever;
    std::uint64_t replyEnd = 0;  // in the connection's stream of replies
    StretchId anchor = kNoStretch;
  };
  struct Connection {
    Chain pending;
    Slot toArrive = kNoSlot;
    Slot toAnswer = kNoSlot;
    std::uint64_t arrived = 0, read = 0;     // bytes of requests
    std::uint64_t awaited = 0, written = 0;  // bytes of replies
    Time unreadSince = kForever;
    Time lastLeft = 0;
    // The latest write or close, and its end.
    StretchId output = kNoStretch;
    Time outputEnd = kForever;
  };

  void answer(Connection& connection);

  Table<Connection> connections_;
  std::vector<Pending> pending_;
  std::vector<Slot> free_;
};

}  // namespace gmpsim
