// The part of the recorder that follows Ps: who holds each, what the collector takes, and stops of the world.
#include "analysis/explain/recorder.hpp"
#include "analysis/state/beside.hpp"

namespace gmpsim {

void HistorySink::occupy(const Event& event, const GSpan& span, Notes& notes, FindOutcome found) {
  if (event.p >= limits::kProcs) return;
  vacate(event.p, notesAt(occupants_, event.p), event.t, false);
  occupants_[event.p] = span.g;
  notesAt(history.occupancies, event.p).append({event.t, kForever, notes.current, found});
  notes.p = event.p;
  setCollectorWork(event.p, span.activity == Activity::GcWork ? causeOf(span) : Cause::Running, event.t);
}

void HistorySink::vacate(PId p, GId g, Time now, bool blocked) {
  if (g == kNoG || p >= occupants_.size() || occupants_[p] != g) return;
  occupants_[p] = kNoG;
  Occupancy& last = history.occupancies[p].edit(history.occupancies[p].size() - 1);
  last.to = now;
  last.blocked = blocked;
  if (const GSpanId current = currentOf(g); current != kNoGSpan) last.last = current;
  setCollectorWork(p, Cause::Running, now);
}

// `cause` is Running for none.
void HistorySink::setCollectorWork(PId p, Cause cause, Time now) {
  if (p >= (cause == Cause::Running ? history.gcWork.size() : limits::kProcs)) return;
  std::vector<CollectorWork>& work = notesAt(history.gcWork, p);
  const bool open = !work.empty() && work.back().to == kForever;
  if (open && work.back().cause == cause) return;
  if (open) work.back().to = now;
  if (cause != Cause::Running) work.push_back({{now, kForever, state_.applied()}, cause});
}

// A goroutine in a system call loses its P, or gets one, with no change of its own.
void HistorySink::changeP(const Event& event) {
  const bool acquired = event.as<ev::PState>().to == PStatus::Running;
  const PInfo* p = state_.p(event.p);
  const MId holder = p != nullptr ? p->m : kNoM;
  const MInfo* m = state_.m(acquired ? event.m : holder);
  Stream::Goroutine* g = m != nullptr ? goroutines_.find(m->g) : nullptr;
  if (g == nullptr) return;
  if (acquired) return occupy(event, g->span, g->notes, FindOutcome::Park);
  vacate(event.p, g->span.g, event.t, g->span.status == GStatus::Syscall);
}

void HistorySink::changeWorld(const Event& event) {
  const auto change = event.as<ev::Stw>();
  if (state_.world().running() && change.phase != StwPhase::Restarted)
    history.stops.push_back(
        {{event.t, kForever, state_.applied()}, kForever, change.reason, change.name, event.g});
  if (history.stops.empty() || history.stops.back().to != kForever) return;
  WorldStop& stop = history.stops.back();
  if (change.phase == StwPhase::Restarted) stop.to = event.t;
  if (change.phase != StwPhase::Stopped) return;
  stop.stopped = event.t;
  stop.straggler = change.straggler;
  if (const GInfo* straggler = state_.g(change.straggler)) stop.stragglerName = straggler->name;
}

}  // namespace gmpsim
