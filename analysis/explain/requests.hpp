// Matches each client request with the write that ended its reply, by counting the bytes of its connection.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "analysis/explain/cause.hpp"
#include "core/trace/event.hpp"

namespace gmpsim {

// The server was still at work on it when the client gave up, or when the trace ended.
inline bool isUnanswered(const Work& work) {
  return work.ending == Ending::Unfinished || work.error == IoError::Timeout;
}

class RequestMatcher {
 public:
  void start(const Event& event, EventIndex index);
  void arrive(const Event& event);
  // `deciding` is the span of the goroutine that ends the reply.
  void endReply(const Event& event, GSpanId deciding);
  void endStream(const ev::StreamEnd& end);
  // An attempt has failed. Only the last of a request is explained; the time before it was the client's.
  void retry(const Event& event);
  // The client begins to connect, perhaps not for the first time; the server has accepted it as `fd`.
  void connect(ConnectionId connection);
  void accept(ConnectionId connection, Fd fd) { connections_.obtain(connection).fd = fd; }
  void noteServer(ConnectionId connection, GId g) { connections_.obtain(connection).server = g; }
  // The goroutine that was started for the connection's present visit, if it has been accepted.
  [[nodiscard]] GId serverOf(ConnectionId connection) const;
  // False for what is left of a connection that the client has replaced.
  [[nodiscard]] bool isCurrent(ConnectionId connection, Fd fd) const;
  // Fills in where the path of a request lies, as it ends. If it is unanswered, `stuckIn`
  // is the span of its server.
  void place(Subject& subject, GSpanId stuckIn);

  // The server's side. `span` is that of the system call, or of the wait for the operation.
  void beginCall(ConnectionId connection, Call call, GId g, GSpanId span);
  void endCall(ConnectionId connection, Time now, GId g, const ev::GSysret& result);
  // With streams, a goroutine that only writes is followed no further back than the send that gave it the
  // reply. `span` and `connection` are those of the goroutine that sends or receives.
  void passValue(const Event& event, GSpanId span, ConnectionId connection);
  void forget(GId g) { received_.erase(g); }
  [[nodiscard]] bool anyStreams() const { return anyStreams_; }

  // When the first request arrived that the server has not read, or kForever.
  [[nodiscard]] Time unreadSince(ConnectionId connection) const;

 private:
  struct Pending {
    Link link;
    EventIndex event = kNoEvent;
    Time start = 0;
    Time sent = 0;
    Time reached = kForever;
    Time left = kForever;
    std::uint64_t replyEnd = UINT64_MAX;  // in the connection's stream of replies
    GSpanId anchor = kNoGSpan;
  };
  struct Send {
    GSpanId span = kNoGSpan;
    Time at = 0;
  };
  struct Write {
    std::uint64_t written = 0;  // by its end
    GSpanId span = kNoGSpan;
    Time end = kForever;
    Send handOver{};
  };
  struct Connection {
    Chain pending;
    Slot toArrive = kNoSlot;
    Slot toAnswer = kNoSlot;
    Slot toDelimit = kNoSlot;  // the oldest for which no Reply event has come
    Fd fd = kNoFd;
    GId server = kNoG;
    std::uint64_t arrived = 0, read = 0;     // bytes of requests
    std::uint64_t awaited = 0, written = 0;  // bytes of replies
    Time unreadSince = kForever;
    Time lastLeft = 0;
    // The latest write or close, and its end.
    GSpanId output = kNoGSpan;
    Time outputEnd = kForever;
    // With streams: the writes that may hold the end of a reply, from `firstWrite` on.
    bool streams = false;
    std::vector<Write> writes;
    std::size_t firstWrite = 0;
    GId reader = kNoG;
    Send handOver;  // of `output`
  };

  void answer(Connection& connection);
  // The one that was due at `start`, or else the oldest.
  Pending take(Connection& connection, Time start);

  Table<Connection> connections_;
  std::vector<Pending> pending_;
  std::vector<Slot> free_;
  bool anyStreams_ = false;
  std::map<std::uint64_t, std::deque<Send>> buffered_;  // by channel, since the first stream
  IdMap<Send> received_;                                // by goroutine of a connection with streams
  Write streamEnd_;                                     // of the request that ends next
};

}  // namespace gmpsim
