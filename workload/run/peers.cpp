// Connections, and the requests of open and closed loops.
#include "workload/run/peers.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/trace/event.hpp"

namespace gmpsim::rt {
namespace {

constexpr int kSubjectBits = 26;
constexpr int kActionBits = 3;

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
  if (scenario.refusal) throw ScenarioError(*scenario.refusal);
  for (const ClientGroup& each : scenario.clients) clients_ += each.connections;
  clientsLeft_ = clients_;
  peers_.reserve(clients_);
  const std::uint64_t seed = Random::derive(scenario.seed, "clients");
  for (const ClientGroup& each : scenario.clients) {
    for (PeerId id = each.firstConnection; id < each.firstConnection + each.connections; ++id) {
      Peer& peer = peers_.emplace_back();
      peer.random = Random(Random::derive(seed, connectionActor(each, id)));
      peer.owner = static_cast<std::uint32_t>(openLoops_.size());
      peer.requestsLeft = each.scripted ? kEndless : each.requests;
      peer.loop = static_cast<std::uint32_t>(loops_.size());
      loops_.resize(loops_.size() + each.scriptDepth);
      setAlarm(each.start.draw(peer.random), Action::Start, id);
    }
    if (each.framing != Framing::Known) matchers_.resize(peers_.size());
    openLoops_.push_back({Random(Random::derive(seed, each.name)), {}, 0});
    if (!each.scripted)
      requestsPlanned_ += static_cast<double>(std::max<std::int64_t>(0, each.requests)) * each.connections;
  }
  using Step = ScriptStep::Action;
  for (const Backend& backend : scenario.backends) {
    backendScripts_.push_back({{Step::Receive, 0, 0, backend.receive},
                               {Step::Sleep, 0, 0, backend.delay},
                               {Step::Send, 0, 0, backend.send}});
  }
}

double Peers::progress(Time now) const {
  if (scenario_.duration != kForever)
    return static_cast<double>(now) / static_cast<double>(scenario_.duration + 1);
  if (requestsPlanned_ > 0) return std::min(1.0, static_cast<double>(requestsEnded_) / requestsPlanned_);
  return clients_ > 0 ? 1 - static_cast<double>(clientsLeft_) / clients_ : -1;
}

std::uint32_t Peers::drawSize(const Distribution& size, Random& random) {
  return static_cast<std::uint32_t>(std::min(size.draw(random), limits::kTransferBytes));
}

void Peers::setAlarm(Time when, Action action, std::uint32_t subject) {
  const std::uint64_t low =
      (alarmsSet_++ << kActionBits | static_cast<std::uint64_t>(action)) << kSubjectBits | subject;
  alarms_.push({static_cast<__uint128_t>(std::min(when, kForever - 1)) << 64 | low});
}

void Peers::runDue(Time now) {
  now_ = now;
  const Alarm alarm = alarms_.top();
  alarms_.erase(0);
  const auto subject = static_cast<std::uint32_t>(alarm.key & ((1U << kSubjectBits) - 1));
  switch (static_cast<Action>(alarm.key >> kSubjectBits & ((1U << kActionBits) - 1))) {
    case Action::Start:
      return start(subject, alarm.when());
    case Action::Dial:
      return dial(subject);
    case Action::Arrival:
      return arrive(subject, alarm.when());
    case Action::Think:
      return issue(subject, now);
    case Action::Deliver:
      return exchange(subject);
    case Action::Answer:
      return answer(subject);
    case Action::Resume:
      peers_[subject].asleep = false;
      return runScript(subject);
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
    setAlarm(after(now_, owner.delay.draw(peer.random)), Action::Dial, id);
  } else {
    dial(id);
  }
  if (owner.rate <= 0) return;
  OpenLoop& loop = openLoops_[peer.owner];
  if (peer.requestsLeft != 0) loop.turns.push_back(id);
  if (loop.started++ == 0) planArrival(peer.owner, planned);
}

void Peers::dial(PeerId id) {
  if (!ended_) network_.connect(id, group(id).listener);
}

// An open loop stands for callers who do not know of each other, so one that finds its connection closed
// opens another. Only if nothing else would end the run does a closed connection end its client.
bool Peers::reconnects(PeerId id) const {
  return group(id).rate > 0 && (scenario_.surelyEnds || group(id).requests != kEndless);
}

void Peers::startOverdue(Time end, Time now) {
  ended_ = true;
  while (nextDue() < end) runDue(now);
}

void Peers::planArrival(std::uint32_t owner, Time last) {
  OpenLoop& loop = openLoops_[owner];
  // The fraction of a nanosecond is carried over, so that high rates are not rounded up.
  const double gap =
      std::min(loop.carry + loop.random.exponential() * 1e9 / scenario_.clients[owner].rate, 0x1p60);
  const auto whole = static_cast<Duration>(gap);
  loop.carry = gap - static_cast<double>(whole);
  setAlarm(after(last, whole), Action::Arrival, owner);
}

void Peers::arrive(std::uint32_t owner, Time planned) {
  OpenLoop& loop = openLoops_[owner];
  if (!loop.turns.empty()) {
    const PeerId id = loop.turns.front();
    loop.turns.pop_front();
    issue(id, planned);
    if (peers_[id].requestsLeft != 0) loop.turns.push_back(id);
  }
  const std::uint32_t connections = scenario_.clients[owner].connections;
  if (loop.started < connections || (!loop.turns.empty() && loop.gone < connections))
    planArrival(owner, planned);
}

void Peers::connected(PeerId id, Time now, IoError error) {
  now_ = now;
  if (error != IoError::None) return hangUp(id, ConnPhase::Failed, error);
  Peer& peer = peers_[id];
  peer.connected = true;
  reportPhase(id, ConnPhase::Connected);
  if (group(id).scripted) return runScript(id);
  if (group(id).rate <= 0) think(id);
  exchange(id);
  settle(id);
}

void Peers::ready(PeerId id, Time now) {
  now_ = now;
  peers_[id].readable = true;
  if (!isClient(id) || group(id).scripted) return runScript(id);
  exchange(id);
}

void Peers::think(PeerId id) {
  Peer& peer = peers_[id];
  if (peer.requestsLeft == 0 || peer.over) return;
  // Reading the reply takes time. Without it a handler would always find its next request waiting, and never
  // park.
  const Duration delay = std::max(group(id).think.draw(peer.random), scenario_.machine.costs.read);
  setAlarm(after(now_, delay), Action::Think, id);
}

Peers::Request& Peers::addRequest(PeerId id, Time planned, std::uint32_t send, std::uint32_t receive) {
  if (freeRequest_ == kNone) {
    if (requests_.size() >= limits::kQueuedRequests) {
      throw Error("clients." + group(id).name + ": more than " + formatCount(limits::kQueuedRequests) +
                  " requests are waiting for a reply, which is the limit; the load is far above what the "
                  "server can take");
    }
    freeRequest_ = static_cast<std::uint32_t>(requests_.size());
    requests_.push_back({.next = kNone});
  }
  const std::uint32_t index = std::exchange(freeRequest_, requests_[freeRequest_].next);
  Peer& peer = peers_[id];
  (peer.oldest == kNone ? peer.oldest : requests_[peer.newest].next) = index;
  peer.newest = index;
  if (peer.receiving == kNone) peer.receiving = index;
  network_.report(Event::outside(now_, ev::RequestStart{id, peer.owner, now_ - planned}));
  return requests_[index] = {planned, 0, 0, send, receive, kNone, IoError::None, false};
}

void Peers::issue(PeerId id, Time planned) {
  Peer& peer = peers_[id];
  const ClientGroup& owner = group(id);
  if (peer.requestsLeft > 0) --peer.requestsLeft;
  const std::uint32_t send = std::max(1U, drawSize(owner.send, peer.random));
  const std::uint32_t receive = drawSize(owner.receive, peer.random);
  const bool redials = peer.over && reconnects(id);
  if (redials) reportPhase(id, ConnPhase::Connecting);
  Request& request = addRequest(id, planned, send, receive);
  if (peer.sending == kNone) peer.sending = peer.newest;
  if (peer.over && !redials) return loseRequests(id);
  peer.over = false;
  if (owner.hasDelay()) {
    peer.lastDeliver = std::max(peer.lastDeliver, after(planned, owner.delay.draw(peer.random)));
    request.deliverAt = peer.lastDeliver;
    request.wayBack = owner.delay.draw(peer.random);
    // A new connection crosses the network with its first request, so that it draws nothing of its own.
    return setAlarm(request.deliverAt, redials ? Action::Dial : Action::Deliver, id);
  }
  if (redials) return dial(id);
  exchange(id);
}

bool Peers::transmit(PeerId id, const Request* request) {
  // The arrival is reported before the send that completes it, so that it precedes the server's read.
  constexpr std::uint32_t kLastPart = 64 << 10;
  Peer& peer = peers_[id];
  while (peer.sendLeft > 0) {
    const bool last = peer.sendLeft <= kLastPart;
    if (last && request != nullptr && !std::exchange(peer.announced, true)) {
      const std::uint32_t reply = group(id).framing == Framing::Reported ? kReportedReply : request->receive;
      network_.report(Event::outside(now_, ev::RequestArrive{id, request->send, reply}));
    }
    const IoResult result = network_.send(id, last ? peer.sendLeft : peer.sendLeft - kLastPart);
    if (result.error != IoError::None) {
      if (result.error != IoError::Again) hangUp(id, ConnPhase::Failed, result.error);
      return false;
    }
    peer.sendLeft -= static_cast<std::uint32_t>(result.value);
  }
  peer.sendBegun = peer.announced = false;
  return true;
}

bool Peers::collect(PeerId id, std::int64_t bytes) {
  Peer& peer = peers_[id];
  while (peer.held < bytes && peer.readable) {
    const IoResult result = network_.receive(id, std::min(bytes - peer.held, limits::kTransferBytes));
    peer.readable = result.error == IoError::None;
    peer.held += result.value;
    if (!peer.readable && result.error != IoError::Again) hangUp(id, ConnPhase::Failed, result.error);
  }
  return !peer.over && peer.held >= bytes;
}

void Peers::exchange(PeerId id) {
  Peer& peer = peers_[id];
  if (ended_) return;
  while (peer.connected && peer.sending != kNone && requests_[peer.sending].deliverAt <= now_) {
    const Request& request = requests_[peer.sending];
    if (!std::exchange(peer.sendBegun, true)) peer.sendLeft = request.send;
    if (!transmit(id, &request)) break;
    peer.sending = request.next;
  }
  // A reply is read while its request is still being sent, or an echo of a large one would jam.
  while (peer.connected && peer.receiving != kNone && (peer.receiving != peer.sending || peer.sendBegun)) {
    if (!receiveReply(id)) break;
    const Request& request = requests_[peer.receiving];
    peer.receiving = request.next;
    if (!group(id).hasDelay()) {
      answer(id);
      continue;
    }
    peer.lastAnswer = std::max(peer.lastAnswer, after(now_, request.wayBack));
    setAlarm(peer.lastAnswer, Action::Answer, id);
  }
  // An idle connection is watched, as Go's http.Transport does, so that no request is sent on one that the
  // server has closed.
  if (peer.connected && peer.receiving == kNone && peer.requestsLeft != 0 && reconnects(id)) collect(id, 1);
}

// True if the oldest request that lacks a reply has been sent, and now has one.
bool Peers::receiveReply(PeerId id) {
  Peer& peer = peers_[id];
  Request& request = requests_[peer.receiving];
  const Framing framing = group(id).framing;
  const std::optional<std::int64_t> size =
      framing == Framing::Reported ? matchers_[id].replySize() : request.receive;
  // With no size yet, asking for one byte more than has been written shows whether the server has closed.
  const bool whole = collect(id, size ? *size : matchers_[id].bytesOnTheirWay() + 1);
  if (!whole || !size || peer.receiving == peer.sending) return false;
  peer.held -= *size;
  if (framing != Framing::Known) {
    const std::string mismatch = matchers_[id].checkWhole(request.send, *size);
    if (!matchers_[id].readFailed()) refuseIf(id, mismatch);
    if (!mismatch.empty()) request.error = IoError::Unsolicited;
    matchers_[id].advance(request.send, *size);
  }
  return true;
}

void Peers::take(const ServerReport& report, Time now) {
  const PeerId id = report.connection;
  const Peer& peer = peers_[id];
  ReplyMatcher& matcher = matchers_[id];
  if (peer.over || !matcher.take(report, group(id).framing)) return;
  if (peer.receiving == kNone || group(id).scripted) return;
  const Request& request = requests_[peer.receiving];
  if (report.kind == ServerReport::Kind::ReadsAgain)
    refuseIf(id, matcher.checkAbandoned(request.send, request.receive));
  const std::optional<std::int64_t> size = matcher.replySize();
  if (size && *size <= peer.held) setAlarm(now, Action::Deliver, id);
}

void Peers::refuseIf(PeerId id, const std::string& mismatch) const {
  if (!mismatch.empty()) throw ScenarioError({scenario_.origin, 0, 0, "clients." + group(id).name}, mismatch);
}

void Peers::finishOldest(PeerId id) {
  Peer& peer = peers_[id];
  Request& request = requests_[peer.oldest];
  network_.report(Event::outside(now_, ev::RequestDone{id, peer.owner, request.error, now_ - request.start}));
  ++requestsEnded_;
  const std::uint32_t next = std::exchange(request.next, freeRequest_);
  freeRequest_ = std::exchange(peer.oldest, next);
}

void Peers::answer(PeerId id) {
  finishOldest(id);
  const ClientGroup& owner = group(id);
  if (!owner.scripted && owner.rate <= 0) think(id);
  settle(id);
}

// Ends the lost requests that have no answer ahead of them, and closes a connection with nothing left to do.
void Peers::settle(PeerId id) {
  Peer& peer = peers_[id];
  while (peer.oldest != kNone && requests_[peer.oldest].lost) finishOldest(id);
  if (peer.oldest != kNone) return;
  if (!peer.over && peer.requestsLeft == 0) return hangUp(id, ConnPhase::Closed);
  const bool finished = peer.over && (peer.requestsLeft == 0 || !reconnects(id));
  if (finished && !std::exchange(peer.counted, true)) --clientsLeft_;
}

void Peers::loseRequests(PeerId id) {
  Peer& peer = peers_[id];
  for (; peer.receiving != kNone; peer.receiving = requests_[peer.receiving].next) {
    requests_[peer.receiving].error = peer.error;
    requests_[peer.receiving].lost = true;
  }
  peer.sending = kNone;
  settle(id);
}

void Peers::hangUp(PeerId id, ConnPhase how, IoError error) {
  Peer& peer = peers_[id];
  peer.over = true;
  peer.error = error;
  reportPhase(id, how);
  if (peer.connected) network_.close(id, how == ConnPhase::Reset);
  peer.connected = peer.readable = peer.sendBegun = peer.announced = false;
  peer.held = 0;
  if (!isClient(id)) return freeBackendEnds_.push_back(id);
  if (id < matchers_.size()) matchers_[id] = {};
  if (!reconnects(id)) ++openLoops_[peer.owner].gone;
  loseRequests(id);
}

}  // namespace gmpsim::rt
