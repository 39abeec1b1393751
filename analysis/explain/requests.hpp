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
  // `deciding` is the span of the goroutine that ends the reply.
  void endReply(const Event& event, GSpanId deciding);
  // The client begins to connect, perhaps not for the first time; the server has accepted it as `fd`.
  void connect(ConnectionId connection);
  void accept(ConnectionId connection, Fd fd) { connections_.obtain(connection).fd = fd; }
  // False for what is left of a connection that the client has replaced.
  [[nodiscard]] bool isCurrent(ConnectionId connection, Fd fd) const;
  // Fills in where the path of a connection's oldest request lies, as it ends. If it is unfinished, `stuckIn`
  // is the span of its server.
  void place(Subject& subject, GSpanId stuckIn);

  // The server's side. `span` is that of the system call.
  void beginCall(ConnectionId connection, Call call, GSpanId span);
  void endCall(ConnectionId connection, const ev::GSysret& result, Time now);

  // When the first request arrived that the server has not read, or kForever.
  [[nodiscard]] Time unreadSince(ConnectionId connection) const;

 private:
  struct Pending {
    Link link;
    EventIndex event = kNoEvent;
    Time sent = 0;
    Time reached = kForever;
    Time left = kForever;
    std::uint64_t replyEnd = UINT64_MAX;  // in the connection's stream of replies
    GSpanId anchor = kNoGSpan;
  };
  struct Connection {
    Chain pending;
    Slot toArrive = kNoSlot;
    Slot toAnswer = kNoSlot;
    Slot toDelimit = kNoSlot;  // the oldest for which no Reply event has come
    Fd fd = kNoFd;
    std::uint64_t arrived = 0, read = 0;     // bytes of requests
    std::uint64_t awaited = 0, written = 0;  // bytes of replies
    Time unreadSince = kForever;
    Time lastLeft = 0;
    // The latest write or close, and its end.
    GSpanId output = kNoGSpan;
    Time outputEnd = kForever;
  };

  void answer(Connection& connection);
  Pending takeOldest(Connection& connection);

  Table<Connection> connections_;
  std::vector<Pending> pending_;
  std::vector<Slot> free_;
};

}  // namespace gmpsim
