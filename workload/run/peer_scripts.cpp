// Scripted clients, and backends, which repeat a script of three steps.
//
// A script runs as the server sees it: a send arrives at once, and a reply holds the script up for the way
// back and the way in again. A send whose next step, apart from sleeps, is a receive counts as a request.
//
// A step moves the pc on once it is done. One that has to wait for its socket leaves the pc where it is, and
// is performed again when the socket is ready.
#include <algorithm>

#include "workload/run/peers.hpp"

namespace gmpsim::rt {
namespace {

// The receive that makes a request of the send at `pc`, or null.
const script::Receive* receiveAfter(const Script& code, Pc pc) {
  const auto isSleep = [](const script::Any& each) { return std::holds_alternative<script::Sleep>(each); };
  const auto next = std::find_if_not(code.begin() + pc + 1, code.end(), isSleep);
  return next == code.end() ? nullptr : std::get_if<script::Receive>(&*next);
}

}  // namespace

PeerId Peers::addBackendEnd(std::uint32_t backend, std::uint64_t seed) {
  if (freeBackendEnds_.empty()) {
    freeBackendEnds_.push_back(static_cast<PeerId>(peers_.size()));
    peers_.emplace_back();
  }
  const PeerId id = freeBackendEnds_.back();
  freeBackendEnds_.pop_back();
  peers_[id] = {.random = Random(seed), .owner = backend, .connected = true};
  return id;
}

void Peers::runScript(PeerId id) {
  // A script that never waits must still let time pass.
  constexpr int kStepsPerMicrosecond = 1000;
  Peer& peer = peers_[id];
  const Script& code = isClient(id) ? group(id).script : backendScripts_[peer.owner];
  for (int steps = 0; peer.connected && !peer.asleep && !ended_; ++steps) {
    if (steps == kStepsPerMicrosecond) {
      sleepFor(id, kMicrosecond);
    } else if (peer.pc == code.size() && isClient(id)) {
      hangUp(id, ConnPhase::Closed);
    } else {
      if (peer.pc == code.size()) peer.pc = 0;
      const Pc pc = peer.pc;
      std::visit([&](const auto& typed) { this->perform(id, typed); }, code[pc]);
      if (peer.pc == pc) return;
    }
  }
}

void Peers::sleepFor(PeerId id, Duration duration) {
  if (duration <= 0) return;
  peers_[id].asleep = true;
  setTimer(after(now_, duration), Action::Resume, id);
}

void Peers::perform(PeerId id, const script::Sleep& step) {
  Peer& peer = peers_[id];
  ++peer.pc;
  if (step.time.shape != Distribution::Shape::Column) return sleepFor(id, step.time.draw(peer.random));
  // A backend goes through its column as the server goes through the rows, so a slow answer meets its
  // request.
  const AmountTable& table = scenario_.tables[step.time.table];
  const std::size_t first = table.columns[step.time.column].starts[table.firstRow(scenario_.seed)];
  std::size_t& answers = backendAnswers_[peer.owner];
  sleepFor(id, step.time.samples[(first + answers) % step.time.samples.size()]);
  ++answers;
}

void Peers::beginScriptedSend(PeerId id, const script::Send& step) {
  Peer& peer = peers_[id];
  peer.sendBegun = true;
  peer.sendLeft = drawSize(step.size, peer.random);
  if (!isClient(id)) return;
  const script::Receive* const reply = receiveAfter(group(id).script, peer.pc);
  if (reply == nullptr || peer.sendLeft == 0) {
    matchers_[id].advance(peer.sendLeft, 0);
    // Nothing is drawn for such a send, so only a fixed delay says when it left.
    const Distribution& delay = group(id).delay;
    if (delay.shape == Distribution::Shape::Fixed && peer.sendLeft > 0)
      network_.noteCrossing(
          {Crossing::Kind::Request, id, peer.sendLeft, now_ - std::min<Time>(now_, delay.first), now_});
    return;
  }
  peer.receiveBegun = true;
  peer.receiveSize = drawSize(reply->size, peer.random);
  const Duration wayIn = std::min(now_, group(id).delay.draw(peer.random));
  network_.noteCrossing({Crossing::Kind::Request, id, peer.sendLeft, now_ - wayIn, now_});
  ++peer.open;
  joinConnection(addRequest({.start = now_ - wayIn,
                             .owner = peer.owner,
                             .peer = id,
                             .send = peer.sendLeft,
                             .receive = peer.receiveSize}));
}

void Peers::perform(PeerId id, const script::Send& step) {
  Peer& peer = peers_[id];
  if (!peer.sendBegun) beginScriptedSend(id, step);
  const bool sent = sendRest(id, peer.receiving != kNoRequest ? &requests_[peer.receiving] : nullptr);
  if (sent) ++peer.pc;
}

void Peers::perform(PeerId id, const script::Receive& step) {
  Peer& peer = peers_[id];
  if (!peer.receiveBegun) peer.receiveSize = drawSize(step.size, peer.random);
  peer.receiveBegun = true;
  fillBuffer(id, peer.receiveSize);
  if (!peer.holds(peer.receiveSize)) return;
  peer.buffered = 0;
  peer.receiveBegun = false;
  ++peer.pc;
  if (isClient(id)) endScriptedReceive(id);
}

void Peers::endScriptedReceive(PeerId id) {
  Peer& peer = peers_[id];
  const Duration oneWay = group(id).delay.draw(peer.random);
  const Duration roundTrip = after(oneWay, oneWay);
  network_.noteCrossing({Crossing::Kind::Reply, id, peer.receiveSize, now_, after(now_, oneWay)});
  if (peer.receiving == kNoRequest) {
    matchers_[id].advance(0, peer.receiveSize);
    sleepFor(id, roundTrip);
    return;
  }
  Request& request = requests_[peer.receiving];
  peer.receiving = kNoRequest;
  // A script may mean to do odd things, so it goes on; but bytes that were no answer give no latency.
  if (!matchers_[id].checkWhole(request.send, request.receive).empty()) request.error = IoError::Unsolicited;
  matchers_[id].advance(request.send, request.receive);
  if (oneWay > 0) {
    setTimer(after(now_, oneWay), Action::Answer, id);
  } else {
    answer(id);
  }
  sleepFor(id, std::max(roundTrip, scenario_.machine.costs.read));  // as in think()
}

void Peers::perform(PeerId id, const script::Repeat& step) {
  Peer& peer = peers_[id];
  if (step.count == 0) {
    peer.pc = step.end;
    return;
  }
  turnsLeft_[peer.repeats] = step.count;
  ++peer.repeats;
  ++peer.pc;
}

void Peers::perform(PeerId id, const script::RepeatEnd& step) {
  Peer& peer = peers_[id];
  std::int64_t& left = turnsLeft_[peer.repeats - 1];
  if (left != kEndless) --left;
  if (left == 0) --peer.repeats;
  peer.pc = left == 0 ? peer.pc + 1 : step.repeat + 1;
}

void Peers::perform(PeerId id, const script::Shutdown& /*step*/) {
  ++peers_[id].pc;
  reportPhase(id, ConnPhase::Shutdown);
  network_.shutdown(id);
}

void Peers::perform(PeerId id, const script::HangUp& step) {
  hangUp(id, step.resets ? ConnPhase::Reset : ConnPhase::Closed);
}

}  // namespace gmpsim::rt
