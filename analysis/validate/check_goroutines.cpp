// The checks on a goroutine's changes of status, and on what it does while it runs.
#include "analysis/validate/checker.hpp"

namespace gmpsim {
namespace {

bool waitsOnSocket(WaitReason reason) {
  return reason == WaitReason::NetRead || reason == WaitReason::NetWrite;
}

}  // namespace

bool Checker::requireStatus(GStatus status) {
  if (g_ == nullptr) {
    fail(Violation::UnknownGoroutine, event_->g);
    return false;
  }
  require(g_->status == status, Violation::WrongGoroutineStatus, g_->id, g_->status, status);
  return g_->status == status;
}

bool Checker::requireOnThread(GStatus status) {
  const bool hasStatus = requireStatus(status);
  if (!hasStatus) return false;
  require(g_->m == event_->m, Violation::OnAnotherThread, g_->id, g_->m, event_->m);
  return g_->m == event_->m;
}

bool Checker::requireUserCode() {
  const bool running = requireOnThread(GStatus::Running);
  if (!running) return false;
  const WorldInfo& world = state_.world();
  require(world.phase != StwPhase::Stopped || world.stopper == g_->id, Violation::RunsInStoppedWorld, g_->id);
  require(event_->p != kNoP, Violation::UserCodeWithoutP, g_->id, event_->m);
  return event_->p != kNoP;
}

// The thread is at a point at which it has finished whatever it began.
void Checker::requireNothingInHand(std::uint32_t allowed) {
  const MId m = event_->m;
  if (m_->inHands > allowed) [[unlikely]] {
    state_.gs().forEach([&](const GInfo& g) {
      if (g.status == GStatus::Runnable && g.m == m && g.id != event_->g) involved_.g = g.id;
    });
    fail(Violation::RunnableLeftUnqueued, m, involved_.g);
  }
  require(mNotes_->movesOwed == 0, Violation::BatchUnfinished, m, mNotes_->movesOwed, mNotes_->batch);
  require(mNotes_->eventsOwed == 0, Violation::EventsNotApplied, m, mNotes_->eventsOwed);
  require(mNotes_->committing == kNoG, Violation::ParkUndecided, mNotes_->committing);
  require(mNotes_->retaking == kNoP, Violation::RetakeUnfinished, m, mNotes_->retaking);
}

void Checker::checkCreate(const Event& event) {
  require(event.g != kNoG && g_ == nullptr, Violation::GoroutineExists, event.g);
  const GId parent = event.as<ev::GCreate>().parent;
  require(parent == m_->g, Violation::ParentNotRunning, parent, event.m);
}

void Checker::checkRun(const Event& event) {
  require(m_->g == kNoG, Violation::ThreadStillRunning, event.m, m_->g);
  require(event.p != kNoP, Violation::RunWithoutP, event.m, event.g);
  require(!m_->spinning, Violation::RunWhileSpinning, event.m);
  require(state_.world().phase != StwPhase::Stopped, Violation::RunsInStoppedWorld, event.g);
  require(m_->lockedTo == kNoG || m_->lockedTo == event.g, Violation::ThreadLockedToOther, event.m,
          m_->lockedTo);
  const bool isRunnable = requireStatus(GStatus::Runnable);
  if (!isRunnable) return;
  require(g_->lockedTo == kNoM || g_->lockedTo == event.m, Violation::GoroutineLockedToOther, event.g,
          g_->lockedTo);
  if (g_->queue != Queue::None) return fail(Violation::RunWhileQueued, event.g, g_->queue);
  require(g_->m == event.m, Violation::RunFromOtherHands, event.g, g_->m, event.m);
  require(mNotes_->picked == kNoG || mNotes_->picked == event.g, Violation::RunsOtherThanPicked, event.m,
          mNotes_->picked, event.g);
  requireNothingInHand(1);
  const bool inherit = event.as<ev::GRun>().inherit;
  const bool mayInherit = mNotes_->inherits == event.g;
  require(!inherit || mayInherit, Violation::SliceWronglyInherited, event.g);
  require(inherit || !mayInherit, Violation::SliceNotInherited, event.g);
  mNotes_->picked = kNoG;
  mNotes_->inherits = kNoG;
  *gNotes_ = {here()};
  settleWaiters();
}

void Checker::checkStop(const Event& event) {
  const bool lostP = event.is<ev::GYield>() && event.as<ev::GYield>().cause == YieldCause::SyscallExit;
  const bool onThread = lostP ? requireOnThread(GStatus::Running) : requireUserCode();
  if (!onThread) return;
  require(!lostP || event.p == kNoP, Violation::YieldsForPThatItHas, event.g, event.p);
  require(state_.world().running() || state_.world().stopper != event.g, Violation::LeavesWorldStopped,
          event.g);
  requireNothingInHand(0);
  settleWaiters();
  gNotes_->last = here();
  if (event.is<ev::GPark>() && waitsOnSocket(event.as<ev::GPark>().reason)) {
    require(gNotes_->announced != kNoPd, Violation::ParkWithoutAnnouncing, event.g);
    mNotes_->committing = event.g;
  }
  if (!event.is<ev::GExit>()) return;
  const bool timed = state_.timer(TimerKind::Sleep, event.g, kNoPd) != nullptr ||
                     state_.timer(TimerKind::Select, event.g, kNoPd) != nullptr;
  require(!timed, Violation::ExitWithTimer, event.g);
  *gNotes_ = {};
}

void Checker::checkReady(const Event& event) {
  const auto ready = event.as<ev::GReady>();
  if (g_ != nullptr && g_->status == GStatus::Runnable && gNotes_->announced != kNoPd) {
    fail(Violation::WokenTwice, event.g);
  }
  const bool isWaiting = requireStatus(GStatus::Waiting);
  if (!isWaiting) return;
  require(ready.by == m_->g, Violation::WakerNotRunning, ready.by, event.m);
  require(g_->pd == kNoPd, Violation::WokenWhileInWord, event.g, g_->pd);
  if (ready.cause == ReadyCause::ParkRefused) {
    const PdInfo* pd = state_.pd(gNotes_->announced);
    require(mNotes_->committing == event.g && pd != nullptr && pd->rg().g != event.g && pd->wg().g != event.g,
            Violation::ParkWronglyRefused, event.g);
    mNotes_->committing = kNoG;
    mNotes_->inherits = event.g;
  } else if (waitsOnSocket(g_->reason)) {
    require(gNotes_->releasedBy == event.m, Violation::WakeWithoutRelease, event.m, event.g);
  } else if (ready.cause == ReadyCause::Timer || g_->reason == WaitReason::Sleep) {
    require(mNotes_->fired && mNotes_->fired->g == event.g, Violation::WokenByUnfiredTimer, event.g);
    mNotes_->fired.reset();
  }
  gNotes_->last = here();
}

void Checker::checkCall(const Event& event) {
  const bool runsUserCode = requireUserCode();
  if (!runsUserCode) return;
  requireNothingInHand(0);
  settleWaiters();
  gNotes_->last = here();
  checkSocketCall(event.as<ev::GSyscall>().call, event.as<ev::GSyscall>().fd, true);
}

void Checker::checkReturn(const Event& event) {
  const bool inCall = requireOnThread(GStatus::Syscall);
  if (!inCall) return;
  const auto result = event.as<ev::GSysret>();
  if (result.call != g_->call || result.fd != g_->fd)
    return fail(Violation::ReturnFromOtherCall, event.g, g_->call);
  checkSocketCall(result.call, result.fd, false);
  if (header_->policy.poller == PollerKind::Iocp && result.call != Call::Cancel) {
    if (const PdInfo* pd = state_.pdOf(result.fd); pd != nullptr && result.call != Call::Shutdown)
      notesOf(*pd).returned[sideOf(directionOf(result.call))] = result.error != IoError::InProgress;
  }
  gNotes_->last = here();
}

}  // namespace gmpsim
