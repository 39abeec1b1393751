// Moves the bytes of requests and replies over a peer's socket, as far as it will take them.
#include <algorithm>

#include "workload/run/peers.hpp"

namespace gmpsim::rt {

void Peers::transfer(PeerId id) {
  Peer& peer = peers_[id];
  if (ended_) return;
  while (peer.connected && peer.sending != kNoRequest && requests_[peer.sending].deliverAt <= now_) {
    const Request& request = requests_[peer.sending];
    if (!peer.sendBegun) beginSend(id);
    const bool sent = sendRest(id, request.abandoned ? nullptr : &request);
    if (!sent) break;
    peer.sending = request.next;
  }
  // A reply is read while its request is still being sent, or an echo of a large one would jam.
  while (peer.connected && peer.receiving != kNoRequest &&
         (peer.receiving != peer.sending || peer.sendBegun)) {
    const bool replied = group(id).streams > 0 ? receiveStreamedReply(id) : receiveReply(id);
    if (!replied) break;
    const Request& request = requests_[peer.receiving];
    peer.receiving = request.next;
    if (!group(id).hasDelay()) {
      answer(id);
      continue;
    }
    peer.lastAnswer = std::max(peer.lastAnswer, after(now_, request.wayBack));
    const std::int64_t bytes = group(id).framing == Framing::Reported ? 0 : request.receive;
    network_.noteCrossing({Crossing::Kind::Reply, id, bytes, now_, peer.lastAnswer});
    setTimer(peer.lastAnswer, Action::Answer, id);
  }
  // An idle connection is watched, as Go's http.Transport does, so that no request is sent on one that the
  // server has closed.
  if (peer.connected && peer.receiving == kNoRequest && peer.requestsLeft != 0 && reconnects(id))
    fillBuffer(id, group(id).streams > 0 ? streamsOf(id).written() + 1 : 1);
}

void Peers::beginSend(PeerId id) {
  Peer& peer = peers_[id];
  Request& request = requests_[peer.sending];
  peer.sendBegun = true;
  peer.sendLeft = request.send;
  request.sent = true;
  if (group(id).streams == 0) return;
  const bool counted = group(id).framing != Framing::Reported;
  streamsOf(id).expect(peer.sending, request.send,
                       counted ? std::optional<std::int64_t>(request.receive) : std::nullopt);
}

StreamMatcher& Peers::streamsOf(PeerId id) {
  if (!streams_[id]) streams_[id] = std::make_unique<StreamMatcher>();
  return *streams_[id];
}

bool Peers::sendRest(PeerId id, const Request* request) {
  // The arrival is reported before the send that completes it, so that it precedes the server's read.
  constexpr std::uint32_t kLastPart = 64 << 10;
  Peer& peer = peers_[id];
  while (peer.sendLeft > 0) {
    const bool last = peer.sendLeft <= kLastPart;
    if (last && request != nullptr && !peer.arrivalReported) {
      peer.arrivalReported = true;
      std::uint32_t reply = group(id).framing == Framing::Reported ? kReportedReply : request->receive;
      if (group(id).streams > 0) reply = kStreamedReply;
      network_.report(Event::outside(now_, ev::RequestArrive{id, request->send, reply}));
    }
    const IoResult result = network_.send(id, last ? peer.sendLeft : peer.sendLeft - kLastPart);
    if (result.error != IoError::None) {
      if (result.error != IoError::Again) hangUp(id, ConnPhase::Failed, result.error);
      return false;
    }
    peer.sendLeft -= static_cast<std::uint32_t>(result.value);
  }
  peer.sendBegun = false;
  peer.arrivalReported = false;
  return true;
}

void Peers::fillBuffer(PeerId id, std::int64_t bytes) {
  Peer& peer = peers_[id];
  while (peer.buffered < bytes && peer.readable) {
    const IoResult result = network_.receive(id, std::min(bytes - peer.buffered, limits::kTransferBytes));
    peer.readable = result.error == IoError::None;
    peer.buffered += result.value;
    if (!peer.readable && result.error != IoError::Again) hangUp(id, ConnPhase::Failed, result.error);
  }
}

bool Peers::receiveReply(PeerId id) {
  Peer& peer = peers_[id];
  Request& request = requests_[peer.receiving];
  const Framing framing = group(id).framing;
  const std::optional<std::int64_t> size =
      framing == Framing::Reported ? matchers_[id].replySize() : request.receive;
  // With no size yet, asking for one byte more than has been written shows whether the server has closed.
  fillBuffer(id, size ? *size : matchers_[id].bytesOnTheirWay() + 1);
  if (!size || !peer.holds(*size) || peer.receiving == peer.sending) return false;
  peer.buffered -= *size;
  if (framing != Framing::Known) {
    const std::string mismatch = matchers_[id].checkWhole(request.send, *size);
    if (!matchers_[id].readFailed()) refuseIf(id, mismatch);
    if (!mismatch.empty()) request.error = IoError::Unsolicited;
    matchers_[id].advance(request.send, *size);
  }
  return true;
}

bool Peers::receiveStreamedReply(PeerId id) {
  Peer& peer = peers_[id];
  const StreamMatcher::Reply* const next = streamsOf(id).nextReply();
  if (next == nullptr) {
    fillBuffer(id, streamsOf(id).written() + 1);  // as in receiveReply()
    return false;
  }
  const StreamMatcher::Reply reply = *next;
  fillBuffer(id, reply.end);
  if (!peer.holds(reply.end) || reply.request == peer.sending) return false;
  streamsOf(id).takeReply();
  requests_[reply.request].replyEnd = reply.end;
  if (reply.request == peer.receiving) return true;
  requests_.unlink(peer.requests, reply.request);
  requests_.insert(peer.requests, reply.request, peer.receiving);
  peer.receiving = reply.request;
  return true;
}

void Peers::take(const ServerReport& report, Time now) {
  const PeerId id = report.connection;
  const Peer& peer = peers_[id];
  ReplyMatcher& matcher = matchers_[id];
  if (peer.closed || !matcher.concernsThisVisit(report)) return;
  if (group(id).streams > 0) return takeStreamed(report, now);
  matcher.take(report, group(id).framing);
  if (peer.receiving == kNoRequest || group(id).scripted) return;
  const Request& request = requests_[peer.receiving];
  if (report.kind == ServerReport::Kind::ReadsAgain)
    refuseIf(id, matcher.checkAbandoned(request.send, request.receive));
  const std::optional<std::int64_t> size = matcher.replySize();
  if (size && *size <= peer.buffered) setTimer(now, Action::Deliver, id);
}

void Peers::takeStreamed(const ServerReport& report, Time now) {
  const PeerId id = report.connection;
  if (report.kind == ServerReport::Kind::Accepted) return matchers_[id].take(report, group(id).framing);
  streamsOf(id).take(report);
  const StreamMatcher::Reply* const next = streamsOf(id).nextReply();
  if (next != nullptr && next->end <= peers_[id].buffered) setTimer(now, Action::Deliver, id);
}

void Peers::refuseIf(PeerId id, const std::string& mismatch) const {
  if (!mismatch.empty()) throw InputError({scenario_.origin, 0, 0, "clients." + group(id).name}, mismatch);
}

}  // namespace gmpsim::rt
