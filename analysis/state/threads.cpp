// The part of the fold that follows Ms and Ps.
#include <algorithm>

#include "analysis/state/state.hpp"

namespace gmpsim {

void State::growMs(MId id) {
  while (ms_.size() <= id) ms_.push_back({.id = static_cast<MId>(ms_.size())});
}

void State::growPs(PId id) {
  while (ps_.size() <= id) ps_.push_back({.id = static_cast<PId>(ps_.size())});
}

void State::setProcs(const ev::Procs& change) {
  if (procs() == 0) touchP(0)->tick = static_cast<std::uint32_t>(change.tick);
  scalars_.procs = static_cast<std::uint32_t>(std::min<std::uint64_t>(change.count, limits::kProcs));
  if (procs() > 0) touchP(static_cast<PId>(procs() - 1));
}

void State::changeP(const Event& event) {
  PInfo* p = touchP(event.p);
  if (p == nullptr) return;
  if (p->status == PStatus::Idle) scalars_.idlePs.remove(ps_, p->id);
  if (p->m != kNoM && ms_[p->m].p == p->id) ms_[p->m].p = kNoP;
  p->m = kNoM;
  p->status = event.as<ev::PState>().to;
  p->since = event.t;
  if (p->status == PStatus::Idle) scalars_.idlePs.pushFront(ps_, p->id);
  if (p->status != PStatus::Running) return;
  MInfo* m = touchM(event.m);
  if (m == nullptr) return;
  p->m = m->id;
  m->p = p->id;
  m->given = kNoP;
  // Back from a system call, a goroutine goes on with whichever P its M obtains.
  if (GInfo* g = gs_.find(m->g)) g->p = p->id;
}

void State::startM(const Event& event) {
  const auto start = event.as<ev::MStart>();
  MInfo* m = touchM(start.target);
  if (m == nullptr) return;
  setStatus(*m, MStatus::Starting);
  setSpinning(*m, start.spinning);
  m->given = start.given;
  m->startedBy = start.cause;
  m->sysmon = start.cause == StartCause::Sysmon;
}

void State::setStatus(MInfo& m, MStatus status) {
  if (m.status == MStatus::Parked) scalars_.idleMs.remove(ms_, m.id);
  if (status == MStatus::Parked) scalars_.idleMs.pushFront(ms_, m.id);
  m.status = status;
  m.since = now();
}

void State::setSpinning(MInfo& m, bool spinning) {
  scalars_.spinning += static_cast<std::uint32_t>(spinning) - static_cast<std::uint32_t>(m.spinning);
  m.spinning = spinning;
}

}  // namespace gmpsim
