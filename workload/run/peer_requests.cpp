// When the requests of open and closed loops start, and how they end.
#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "workload/run/peers.hpp"

namespace gmpsim::rt {

std::uint32_t Peers::drawSize(const Distribution& size, Random& random) {
  return static_cast<std::uint32_t>(std::min(size.draw(random), limits::kTransferBytes));
}

void Peers::planArrival(std::uint32_t owner, Time last) {
  OpenLoop& loop = openLoops_[owner];
  // The fraction of a nanosecond is carried over, so that high rates are not rounded up.
  const double gap =
      std::min(loop.carry + loop.random.exponential() * 1e9 / scenario_.clients[owner].rate, 0x1p60);
  const auto whole = static_cast<Duration>(gap);
  loop.carry = gap - static_cast<double>(whole);
  setTimer(after(last, whole), Action::Arrival, owner);
}

void Peers::arrive(std::uint32_t owner, Time planned) {
  OpenLoop& loop = openLoops_[owner];
  if (!loop.rotation.empty()) {
    const PeerId id = loop.rotation.front();
    loop.rotation.pop_front();
    startRequest(id, planned);
    if (peers_[id].requestsLeft != 0) loop.rotation.push_back(id);
  }
  const std::uint32_t connections = scenario_.clients[owner].connections;
  if (loop.started < connections || (!loop.rotation.empty() && loop.closedForGood < connections))
    planArrival(owner, planned);
}

void Peers::think(PeerId id) {
  Peer& peer = peers_[id];
  if (peer.requestsLeft == 0 || peer.closed) return;
  // Reading the reply takes time. Without it a handler would always find its next request waiting, and never
  // park.
  const Duration delay = std::max(group(id).think.draw(peer.random), scenario_.machine.costs.read);
  setTimer(after(now_, delay), Action::Think, id);
}

void Peers::startRequest(PeerId id, Time planned) {
  Peer& peer = peers_[id];
  const ClientGroup& owner = group(id);
  if (peer.requestsLeft > 0) --peer.requestsLeft;
  const std::uint32_t send = std::max(1U, drawSize(owner.send, peer.random));
  const std::uint32_t receive = drawSize(owner.receive, peer.random);
  const bool redials = peer.closed && reconnects(id);
  if (redials) reportPhase(id, ConnPhase::Connecting);
  addRequest(id, planned, send, receive);
  if (peer.sending == kNone) peer.sending = peer.newest;
  if (peer.closed && !redials) {
    loseRequests(id);
    return;
  }
  peer.closed = false;
  if (owner.hasDelay()) {
    Request& request = requests_[peer.newest];
    peer.lastDeliver = std::max(peer.lastDeliver, after(planned, owner.delay.draw(peer.random)));
    request.deliverAt = peer.lastDeliver;
    request.wayBack = owner.delay.draw(peer.random);
    // A new connection crosses the network with its first request, so that it draws nothing of its own.
    setTimer(request.deliverAt, redials ? Action::Dial : Action::Deliver, id);
  } else if (redials) {
    dial(id);
  } else {
    transfer(id);
  }
}

void Peers::addRequest(PeerId id, Time planned, std::uint32_t send, std::uint32_t receive) {
  if (freeRequest_ == kNone) {
    if (requests_.size() >= limits::kQueuedRequests) {
      throw Error("clients." + group(id).name + ": more than " + formatCount(limits::kQueuedRequests) +
                  " requests are waiting for a reply, which is the limit; the load is far above what the "
                  "server can take");
    }
    freeRequest_ = static_cast<std::uint32_t>(requests_.size());
    requests_.push_back({.next = kNone});
  }
  const std::uint32_t index = freeRequest_;
  freeRequest_ = requests_[index].next;
  requests_[index] = {planned, 0, 0, send, receive, kNone, IoError::None, false};
  Peer& peer = peers_[id];
  if (peer.oldest == kNone) {
    peer.oldest = index;
  } else {
    requests_[peer.newest].next = index;
  }
  peer.newest = index;
  if (peer.receiving == kNone) peer.receiving = index;
  network_.report(Event::outside(now_, ev::RequestStart{id, peer.owner, now_ - planned}));
}

void Peers::answer(PeerId id) {
  finishOldest(id);
  const ClientGroup& owner = group(id);
  if (!owner.scripted && owner.rate <= 0) think(id);
  closeIfDone(id);
}

void Peers::finishOldest(PeerId id) {
  Peer& peer = peers_[id];
  Request& request = requests_[peer.oldest];
  network_.report(Event::outside(now_, ev::RequestDone{id, peer.owner, request.error, now_ - request.start}));
  ++requestsEnded_;
  const std::uint32_t finished = peer.oldest;
  peer.oldest = request.next;
  request.next = freeRequest_;
  freeRequest_ = finished;
}

void Peers::loseRequests(PeerId id) {
  Peer& peer = peers_[id];
  for (; peer.receiving != kNone; peer.receiving = requests_[peer.receiving].next) {
    requests_[peer.receiving].error = peer.error;
    requests_[peer.receiving].lost = true;
  }
  peer.sending = kNone;
  closeIfDone(id);
}

}  // namespace gmpsim::rt
