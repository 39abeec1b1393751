// The checks on timers, on stops of the world and on the collector.
#include "analysis/validate/checker.hpp"

namespace gmpsim {

void Checker::checkTimer(const Event& event) {
  const auto change = event.as<ev::Timer>();
  const TimerInfo* pending = state_.timer(change.timer, event.g, static_cast<PdId>(change.pd));
  if (change.op == TimerOp::Armed) {
    const PId home = pending != nullptr ? pending->owner : event.p;
    require(change.owner == home && home != kNoP, Violation::TimerArmedOnWrongP, change.owner, home);
    if (change.timer > TimerKind::Select) return;
    require(pending == nullptr, Violation::TimerArmedTwice, event.g);
    requireStatus(GStatus::Waiting);
    return;
  }
  if (pending == nullptr) return fail(Violation::TimerNotPending, change.op);
  require(change.when == pending->when, Violation::WrongTimerTime, pending->when, change.when);
  if (change.op == TimerOp::Moved) return;
  require(change.owner == pending->owner, Violation::WrongTimerOwner, pending->owner, change.owner);
  if (change.op == TimerOp::Stopped) return;
  require(event.t >= pending->when, Violation::TimerFiresEarly, pending->when, event.t);
  require(state_.world().phase != StwPhase::Stopped, Violation::TimerFiresInStoppedWorld);
  require(event.p != kNoP, Violation::TimerFiresWithoutP, event.m);
  require(change.owner == event.p ? change.round == 0 : change.round == kStealRounds,
          Violation::TimerFiresInWrongRound, event.m, change.owner, change.round);
  mNotes_->fired = *pending;
}

void Checker::checkDeadline(const Event& event) {
  const auto change = event.as<ev::PdDeadline>();
  const PdInfo* pd = requireOpen(change.pd, change.fd);
  if (pd == nullptr) return;
  notesOf(*pd).lastError = here();
  if (change.op == DeadlineOp::Expired) {
    if (change.direction != Direction::Write) notesOf(*pd).expired[sideOf(Direction::Read)] = true;
    if (change.direction != Direction::Read) notesOf(*pd).expired[sideOf(Direction::Write)] = true;
  }
  if (event.g != kNoG) {
    requireUserCode();
    return;
  }
  require(change.op == DeadlineOp::Expired && mNotes_->fired && mNotes_->fired->pd == pd->id,
          Violation::DeadlineWithoutTimer, pd->fd);
  const Time deadline = pd->word(change.direction).deadline;
  require(deadline != 0 && deadline <= event.t && !pd->closing, Violation::StaleDeadline, pd->fd);
  mNotes_->fired.reset();
}

void Checker::checkStopOrder(const Event& event) {
  const StwPhase phase = event.as<ev::Stw>().phase;
  const WorldInfo& world = state_.world();
  const StwPhase due =
      world.running() ? StwPhase::Requested : static_cast<StwPhase>(static_cast<int>(world.phase) + 1);
  require(phase == due, Violation::StopOutOfOrder, world.phase, due, phase);
  require(world.running() || world.stopper == event.g, Violation::OtherStopper, world.stopper, event.g);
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
    require(state_.p(id)->status == PStatus::Stopped, Violation::PRunsInStoppedWorld, id,
            state_.p(id)->status);
  }
}

void Checker::checkProcs(const Event& event) {
  const std::uint64_t count = event.as<ev::Procs>().count;
  require(count > 0 && count <= limits::kProcs && count != state_.procs(), Violation::ImpossibleGomaxprocs,
          state_.procs(), count);
  require(state_.procs() == 0 || (event.m == totals_.stopper && state_.world().running()),
          Violation::GomaxprocsOutsideRestart);
}

void Checker::checkGc(const Event& event) {
  const auto change = event.as<ev::Gc>();
  const GcInfo& gc = state_.gc();
  if (change.phase == GcPhase::Swept) {
    require(change.cycle <= totals_.finishedCycle, Violation::SweepBeforeMark, change.cycle);
    return;
  }
  const bool between = gc.cycle == totals_.finishedCycle;
  const GcPhase due = between ? GcPhase::Started : static_cast<GcPhase>(static_cast<int>(gc.phase) + 1);
  require(change.phase == due && change.cycle == gc.cycle + (between ? 1 : 0), Violation::GcOutOfOrder,
          change.cycle, change.phase, gc.cycle, gc.phase);
  if (change.phase == GcPhase::Started) return;
  require(state_.world().phase == StwPhase::Stopped, Violation::MarkingChangesInRunningWorld);
  if (change.phase != GcPhase::Finished) return;
  totals_.finishedCycle = gc.cycle;
  for (const GcRole role : {GcRole::Dedicated, GcRole::Fractional, GcRole::Idle}) {
    require(gc.working[static_cast<std::size_t>(role)] == 0, Violation::MarkingEndsUnderWorker, role);
  }
}

void Checker::checkGcWork(const Event& event) {
  const auto work = event.as<ev::GcWork>();
  const bool runsUserCode = requireUserCode();
  if (!runsUserCode) return;
  if (!work.begin) {
    require(g_->working && g_->gcRole == work.role, Violation::GcWorkNotBegun, event.g, work.role);
    return;
  }
  require(!g_->working, Violation::GcWorkBegunTwice, event.g, g_->gcRole);
  if (work.role == GcRole::Sweep) return;
  const GcInfo& gc = state_.gc();
  require(gc.marking(), Violation::MarkOutsideCycle, event.g);
  const std::uint32_t working = gc.working[static_cast<std::size_t>(work.role)];
  require(work.role != GcRole::Dedicated || working < gc.dedicated, Violation::TooManyDedicatedWorkers,
          gc.dedicated);
  require(
      work.role != GcRole::Idle || !header_->policy.capIdleWorkers || working + gc.dedicated < state_.procs(),
      Violation::TooManyIdleWorkers, working, gc.dedicated);
}

}  // namespace gmpsim
