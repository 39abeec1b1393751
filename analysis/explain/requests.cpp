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
}

void RequestMatcher::arrive(const Event& event) {
  const auto arrival = event.as<ev::RequestArrive>();
  Connection* connection = connections_.find(static_cast<ConnectionId>(arrival.connection));
  if (connection == nullptr || connection->toArrive == kNoSlot) return;
  connection->arrived += arrival.bytes;
  connection->awaited += arrival.reply;
  if (connection->arrived > connection->read)
    connection->unreadSince = std::min(connection->unreadSince, event.t);
  Pending& request = pending_[connection->toArrive];
  request.reached = std::min(request.reached, event.t);
  request.replyEnd = connection->awaited;
  connection->toArrive = request.link.next;
  answer(*connection);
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

void RequestMatcher::beginCall(ConnectionId id, Call call, StretchId stretch) {
  if (call != Call::Write && call != Call::Close && call != Call::Shutdown) return;
  Connection& connection = connections_.obtain(id);
  connection.output = stretch;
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

Subject RequestMatcher::finish(const Event& event, EventIndex index) {
  const auto done = event.as<ev::RequestDone>();
  Connection& connection = connections_.obtain(static_cast<ConnectionId>(done.connection));
  Pending request;
  if (const Slot slot = connection.pending.head; slot != kNoSlot) {
    request = pending_[slot];
    if (connection.toArrive == slot) connection.toArrive = request.link.next;
    if (connection.toAnswer == slot) connection.toAnswer = request.link.next;
    connection.pending.remove(pending_, slot);
    free_.push_back(slot);
  }
  // The client can have the reply before the write has returned. A failure is put down to the close.
  if (request.anchor == kNoStretch) {
    request.anchor = connection.output;
    request.left = connection.outputEnd;
  }
  const Duration latency = std::max<Duration>(done.latency, 0);
  Subject subject{.start = event.t - latency,
                  .latency = latency,
                  .startEvent = request.event,
                  .endEvent = index,
                  .error = done.error,
                  .group = static_cast<std::uint32_t>(done.group),
                  .connection = static_cast<ConnectionId>(done.connection),
                  .anchor = request.anchor};
  subject.sent = std::clamp(request.sent, subject.start, event.t);
  subject.left = std::clamp(request.left, subject.sent, event.t);
  subject.reached = std::clamp(request.reached, subject.sent, subject.left);
  subject.earlierLeft = std::exchange(connection.lastLeft, subject.left);
  return subject;
}

}  // namespace gmpsim
