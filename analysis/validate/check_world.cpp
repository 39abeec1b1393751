// The checks on timers, on stops of the world and on the collector.
#include "analysis/validate/checker.hpp"

namespace gmpsim {

void Checker::checkTimer(const Event& event) {
  const auto change = event.as<ev::Timer>();
  const TimerInfo* pending = state_.timer(change.timer, event.g, static_cast<PdId>(change.pd));
  if (change.op == TimerOp::Armed) {
    const PId home = pending != nullptr ? pending->owner : event.p;
    require(change.owner == home && home != kNoP, Rule::Timers,
            "the timer is put in the heap of P{}, not of P{}", change.owner, home);
    if (change.timer > TimerKind::Select) return;
    require(pending == nullptr, Rule::Timers, "the timer of G{} is armed already", event.g);
    requireStatus(GStatus::Waiting);
    return;
  }
  if (!require(pending != nullptr, Rule::Timers, "a timer that is in no heap is {}", change.op)) return;
  require(change.when == pending->when, Rule::Timers, "the timer is due at {} ns, not at {} ns",
          pending->when, change.when);
  if (change.op == TimerOp::Moved) return;
  require(change.owner == pending->owner, Rule::Timers, "the timer is in the heap of P{}, not of P{}",
          pending->owner, change.owner);
  if (change.op == TimerOp::Stopped) return;
  require(event.t >= pending->when, Rule::Timers, "a timer that is due at {} ns fires at {} ns",
          pending->when, event.t);
  require(state_.world().phase != StwPhase::Stopped, Rule::StoppedWorld,
          "a timer fires while the world is stopped");
  require(event.p != kNoP, Rule::Timers, "M{} fires a timer without holding a P", event.m);
  require(change.owner == event.p ? change.round == 0 : change.round == kStealRounds, Rule::LastRoundSteals,
          "M{} fires a timer of P{} in steal round {}", event.m, change.owner, change.round);
  mn_->fired = *pending;
}

void Checker::checkDeadline(const Event& event) {
  const auto change = event.as<ev::PdDeadline>();
  const PdInfo* pd = requireOpen(change.pd, change.fd);
  if (pd == nullptr) return;
  notesOf(*pd).lastError = here();
  if (event.g != kNoG) {
    requireUserCode();
    return;
  }
  require(change.op == DeadlineOp::Expired && mn_->fired && mn_->fired->pd == pd->id, Rule::Timers,
          "the deadline of fd{} expires without its timer having fired", pd->fd);
  const Time deadline = pd->word(change.direction).deadline;
  require(deadline != 0 && deadline <= event.t && !pd->closing, Rule::Timers,
          "a stale timer expires the deadline of fd{}", pd->fd);
  mn_->fired.reset();
}

void Checker::checkStopOrder(const Event& event) {
  const StwPhase phase = event.as<ev::Stw>().phase;
  const WorldInfo& world = state_.world();
  const StwPhase due =
      world.running() ? StwPhase::Requested : static_cast<StwPhase>(static_cast<int>(world.phase) + 1);
  require(phase == due, Rule::StoppedWorld, "the world is {}, so it must next be {}, not {}", world.phase,
          due, phase);
  require(world.running() || world.stopper == event.g, Rule::StoppedWorld,
          "it is G{} that is stopping the world, not G{}", world.stopper, event.g);
}

void Checker::checkWorld(const Event& event) {
  checkStopOrder(event);
  requireUserCode();
  const StwPhase phase = event.as<ev::Stw>().phase;
  if (phase == StwPhase::Requested) {
    totals_.stopper = event.m;
    totals_.stopperP = event.p;
  }
  for (PId id = 0; phase == StwPhase::Stopped && id < state_.procs(); ++id) {
    require(state_.p(id)->status == PStatus::Stopped, Rule::StoppedWorld,
            "the world counts as stopped, but P{} is {}", id, state_.p(id)->status);
  }
}

void Checker::checkProcs(const Event& event) {
  const std::uint64_t count = event.as<ev::Procs>().count;
  require(count > 0 && count <= limits::kProcs && count != state_.procs(), Rule::StatusChanges,
          "GOMAXPROCS goes from {} to {}", state_.procs(), count);
  require(state_.procs() == 0 || (event.m == totals_.stopper && state_.world().running()), Rule::StoppedWorld,
          "GOMAXPROCS changes outside a restart of the world");
}

void Checker::checkGc(const Event& event) {
  const auto change = event.as<ev::Gc>();
  const GcInfo& gc = state_.gc();
  if (change.phase == GcPhase::Swept) {
    require(change.cycle <= totals_.finishedCycle, Rule::GcWorkers,
            "cycle {} is swept before it has been marked", change.cycle);
    return;
  }
  const bool between = gc.cycle == totals_.finishedCycle;
  const GcPhase due = between ? GcPhase::Started : static_cast<GcPhase>(static_cast<int>(gc.phase) + 1);
  require(change.phase == due && change.cycle == gc.cycle + (between ? 1 : 0), Rule::GcWorkers,
          "cycle {} is {} after cycle {} was {}", change.cycle, change.phase, gc.cycle, gc.phase);
  if (change.phase == GcPhase::Started) return;
  require(state_.world().phase == StwPhase::Stopped, Rule::GcWorkers,
          "marking begins or ends while the world is running");
  if (change.phase != GcPhase::Finished) return;
  totals_.finishedCycle = gc.cycle;
  for (const GcRole role : {GcRole::Dedicated, GcRole::Fractional, GcRole::Idle}) {
    require(gc.working[static_cast<std::size_t>(role)] == 0, Rule::GcWorkers,
            "marking ends while a {} worker is at it", role);
  }
}

void Checker::checkGcWork(const Event& event) {
  const auto work = event.as<ev::GcWork>();
  if (!requireUserCode()) return;
  if (!work.begin) {
    require(g_->working && g_->gcRole == work.role, Rule::GcWorkers, "G{} ends {} work that it has not begun",
            event.g, work.role);
    return;
  }
  require(!g_->working, Rule::GcWorkers, "G{} is at {} work already", event.g, g_->gcRole);
  if (work.role == GcRole::Sweep) return;
  const GcInfo& gc = state_.gc();
  require(gc.marking(), Rule::GcWorkers, "G{} marks outside the two stops of a cycle", event.g);
  const std::uint32_t working = gc.working[static_cast<std::size_t>(work.role)];
  require(work.role != GcRole::Dedicated || working < gc.dedicated, Rule::GcWorkers,
          "all {} dedicated places are taken", gc.dedicated);
  require(
      work.role != GcRole::Idle || !header_->policy.capIdleWorkers || working + gc.dedicated < state_.procs(),
      Rule::GcWorkers, "{} idle workers are marking already, beside {} dedicated places", working,
      gc.dedicated);
}

}  // namespace gmpsim
