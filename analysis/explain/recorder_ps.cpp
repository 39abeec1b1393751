// The part of the recorder that follows Ps: who holds each, what the collector takes, and stops of the world.
#include "analysis/explain/recorder.hpp"
#include "analysis/state/beside.hpp"

namespace gmpsim {

Cause HistoryRecorder::causeOfWork(bool working, GcRole role) {
  if (!working) return Cause::Running;
  return role == GcRole::Assist ? Cause::Assist : Cause::Gc;
}

void HistoryRecorder::beginTurn(const Event& event, const GInfo& g, FindOutcome found) {
  if (event.p >= limits::kProcs) return;
  std::deque<Turn>& turns = notesAt(history_.turns, event.p);
  if (!turns.empty()) endTurn(event.p, turns.back().g, event.t, false);
  turns.push_back({event.t, kForever, g.id, g.name, found});
  setCollectorWork(event.p, g.role == GRole::GcWorker ? Cause::Gc : causeOfWork(g.working, g.gcRole),
                   event.t);
}

void HistoryRecorder::endTurn(PId p, GId g, Time now, bool blocked) {
  if (p >= history_.turns.size() || history_.turns[p].empty()) return;
  Turn& turn = history_.turns[p].back();
  if (turn.g != g || turn.to != kForever) return;
  turn.to = now;
  turn.blocked = blocked;
  setCollectorWork(p, Cause::Running, now);
}

// `cause` is Running for none.
void HistoryRecorder::setCollectorWork(PId p, Cause cause, Time now) {
  if (p >= (cause == Cause::Running ? history_.gcWork.size() : limits::kProcs)) return;
  std::vector<CollectorWork>& work = notesAt(history_.gcWork, p);
  if (!work.empty() && work.back().to == kForever) work.back().to = now;
  if (cause != Cause::Running) work.push_back({{now, kForever, index_}, cause});
}

void HistoryRecorder::changeP(const State& state, const Event& event) {
  const bool acquired = event.as<ev::PState>().to == PStatus::Running;
  const PInfo* p = state.p(event.p);
  const MInfo* m = state.m(acquired ? event.m : p != nullptr ? p->m : kNoM);
  const GInfo* g = m != nullptr ? state.g(m->g) : nullptr;
  if (g == nullptr) return;
  if (acquired) return beginTurn(event, *g, FindOutcome::Park);
  endTurn(event.p, g->id, event.t, g->status == GStatus::Syscall);
}

void HistoryRecorder::changeWorld(const State& state, const Event& event) {
  const auto change = event.as<ev::Stw>();
  if (state.world().running() && change.phase != StwPhase::Restarted) {
    history_.stops.push_back({{event.t, kForever, index_}, kForever, change.reason, change.name, event.g});
  }
  if (history_.stops.empty() || history_.stops.back().to != kForever) return;
  WorldStop& stop = history_.stops.back();
  if (change.phase == StwPhase::Restarted) stop.to = event.t;
  if (change.phase != StwPhase::Stopped) return;
  stop.stopped = event.t;
  stop.straggler = change.straggler;
  if (const GInfo* straggler = state.g(change.straggler)) stop.stragglerName = straggler->name;
}

}  // namespace gmpsim
