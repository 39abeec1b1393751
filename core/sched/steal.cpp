#include "core/sched/steal.hpp"

#include <algorithm>

namespace gmpsim::rt {
namespace {

// Runs the victim's due timers on m. What they ready lands in m's own queue, and the first of it in
// `outcome`.
void stealTimers(M& m, P& victim, Time& now, StealOutcome& outcome) {
  if (!mayStealTimers(m, victim)) return;
  const bool fired = runTimers(m, victim, now, kStealRounds);
  outcome.earliestTimer = std::min(outcome.earliestTimer, victim.timers.earliest.peek());
  if (!fired) return;
  outcome.restart = true;
  outcome.g = m.p->queue.takeNext(m, MoveCause::Pick);
  outcome.inherit = outcome.g != nullptr;
  if (outcome.g == nullptr) outcome.g = m.p->queue.takeOldest(m, MoveCause::Pick);
}

// (id + stride) % count, without the division.
std::uint32_t nextVictim(std::uint32_t id, std::uint32_t stride, std::uint32_t count) {
  return id + stride < count ? id + stride : id + stride - count;
}

}  // namespace

StealOutcome stealWork(M& m, Time& now) {
  reach(m, Point::BeforeSteal);
  Runtime& rt = m.rt;
  const std::uint32_t count = rt.sched.procs.peek();
  const std::vector<std::uint32_t>& strides = rt.sched.coprimes;
  StealOutcome outcome;
  ev::Steal search{StealResult::Nothing, kStealRounds, kNoP};
  const auto report = [&](StealResult result, PId victim) {
    search.result = result;
    search.victim = victim;
    m.emit(kNoG, search);
    return outcome;
  };
  Duration owed = 0;
  for (int round = 1; round <= kStealRounds && count > 1; ++round) {
    search.round = static_cast<std::uint64_t>(round);
    const auto draw = static_cast<std::uint32_t>(m.random.next());
    const std::uint32_t stride = strides[(rt.policy.independentStride ? draw / count : draw) %
                                         static_cast<std::uint32_t>(strides.size())];
    std::uint32_t id = draw % count;
    for (std::uint32_t left = count; left > 0; --left, id = nextVictim(id, stride, count)) {
      if (rt.sched.stopRequested.load(m)) {
        outcome.restart = true;
        return report(StealResult::WorldStop, kNoP);
      }
      P& victim = rt.ps[id];
      if (&victim == m.p) continue;
      ++search.visits;
      if (round == kStealRounds) {
        stealTimers(m, victim, now, outcome);
        if (outcome.g != nullptr) return report(StealResult::Timer, victim.id);
      }
      if (victim.status.load(m) == PStatus::Idle) continue;
      owed += rt.costs.stealVisit;
      outcome.g = m.p->queue.stealFrom(m, victim, round == kStealRounds, search);
      if (outcome.g != nullptr) {
        m.charge(owed);
        return outcome;
      }
    }
  }
  m.charge(owed + rt.costs.stealVisit);
  return report(outcome.restart ? StealResult::Timer : StealResult::Nothing, kNoP);
}

}  // namespace gmpsim::rt
