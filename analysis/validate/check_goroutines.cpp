// The checks on a goroutine's changes of status, and on what it does while it runs.
#include "analysis/validate/checker.hpp"

namespace gmpsim {
namespace {

bool waitsOnSocket(WaitReason reason) {
  return reason == WaitReason::NetRead || reason == WaitReason::NetWrite;
}

}  // namespace

bool Checker::requireStatus(GStatus status) {
  return require(g_ != nullptr, Rule::StatusChanges, "G{} does not exist", event_->g) &&
         require(g_->status == status, Rule::StatusChanges, "G{} is {}, not {}", g_->id, g_->status, status);
}

bool Checker::requireOnThread(GStatus status) {
  return requireStatus(status) &&
         require(g_->m == event_->m, Rule::OneOwner, "G{} is on M{}, not on M{}", g_->id, g_->m, event_->m);
}

bool Checker::requireUserCode() {
  if (!requireOnThread(GStatus::Running)) return false;
  const WorldInfo& world = state_.world();
  require(world.phase != StwPhase::Stopped || world.stopper == g_->id, Rule::StoppedWorld,
          "G{} runs while the world is stopped", g_->id);
  return require(event_->p != kNoP, Rule::CodeNeedsP, "G{} runs on M{}, which holds no P", g_->id, event_->m);
}

// The thread is at a point at which it has finished whatever it began.
void Checker::requireNothingInHand(std::uint32_t allowed) {
  const MId m = event_->m;
  if (m_->inHands > allowed) [[unlikely]] {
    state_.gs().forEach([&](const GInfo& g) {
      if (g.status == GStatus::Runnable && g.m == m && g.id != event_->g) involved_.g = g.id;
    });
    fail(Rule::RunnableIsQueued, "M{} goes on, and leaves the runnable G{} in no queue", m, involved_.g);
  }
  require(mn_->movesOwed == 0, Rule::BatchSizes, "M{} still owes {} moves of its {}", m, mn_->movesOwed,
          mn_->batch);
  require(mn_->eventsOwed == 0, Rule::NoLostEvent, "M{} has not applied {} harvested events", m,
          mn_->eventsOwed);
  require(mn_->committing == kNoG, Rule::WordWakesOnce, "the park of G{} was neither committed nor refused",
          mn_->committing);
  require(mn_->retaking == kNoP, Rule::Sysmon, "M{} has not taken P{}", m, mn_->retaking);
}

void Checker::checkCreate(const Event& event) {
  require(event.g != kNoG && g_ == nullptr, Rule::StatusChanges, "G{} exists already", event.g);
  const GId parent = event.as<ev::GCreate>().parent;
  require(parent == m_->g, Rule::OneOwner, "G{} starts a goroutine, but M{} is not running it", parent,
          event.m);
}

void Checker::checkRun(const Event& event) {
  require(m_->g == kNoG, Rule::OneOwner, "M{} is still running G{}", event.m, m_->g);
  require(event.p != kNoP, Rule::CodeNeedsP, "M{} runs G{} without a P", event.m, event.g);
  require(!m_->spinning, Rule::SpinningStates, "M{} runs a goroutine while it counts as spinning", event.m);
  require(state_.world().phase != StwPhase::Stopped, Rule::StoppedWorld,
          "G{} runs while the world is stopped", event.g);
  require(m_->lockedTo == kNoG || m_->lockedTo == event.g, Rule::LockedThreads, "M{} is locked to G{}",
          event.m, m_->lockedTo);
  if (!requireStatus(GStatus::Runnable)) return;
  require(g_->lockedTo == kNoM || g_->lockedTo == event.m, Rule::LockedThreads, "G{} is locked to M{}",
          event.g, g_->lockedTo);
  if (!require(g_->queue == Queue::None, Rule::OneQueue, "G{} runs while it is still in {}", event.g,
               g_->queue))
    return;
  require(g_->m == event.m, Rule::OneOwner, "G{} is in the hands of M{}, not of M{}", event.g, g_->m,
          event.m);
  require(mn_->picked == kNoG || mn_->picked == event.g, Rule::RunnableIsQueued,
          "M{} has picked G{}, not G{}", event.m, mn_->picked, event.g);
  requireNothingInHand(1);
  const bool inherit = event.as<ev::GRun>().inherit;
  require(inherit == (mn_->inherits == event.g), Rule::Schedtick,
          inherit ? "G{} inherits the time slice, but comes neither from runnext nor from a refused park"
                  : "G{} comes from runnext or from a refused park, so the tick must not rise",
          event.g);
  mn_->picked = mn_->inherits = kNoG;
  *gn_ = {here()};
  settleWaiters();
}

void Checker::checkStop(const Event& event) {
  const bool lostP = event.is<ev::GYield>() && event.as<ev::GYield>().cause == YieldCause::SyscallExit;
  if (!(lostP ? requireOnThread(GStatus::Running) : requireUserCode())) return;
  require(!lostP || event.p == kNoP, Rule::StatusChanges, "G{} gives way for want of a P, but has P{}",
          event.g, event.p);
  require(state_.world().running() || state_.world().stopper != event.g, Rule::StoppedWorld,
          "G{} leaves its thread without having restarted the world", event.g);
  requireNothingInHand(0);
  settleWaiters();
  gn_->last = here();
  if (event.is<ev::GPark>() && waitsOnSocket(event.as<ev::GPark>().reason)) {
    require(gn_->announced != kNoPd, Rule::WordChanges,
            "G{} parks on a socket without having set its word to wait", event.g);
    mn_->committing = event.g;
  }
  if (!event.is<ev::GExit>()) return;
  const bool timed = state_.timer(TimerKind::Sleep, event.g, kNoPd) != nullptr ||
                     state_.timer(TimerKind::Select, event.g, kNoPd) != nullptr;
  require(!timed, Rule::Timers, "G{} exits with its timer still in a heap", event.g);
  *gn_ = {};
}

void Checker::checkReady(const Event& event) {
  const auto ready = event.as<ev::GReady>();
  if (g_ != nullptr && g_->status == GStatus::Runnable && gn_->announced != kNoPd) {
    fail(Rule::WordWakesOnce, "G{} is woken a second time from one wait on a socket", event.g);
  }
  if (!requireStatus(GStatus::Waiting)) return;
  require(ready.by == m_->g, Rule::OneOwner, "G{} wakes a goroutine, but M{} is not running it", ready.by,
          event.m);
  require(g_->pd == kNoPd, Rule::WordWakesOnce, "G{} is woken while pollDesc {} still holds it", event.g,
          g_->pd);
  if (ready.cause == ReadyCause::ParkRefused) {
    const PdInfo* pd = state_.pd(gn_->announced);
    require(mn_->committing == event.g && pd != nullptr && pd->rg().g != event.g && pd->wg().g != event.g,
            Rule::WordWakesOnce, "the park of G{} is refused, but nothing has changed its word", event.g);
    mn_->committing = kNoG;
    mn_->inherits = event.g;
  } else if (waitsOnSocket(g_->reason)) {
    require(gn_->releasedBy == event.m, Rule::WordWakesOnce,
            "M{} wakes G{} without having taken it out of its word", event.m, event.g);
  } else if (ready.cause == ReadyCause::Timer || g_->reason == WaitReason::Sleep) {
    require(mn_->fired && mn_->fired->g == event.g, Rule::Timers,
            "G{} is woken by a timer that has not fired", event.g);
    mn_->fired.reset();
  }
  gn_->last = here();
}

void Checker::checkCall(const Event& event) {
  if (!requireUserCode()) return;
  requireNothingInHand(0);
  settleWaiters();
  gn_->last = here();
  checkSocketCall(event.as<ev::GSyscall>().call, event.as<ev::GSyscall>().fd, true);
}

void Checker::checkReturn(const Event& event) {
  if (!requireOnThread(GStatus::Syscall)) return;
  const auto result = event.as<ev::GSysret>();
  if (require(result.call == g_->call && result.fd == g_->fd, Rule::StatusChanges,
              "G{} returns from another call than its {}", event.g, g_->call)) {
    checkSocketCall(result.call, result.fd, false);
  }
  gn_->last = here();
}

void Checker::checkSync(const Event& event) {
  if (event.is<ev::Mutex>()) {
    const auto change = event.as<ev::Mutex>();
    const MutexInfo* mutex = state_.mutexes().find(static_cast<std::uint32_t>(change.mutex));
    const bool locked = mutex != nullptr && mutex->locked;
    requireUserCode();
    require(change.op != MutexOp::Locked || !locked, Rule::Bookkeeping, "mutex {} is locked already",
            change.mutex);
    require(change.op != MutexOp::Unlocked || locked, Rule::Bookkeeping, "mutex {} is not locked",
            change.mutex);
    return;
  }
  const auto change = event.as<ev::Chan>();
  const ChannelInfo* channel = state_.channels().find(static_cast<std::uint32_t>(change.channel));
  const std::uint64_t before = channel != nullptr ? channel->length : 0;
  const std::uint64_t expected =
      change.op == ChanOp::Close ? before : (change.op == ChanOp::Send ? before + 1 : before - 1);
  require(change.length == expected || (before == 0 && change.length == 0), Rule::Bookkeeping,
          "channel {} goes from {} values to {}", change.channel, before, change.length);
}

}  // namespace gmpsim
