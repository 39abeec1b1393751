#include "analysis/explain/requests.hpp"

#include <algorithm>

namespace gmpsim {

void RequestMatcher::start(const Event& event, EventIndex index) {
  Connection& connection =
      connections_.obtain(static_cast<ConnectionId>(event.as<ev::RequestStart>().connection));
  if (free_.empty()) {
    free_.push_back(static_cast<Slot>(pending_.size()));
    pending_.emplace_back();
  }
  const Slot slot = free_.back();
  free_.pop_back();
  pending_[slot] = {.event = index, .start = event.t - event.as<ev::RequestStart>().late, .sent = event.t};
  connection.pending.pushBack(pending_, slot);
  if (connection.toArrive == kNoSlot) connection.toArrive = slot;
  if (connection.toAnswer == kNoSlot) connection.toAnswer = slot;
  if (connection.toDelimit == kNoSlot) connection.toDelimit = slot;
}

void RequestMatcher::arrive(const Event& event) {
  const auto arrival = event.as<ev::RequestArrive>();
  Connection* connection = connections_.find(static_cast<ConnectionId>(arrival.connection));
  if (connection == nullptr || connection->toArrive == kNoSlot) return;
  connection->arrived += arrival.bytes;
  if (connection->arrived > connection->read)
    connection->unreadSince = std::min(connection->unreadSince, event.t);
  Pending& request = pending_[connection->toArrive];
  request.reached = std::min(request.reached, event.t);
  connection->streams = arrival.reply == kStreamedReply;
  anyStreams_ |= connection->streams;
  if (arrival.reply != kReportedReply && !connection->streams) {
    connection->awaited += arrival.reply;
    request.replyEnd = connection->awaited;
  }
  connection->toArrive = request.link.next;
  answer(*connection);
}

void RequestMatcher::endReply(const Event& event, GSpanId deciding) {
  const auto reply = event.as<ev::Reply>();
  Connection* connection = connections_.find(static_cast<ConnectionId>(reply.connection));
  if (connection == nullptr || connection->toDelimit == kNoSlot) return;
  Pending& request = pending_[connection->toDelimit];
  request.replyEnd = reply.written;
  connection->toDelimit = request.link.next;
  // With all its bytes written earlier, the reply was waiting for the decision that no more would follow.
  if (reply.written <= connection->written) {
    connection->output = deciding;
    connection->outputEnd = event.t;
  }
  answer(*connection);
}

// Replies end in the order of the connection's bytes, so earlier writes are done with.
void RequestMatcher::endStream(const ev::StreamEnd& end) {
  Connection& connection = connections_.obtain(static_cast<ConnectionId>(end.connection));
  std::vector<Write>& writes = connection.writes;
  std::size_t& first = connection.firstWrite;
  while (first < writes.size() && writes[first].written < end.written) ++first;
  const Write underWay{end.written, connection.output, connection.outputEnd, connection.handOver};
  streamEnd_ = first < writes.size() ? writes[first] : underWay;
  if (2 * first < writes.size()) return;
  writes.erase(writes.begin(), writes.begin() + static_cast<std::ptrdiff_t>(first));
  first = 0;
}

void RequestMatcher::retry(const Event& event) {
  const auto retry = event.as<ev::RequestRetry>();
  if (retry.connection != kAtClient)
    take(connections_.obtain(static_cast<ConnectionId>(retry.connection)), event.t - retry.latency);
}

void RequestMatcher::connect(ConnectionId id) {
  Connection& connection = connections_.obtain(id);
  connection.arrived = connection.read = connection.awaited = connection.written = 0;
  connection.unreadSince = connection.outputEnd = kForever;
  connection.output = kNoGSpan;
  connection.fd = kNoFd;
  connection.server = kNoG;
  connection.writes.clear();
  connection.firstWrite = 0;
}

GId RequestMatcher::serverOf(ConnectionId id) const {
  const Connection* connection = connections_.find(id);
  return connection == nullptr ? kNoG : connection->server;
}

bool RequestMatcher::isCurrent(ConnectionId id, Fd fd) const {
  const Connection* connection = connections_.find(id);
  return connection != nullptr && connection->fd == fd;
}

void RequestMatcher::answer(Connection& connection) {
  while (connection.toAnswer != connection.toArrive &&
         pending_[connection.toAnswer].replyEnd <= connection.written) {
    Pending& request = pending_[connection.toAnswer];
    request.anchor = connection.output;
    request.left = connection.outputEnd;
    connection.toAnswer = request.link.next;
  }
}

void RequestMatcher::beginCall(ConnectionId id, Call call, GId g, GSpanId span) {
  if (call != Call::Write && call != Call::Close && call != Call::Shutdown) return;
  Connection& connection = connections_.obtain(id);
  connection.output = span;
  connection.outputEnd = kForever;
  const Send* handOver = connection.streams && g != connection.reader ? received_.find(g) : nullptr;
  connection.handOver = handOver != nullptr ? *handOver : Send();
}

void RequestMatcher::endCall(ConnectionId id, Time now, GId g, const ev::GSysret& result) {
  Connection& connection = connections_.obtain(id);
  if (result.call == Call::Write) {
    connection.outputEnd = now;
    connection.written += result.value;
    if (connection.streams)
      connection.writes.push_back({connection.written, connection.output, now, connection.handOver});
    answer(connection);
  } else if (result.call == Call::Close || result.call == Call::Shutdown) {
    connection.outputEnd = now;
  } else if (result.call == Call::Read) {
    connection.read += result.value;
    connection.reader = g;
    if (connection.read >= connection.arrived) connection.unreadSince = kForever;
    // The server has begun on a request that is still coming in.
    if (connection.read > connection.arrived && connection.toArrive != kNoSlot) {
      Time& reached = pending_[connection.toArrive].reached;
      reached = std::min(reached, now);
    }
  }
}

void RequestMatcher::passValue(const Event& event, GSpanId span, ConnectionId id) {
  const auto change = event.as<ev::Chan>();
  std::deque<Send>& values = buffered_[change.channel];
  if (change.op == ChanOp::Send) values.push_back({span, event.t});
  if (change.op != ChanOp::Recv || values.size() <= change.length) return;
  const Connection* connection = connections_.find(id);
  if (connection != nullptr && connection->streams) received_[event.g] = values.front();
  values.pop_front();
}

Time RequestMatcher::unreadSince(ConnectionId id) const {
  const Connection* connection = connections_.find(id);
  return connection == nullptr ? kForever : connection->unreadSince;
}

RequestMatcher::Pending RequestMatcher::take(Connection& connection, Time start) {
  Slot slot = connection.pending.head;
  while (slot != kNoSlot && pending_[slot].start != start) slot = pending_[slot].link.next;
  if (slot == kNoSlot) slot = connection.pending.head;
  if (slot == kNoSlot) return {};
  const Pending request = pending_[slot];
  for (Slot* cursor : {&connection.toArrive, &connection.toAnswer, &connection.toDelimit}) {
    if (*cursor == slot) *cursor = request.link.next;
  }
  connection.pending.remove(pending_, slot);
  free_.push_back(slot);
  return request;
}

void RequestMatcher::place(Subject& subject, GSpanId stuckIn) {
  if (subject.connection == kNoConnection) {
    subject.sent = subject.reached = subject.left = subject.end();  // it never left the client
    return;
  }
  Connection& connection = connections_.obtain(subject.connection);
  Pending request = take(connection, subject.start);
  const Write streamEnd = std::exchange(streamEnd_, {});
  if (streamEnd.span != kNoGSpan) {
    request.anchor = streamEnd.span;
    request.left = streamEnd.end;
  } else if (request.anchor == kNoGSpan && isUnanswered(subject)) {
    request.anchor = stuckIn;
  } else if (request.anchor == kNoGSpan) {
    // The client can have the reply before the write has returned. A failure is put down to the close.
    request.anchor = connection.output;
    request.left = connection.outputEnd;
  }
  subject.startEvent = request.event;
  subject.anchor = request.anchor;
  subject.sent = std::clamp(request.sent, subject.start, subject.end());
  subject.left = std::clamp(request.left, subject.sent, subject.end());
  subject.reached = std::clamp(request.reached, subject.sent, subject.left);
  subject.earlierLeft = connection.lastLeft;
  connection.lastLeft = subject.left;
  if (streamEnd.handOver.span == kNoGSpan || streamEnd.handOver.at <= subject.reached) return;
  subject.handlerAnchor = streamEnd.handOver.span;
  subject.handedOver = std::max<Duration>(subject.left - streamEnd.handOver.at, 0);
}

}  // namespace gmpsim
