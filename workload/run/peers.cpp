// The peers' timers, and the life of a connection.
#include "workload/run/peers.hpp"

#include <algorithm>

#include "core/trace/event.hpp"

namespace gmpsim::rt {
namespace {

// A timer is one number, so that the heap compares two in one step.
constexpr int kSubjectBits = 26;
constexpr int kActionBits = 4;

}  // namespace

const ClientGroup& groupOf(const Scenario& scenario, std::uint32_t connection) {
  return *std::partition_point(
      scenario.clients.begin(), scenario.clients.end(),
      [&](const ClientGroup& group) { return group.firstConnection + group.connections <= connection; });
}

std::uint64_t connectionActor(const ClientGroup& group, std::uint32_t connection) {
  return Random::derive(Random::derive(1, group.name), connection - group.firstConnection);
}

Peers::Peers(const Scenario& scenario, PeerNetwork& network) : scenario_(scenario), network_(network) {
  if (scenario.refusal) throw InputError(*scenario.refusal);
  clients_ = connectionCount(scenario);
  clientsLeft_ = clients_;
  peers_.reserve(clients_);
  const std::uint64_t seed = Random::derive(scenario.seed, "clients");
  for (const ClientGroup& each : scenario.clients) {
    for (PeerId id = each.firstConnection; id < each.firstConnection + each.connections; ++id) {
      Peer& peer = peers_.emplace_back();
      peer.random = Random(Random::derive(seed, connectionActor(each, id)));
      peer.owner = static_cast<std::uint32_t>(openLoops_.size());
      peer.requestsLeft = each.scripted || each.pooled() ? kEndless : each.requests;
      peer.repeats = static_cast<std::uint32_t>(turnsLeft_.size());
      turnsLeft_.resize(turnsLeft_.size() + each.scriptDepth);
      setTimer(each.start.draw(peer.random), Action::Start, id);
    }
    if (each.framing != Framing::Known) matchers_.resize(peers_.size());
    if (each.streams > 0) streams_.resize(peers_.size());
    const std::uint64_t groupSeed = Random::derive(seed, each.name);
    openLoops_.push_back(
        {ArrivalClock(each, Random(groupSeed)), Random(Random::derive(groupSeed, "requests"))});
    if (each.arrivals) {
      // A list does not wait for the first connection.
      planArrival(static_cast<std::uint32_t>(openLoops_.size() - 1), 0);
      requestsPlanned_ += static_cast<double>(each.arrivals->size());
    } else if (!each.scripted) {
      requestsPlanned_ += static_cast<double>(std::max<std::int64_t>(0, each.requests)) * each.connections;
    }
  }
  for (const Backend& backend : scenario.backends)
    backendScripts_.push_back(
        {script::Receive{backend.receive}, script::Sleep{backend.delay}, script::Send{backend.send}});
}

double Peers::progress(Time now) const {
  if (scenario_.duration != kForever)
    return static_cast<double>(now) / static_cast<double>(scenario_.duration + 1);
  if (requestsPlanned_ > 0) return std::min(1.0, static_cast<double>(requestsEnded_) / requestsPlanned_);
  return clients_ > 0 ? 1 - static_cast<double>(clientsLeft_) / clients_ : -1;
}

void Peers::setTimer(Time when, Action action, std::uint32_t subject) {
  const std::uint64_t low =
      (timersSet_ << kActionBits | static_cast<std::uint64_t>(action)) << kSubjectBits | subject;
  timers_.push({static_cast<__uint128_t>(std::min(when, kForever - 1)) << 64 | low});
  ++timersSet_;
}

void Peers::runDue(Time now) {
  now_ = now;
  const Timer timer = timers_.top();
  timers_.erase(0);
  const auto subject = static_cast<std::uint32_t>(timer.key & ((1U << kSubjectBits) - 1));
  switch (static_cast<Action>(timer.key >> kSubjectBits & ((1U << kActionBits) - 1))) {
    case Action::Start:
      start(subject, timer.when());
      break;
    case Action::Dial:
      dial(subject);
      break;
    case Action::Arrival:
      arrive(subject, timer.when());
      break;
    case Action::Think:
      startRequest(subject, now);
      break;
    case Action::Deliver:
      transfer(subject);
      break;
    case Action::Answer:
      answer(subject);
      break;
    case Action::Resume:
      peers_[subject].asleep = false;
      runScript(subject);
      break;
    case Action::Timeout:
      timeOut(subject, timer.when());
      break;
    case Action::Retry:
      retry(subject, timer.when());
      break;
    case Action::ServeQueue:
      serveQueue(subject);
      break;
    case Action::ClosePool:
      closePool(subject);
      break;
  }
}

void Peers::reportPhase(PeerId id, ConnPhase phase) {
  if (isClient(id)) network_.report(Event::outside(now_, ev::Conn{id, peers_[id].owner, phase}));
}

void Peers::start(PeerId id, Time planned) {
  Peer& peer = peers_[id];
  const ClientGroup& owner = group(id);
  reportPhase(id, ConnPhase::Connecting);
  if (owner.hasDelay()) {
    const Time arrives = after(now_, owner.delay.draw(peer.random));
    network_.noteCrossing({Crossing::Kind::Connect, id, 0, now_, arrives});
    setTimer(arrives, Action::Dial, id);
  } else {
    dial(id);
  }
  if (!owner.openLoop()) return;
  OpenLoop& loop = openLoops_[peer.owner];
  if (peer.requestsLeft != 0) offerConnection(id);
  ++loop.started;
  if (loop.started == 1 && !owner.arrivals) planArrival(peer.owner, planned);
}

void Peers::dial(PeerId id) {
  if (!ended_) network_.connect(id, group(id).listener);
}

// An open loop stands for callers who do not know of each other, so one that finds its connection closed
// opens another. So does a client with a timeout or retries. Only if nothing else would end the run does a
// closed connection end its client.
bool Peers::reconnects(PeerId id) const {
  const ClientGroup& owner = group(id);
  return (owner.openLoop() || owner.persists()) && (scenario_.surelyEnds || owner.hasLastRequest());
}

void Peers::startOverdue(Time end, Time now) {
  ended_ = true;
  while (nextDue() < end) runDue(now);
}

void Peers::connected(PeerId id, Time now, IoError error) {
  now_ = now;
  if (error != IoError::None) {
    hangUp(id, ConnPhase::Failed, error);
    startCallers(id);
    return;
  }
  Peer& peer = peers_[id];
  peer.connected = true;
  reportPhase(id, ConnPhase::Connected);
  if (group(id).scripted) {
    runScript(id);
    return;
  }
  startCallers(id);
  transfer(id);
  closeIfDone(id);
}

void Peers::ready(PeerId id, Time now) {
  now_ = now;
  peers_[id].readable = true;
  if (!isClient(id) || group(id).scripted) {
    runScript(id);
  } else {
    transfer(id);
  }
}

// Ends the lost requests that have no answer ahead of them, and closes a connection with nothing left to do.
void Peers::closeIfDone(PeerId id) {
  Peer& peer = peers_[id];
  while (peer.requests.oldest != kNoRequest && requests_[peer.requests.oldest].lost) finishOldest(id);
  if (peer.open > 0) return;
  if (!peer.closed) {
    if (peer.requestsLeft == 0 && peer.connected) hangUp(id, ConnPhase::Closed);
  } else if (!peer.finished && (peer.requestsLeft == 0 || !reconnects(id))) {
    peer.finished = true;
    --clientsLeft_;
  }
}

void Peers::hangUp(PeerId id, ConnPhase how, IoError error) {
  Peer& peer = peers_[id];
  peer.closed = true;
  peer.error = error;
  reportPhase(id, how);
  if (peer.connected) network_.close(id, how == ConnPhase::Reset);
  peer.connected = false;
  peer.readable = false;
  peer.sendBegun = false;
  peer.arrivalReported = false;
  peer.buffered = 0;
  if (!isClient(id)) {
    freeBackendEnds_.push_back(id);
    return;
  }
  if (id < matchers_.size()) matchers_[id] = {};
  if (id < streams_.size()) streams_[id].reset();
  if (!reconnects(id)) ++openLoops_[peer.owner].closedForGood;
  loseRequests(id);
}

}  // namespace gmpsim::rt
