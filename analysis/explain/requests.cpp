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
  pending_[slot] = {.event = index, .sent = event.t};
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
  if (arrival.reply != kReportedReply) {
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

void RequestMatcher::connect(ConnectionId id) {
  Connection& connection = connections_.obtain(id);
  connection.arrived = connection.read = connection.awaited = connection.written = 0;
  connection.unreadSince = connection.outputEnd = kForever;
  connection.output = kNoGSpan;
  connection.fd = kNoFd;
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

void RequestMatcher::beginCall(ConnectionId id, Call call, GSpanId span) {
  if (call != Call::Write && call != Call::Close && call != Call::Shutdown) return;
  Connection& connection = connections_.obtain(id);
  connection.output = span;
  connection.outputEnd = kForever;
}

void RequestMatcher::endCall(ConnectionId id, const ev::GSysret& result, Time now) {
  Connection& connection = connections_.obtain(id);
  if (result.call == Call::Write) {
    connection.outputEnd = now;
    connection.written += result.value;
    answer(connection);
  } else if (result.call == Call::Close || result.call == Call::Shutdown) {
    connection.outputEnd = now;
  } else if (result.call == Call::Read) {
    connection.read += result.value;
    if (connection.read >= connection.arrived) connection.unreadSince = kForever;
    // The server has begun on a request that is still coming in.
    if (connection.read > connection.arrived && connection.toArrive != kNoSlot) {
      Time& reached = pending_[connection.toArrive].reached;
      reached = std::min(reached, now);
    }
  }
}

Time RequestMatcher::unreadSince(ConnectionId id) const {
  const Connection* connection = connections_.find(id);
  return connection == nullptr ? kForever : connection->unreadSince;
}

RequestMatcher::Pending RequestMatcher::takeOldest(Connection& connection) {
  const Slot slot = connection.pending.head;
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
  Connection& connection = connections_.obtain(subject.connection);
  Pending request = takeOldest(connection);
  if (request.anchor == kNoGSpan && subject.ending == Ending::Unfinished) {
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
}

}  // namespace gmpsim
