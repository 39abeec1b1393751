// Scripted clients, and backends, which repeat a script of three steps.
//
// A script runs as the server sees it: a send arrives at once, and a reply holds the script up for the way
// back and the way in again. A send whose next step, apart from sleeps, is a receive counts as a request.
#include <algorithm>

#include "workload/run/peers.hpp"

namespace gmpsim::rt {

PeerId Peers::addBackendEnd(std::uint32_t backend, std::uint64_t seed) {
  if (freeBackendEnds_.empty()) {
    freeBackendEnds_.push_back(static_cast<PeerId>(peers_.size()));
    peers_.emplace_back();
  }
  const PeerId id = freeBackendEnds_.back();
  freeBackendEnds_.pop_back();
  peers_[id] = {Random(seed), backend, true};
  return id;
}

// False if the script must wait.
bool Peers::pause(PeerId id, Duration duration) {
  if (duration <= 0) return true;
  peers_[id].asleep = true;
  setAlarm(after(now_, duration), Action::Resume, id);
  return false;
}

void Peers::repeatStep(Peer& peer, const ScriptStep& step) {
  ++peer.pc;
  if (step.action == ScriptStep::Action::Repeat) {
    if (step.count != 0) loops_[peer.loop++] = step.count;
    if (step.count == 0) peer.pc = step.end;
  } else if (std::int64_t& left = loops_[peer.loop - 1]; left == kEndless || --left > 0) {
    peer.pc = step.end;
  } else {
    --peer.loop;
  }
}

bool Peers::sendStep(PeerId id, const std::vector<ScriptStep>& script) {
  Peer& peer = peers_[id];
  if (!std::exchange(peer.sendBegun, true)) {
    peer.sendLeft = drawSize(script[peer.pc].amount, peer.random);
    const auto next = std::find_if(script.begin() + peer.pc + 1, script.end(), [](const ScriptStep& step) {
      return step.action != ScriptStep::Action::Sleep;
    });
    if (isClient(id) && peer.sendLeft > 0 && next != script.end() &&
        next->action == ScriptStep::Action::Receive) {
      peer.receiveBegun = true;
      peer.receiveSize = drawSize(next->amount, peer.random);
      const Duration wayIn = std::min(now_, group(id).delay.draw(peer.random));
      addRequest(id, now_ - wayIn, peer.sendLeft, peer.receiveSize);
    } else if (isClient(id)) {
      matchers_[id].advance(peer.sendLeft, 0);
    }
  }
  if (!transmit(id, peer.receiving != kNone ? &requests_[peer.receiving] : nullptr)) return false;
  ++peer.pc;
  return true;
}

bool Peers::receiveStep(PeerId id, const ScriptStep& step) {
  Peer& peer = peers_[id];
  if (!std::exchange(peer.receiveBegun, true)) peer.receiveSize = drawSize(step.amount, peer.random);
  if (!collect(id, peer.receiveSize)) return false;
  peer.held = 0;
  peer.receiveBegun = false;
  ++peer.pc;
  if (!isClient(id)) return true;
  const Duration way = group(id).delay.draw(peer.random);
  if (peer.receiving == kNone) {
    matchers_[id].advance(0, peer.receiveSize);
    return pause(id, after(way, way));
  }
  // A script may mean to do odd things, so it goes on; but bytes that were no answer give no latency.
  Request& request = requests_[std::exchange(peer.receiving, kNone)];
  if (!matchers_[id].checkWhole(request.send, request.receive).empty()) request.error = IoError::Unsolicited;
  matchers_[id].advance(request.send, request.receive);
  if (way > 0) setAlarm(after(now_, way), Action::Answer, id);
  if (way == 0) answer(id);
  return pause(id, std::max(after(way, way), scenario_.machine.costs.read));  // as in think()
}

void Peers::runScript(PeerId id) {
  // A script that never waits must still let time pass.
  constexpr int kStepsPerMicrosecond = 1000;
  using Step = ScriptStep::Action;
  Peer& peer = peers_[id];
  const std::vector<ScriptStep>& script = isClient(id) ? group(id).script : backendScripts_[peer.owner];
  bool going = peer.connected && !peer.asleep && !ended_;
  for (int steps = 0; going && (steps < kStepsPerMicrosecond || pause(id, kMicrosecond)); ++steps) {
    if (peer.pc == script.size() && isClient(id)) return hangUp(id, ConnPhase::Closed);
    if (peer.pc == script.size()) peer.pc = 0;
    const ScriptStep& step = script[peer.pc];
    switch (step.action) {
      case Step::Sleep:
        ++peer.pc;
        going = pause(id, step.amount.draw(peer.random));
        break;
      case Step::Send:
        going = sendStep(id, script);
        break;
      case Step::Receive:
        going = receiveStep(id, step);
        break;
      case Step::Repeat:
      case Step::RepeatEnd:
        repeatStep(peer, step);
        break;
      case Step::Shutdown:
        ++peer.pc;
        reportPhase(id, ConnPhase::Shutdown);
        network_.shutdown(id);
        break;
      case Step::Close:
      case Step::Reset:
        return hangUp(id, step.action == Step::Reset ? ConnPhase::Reset : ConnPhase::Closed);
    }
  }
}

}  // namespace gmpsim::rt
