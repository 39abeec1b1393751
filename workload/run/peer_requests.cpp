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
  const Time next = openLoops_[owner].clock.next(last);
  if (next == kForever) {
    endArrivals(owner);
  } else {
    setTimer(next, Action::Arrival, owner);
  }
}

void Peers::arrive(std::uint32_t owner, Time planned) {
  if (scenario_.clients[owner].pooled()) return arriveAtPool(owner, planned);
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

// Each stream of a closed loop's connection is a caller of its own.
void Peers::startCallers(PeerId id) {
  if (peers_[id].callersStarted || group(id).openLoop() || group(id).scripted) return;
  peers_[id].callersStarted = true;
  for (std::uint32_t caller = 0; caller < std::max(1U, group(id).streams); ++caller) think(id);
}

void Peers::think(PeerId id) {
  Peer& peer = peers_[id];
  if (peer.requestsLeft == 0 || (peer.closed && !reconnects(id))) return;
  // Reading the reply takes time. Without it a handler would always find its next request waiting, and never
  // park.
  const Duration delay = std::max(group(id).think.draw(peer.random), scenario_.machine.costs.read);
  setTimer(after(now_, delay), Action::Think, id);
}

void Peers::startRequest(PeerId id, Time planned) {
  Peer& peer = peers_[id];
  if (peer.requestsLeft == 0) return;  // another stream has made the last
  if (peer.requestsLeft > 0) --peer.requestsLeft;
  ++peer.open;
  const RequestId index = drawRequest(peer.owner, planned, peer.random);
  requests_[index].peer = id;
  setTimeout(index, planned);
  sendRequest(index, planned);
}

RequestId Peers::drawRequest(std::uint32_t owner, Time planned, Random& random) {
  const ClientGroup& clients = scenario_.clients[owner];
  Request request{.start = planned, .owner = owner};
  request.send = std::max(1U, drawSize(clients.send, random));
  request.receive = drawSize(clients.receive, random);
  if (clients.hasDelay()) {
    request.wayIn = clients.delay.draw(random);
    request.wayBack = clients.delay.draw(random);
  }
  if (clients.retries > 0) request.backoffs = Random(random.next());
  return addRequest(request);
}

RequestId Peers::addRequest(const Request& request) {
  if (requests_.size() >= limits::kQueuedRequests) {
    throw Error("clients." + scenario_.clients[request.owner].name + ": more than " +
                formatCount(limits::kQueuedRequests) +
                " requests are waiting for a reply, which is the limit; the load is far above what the "
                "server can take");
  }
  return requests_.add(request);
}

void Peers::joinConnection(RequestId index) {
  Request& request = requests_[index];
  Peer& peer = peers_[request.peer];
  requests_.append(peer.requests, index);
  if (peer.receiving == kNoRequest) peer.receiving = index;
  const Duration late = now_ - request.start;
  if (request.waiting) network_.report(Event::outside(now_, ev::RequestResume{request.owner, late}));
  request.waiting = false;
  network_.report(Event::outside(now_, ev::RequestStart{request.peer, request.owner, late}));
}

void Peers::sendRequest(RequestId index, Time due) {
  Request& request = requests_[index];
  const PeerId id = request.peer;
  Peer& peer = peers_[id];
  const bool redials = peer.closed && reconnects(id);
  if (redials) reportPhase(id, ConnPhase::Connecting);
  joinConnection(index);
  if (peer.sending == kNoRequest) peer.sending = index;
  if (peer.closed && !redials) {
    loseRequests(id);
    return;
  }
  peer.closed = false;
  if (group(id).hasDelay()) {
    peer.lastDeliver = std::max(peer.lastDeliver, after(due, request.wayIn));
    request.deliverAt = peer.lastDeliver;
    network_.noteCrossing({Crossing::Kind::Request, id, request.send, due, request.deliverAt});
    // A new connection crosses the network with its first request, so that it draws nothing of its own.
    setTimer(request.deliverAt, redials ? Action::Dial : Action::Deliver, id);
  } else if (redials) {
    dial(id);
  } else {
    transfer(id);
  }
}

void Peers::answer(PeerId id) {
  finishOldest(id);
  closeIfDone(id);
}

void Peers::finishOldest(PeerId id) {
  const RequestId index = peers_[id].requests.oldest;
  requests_.unlink(peers_[id].requests, index);
  const Request& request = requests_[index];
  if (request.abandoned) return requests_.remove(index);
  if (request.replyEnd > 0)
    network_.report(Event::outside(now_, ev::StreamEnd{id, static_cast<std::uint64_t>(request.replyEnd)}));
  endAttempt(index, request.error);
}

void Peers::endAttempt(RequestId index, IoError error) {
  Request& request = requests_[index];
  const PeerId id = request.peer;
  const std::uint32_t owner = request.owner;
  const ClientGroup& clients = scenario_.clients[owner];
  if (clients.pooled() && id != kAtClient) leavePooledConnection(id);
  if (error != IoError::None && request.retries < clients.retries) return backOff(index, error);

  network_.report(Event::outside(now_, ev::RequestDone{id, owner, error, now_ - request.start}));
  ++requestsEnded_;
  requests_.remove(index);
  if (clients.pooled()) return leavePool(owner);
  --peers_[id].open;
  if (!clients.scripted && !clients.openLoop()) think(id);
}

void Peers::loseRequests(PeerId id) {
  Peer& peer = peers_[id];
  for (; peer.receiving != kNoRequest; peer.receiving = requests_[peer.receiving].next) {
    requests_[peer.receiving].error = peer.error;
    requests_[peer.receiving].lost = true;
  }
  peer.sending = kNoRequest;
  closeIfDone(id);
}

}  // namespace gmpsim::rt
