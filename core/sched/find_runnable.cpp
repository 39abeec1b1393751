// Go's findRunnable. The step numbers are those of docs/model.md.
#include <algorithm>

#include "core/sched/goroutine.hpp"
#include "core/sched/schedule.hpp"
#include "core/sched/steal.hpp"
#include "core/sched/stop_the_world.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {
namespace {

// One pass through the steps. A step returns true if it ends the pass: with a pick, or for a restart.
class SearchPass {
 public:
  SearchPass(M& m, bool fromTop) : m_(m), rt_(m.rt), sched_(m.rt.sched) { seen_.skippedTop = !fromTop; }

  // Most passes end by step 9. That far the pass stays in registers, as the later steps work on a copy.
  Pick run() {
    if (obeyWorldStop()) return {};
    runOwnTimers();
    if (!seen_.skippedTop && (takeGcWorker() || takeGlobalForFairness())) return pick_;
    if (takeLocal() || takeGlobalBatch()) return pick_;
    return SearchPass(*this).searchElsewhere();
  }
  [[nodiscard]] bool sawWorldStop() const { return seen_.outcome == FindOutcome::WorldStop; }

 private:
  [[gnu::noinline]] Pick searchElsewhere() {
    if (pollWithoutBlocking() || steal() || takeIdleGcWorker()) return pick_;
    if (keepPIfNeeded() || stopSpinningAndRecheck() || blockInPoller()) return pick_;
    park();
    return {};
  }

  bool conclude(FindOutcome outcome, G* g = nullptr) {
    pick_.g = g;
    seen_.outcome = outcome;
    seen_.timerPending = pollUntil_ != kForever;
    m_.emit(g != nullptr ? g->id : kNoG, seen_);
    return true;
  }
  bool concludeIf(FindOutcome outcome, G* g) { return g != nullptr && conclude(outcome, g); }

  static std::uint64_t capped(std::uint32_t count) { return std::min(count, (1U << 22) - 1); }
  bool globalHasWork() {
    seen_.global = capped(sched_.global.size(m_));
    return seen_.global != 0;
  }
  bool anyWaiters() {
    seen_.waiters = capped(rt_.poller.waiters(m_));
    return seen_.waiters != 0;
  }
  bool pollerExists() { return seen_.pollerExists = rt_.poller.exists(m_); }

  bool obeyWorldStop() {  // 1, 2
    seen_.tick = m_.p->schedTick.peek();
    if (sched_.stopRequested.load(m_)) {
      conclude(FindOutcome::WorldStop);
      stopForWorld(m_);
      return true;
    }
    acknowledgeCallback(m_);
    return false;
  }

  void runOwnTimers() {  // 3
    Time now = 0;        // the address of a member would put the pass in memory
    seen_.ranTimers = runTimers(m_, *m_.p, now, 0);
    now_ = now;
    pollUntil_ = m_.p->timers.earliest.peek();
    seen_.marking = rt_.gc.marking(m_);
  }

  bool takeGcWorker() {  // 5
    if (!seen_.marking) return false;
    return pick_.wakeAnother = concludeIf(FindOutcome::GcWorker, rt_.gc.takeWorker(m_));
  }

  bool takeGlobalForFairness() {  // 6
    const auto period = static_cast<std::uint32_t>(rt_.policy.fairnessPeriod);
    if (period == 0 || static_cast<std::uint32_t>(seen_.tick) % period != 0 || !globalHasWork()) return false;
    const Locked locked(m_, sched_.lock);
    return concludeIf(FindOutcome::Fairness, sched_.global.takeOne(m_));
  }

  bool takeLocal() {  // 8
    RunQueue& queue = m_.p->queue;
    pick_.inherit = concludeIf(FindOutcome::Runnext, queue.takeNext(m_, MoveCause::Pick));
    return pick_.inherit || concludeIf(FindOutcome::Ring, queue.takeOldest(m_, MoveCause::Pick));
  }

  bool takeGlobalBatch() {  // 9
    if (!globalHasWork()) return false;
    const Locked locked(m_, sched_.lock);
    return concludeIf(FindOutcome::Global, sched_.global.takeBatch(m_));
  }

  bool pollWithoutBlocking() {  // 10
    if (!pollerExists() || !anyWaiters()) return false;
    seen_.pollerBlocked = sched_.lastPoll.load(m_) == 0;
    const bool alone = rt_.policy.oneNonblockingPoller;
    if (seen_.pollerBlocked || (alone && sched_.pollingNet.exchange(m_, true))) return false;
    seen_.polled = true;
    Harvest harvest = rt_.poller.poll(m_, 0, PollSite::FindRunnable);
    if (alone) sched_.pollingNet.store(m_, false, std::memory_order_release);
    return concludeIf(FindOutcome::Netpoll, rt_.poller.runFirstInjectRest(m_, harvest));
  }

  bool steal() {  // 11
    seen_.wasSpinning = m_.spinning;
    seen_.spinning = static_cast<std::uint32_t>(sched_.spinning.load(m_));
    seen_.idle = sched_.idleCount.load(m_);
    if (!m_.spinning) {
      if (2 * seen_.spinning + seen_.idle >= sched_.procs.peek()) return false;
      becomeSpinning(m_, {SpinCause::Search, seen_.spinning, seen_.idle});
    }
    seen_.searched = true;
    const StealOutcome outcome = stealWork(m_, now_);
    pollUntil_ = std::min(pollUntil_, outcome.earliestTimer);
    pick_.inherit = outcome.inherit;
    return concludeIf(FindOutcome::Stolen, outcome.g) ||
           (outcome.restart && conclude(FindOutcome::StealRestart));
  }

  bool takeIdleGcWorker() {  // 12
    return rt_.gc.hasMarkWork(m_) && concludeIf(FindOutcome::IdleGcWorker, rt_.gc.takeIdleWorker(m_));
  }

  bool keepPIfNeeded() {  // 13 to 16
    reach(m_, Point::BeforeReleaseP);
    const Locked locked(m_, sched_.lock);
    if (sched_.stopRequested.peek() || m_.p->callbackPending.peek())
      return conclude(FindOutcome::StopPending);
    if (globalHasWork()) return conclude(FindOutcome::GlobalLocked, sched_.global.takeBatch(m_));
    if (!m_.spinning && sched_.needSpinning.load(m_)) {
      becomeSpinning(m_, {SpinCause::NeedSpinning});
      return conclude(FindOutcome::NeedSpinning);
    }
    putIdleP(m_, detachP(m_), PCause::NoWork);
    return false;
  }

  // Work that was queued while we spun has woken nobody.
  bool stopSpinningAndRecheck() {  // 17 to 21
    spunToTheEnd_ = m_.spinning;
    if (!m_.spinning) return false;
    stopSpinning(m_, SpinCause::GaveUp);
    if (!rt_.policy.recheckAfterSpinning) return false;
    if (recheckGlobal() || recheckLocal() || recheckGc()) return true;
    pollUntil_ = std::min(pollUntil_, earliestTimer(m_, true));
    return false;
  }

  // Needs the sched lock.
  bool resumeSpinning() {
    P* p = takeIdlePForSpinner(m_);
    if (p == nullptr) return false;
    acquireP(m_, *p);
    becomeSpinning(m_, {SpinCause::Recheck});
    return true;
  }

  bool recheckGlobal() {  // 18
    if (!rt_.policy.recheckGlobal) return false;
    const Locked locked(m_, sched_.lock);
    return globalHasWork() && resumeSpinning() &&
           conclude(FindOutcome::RecheckGlobal, sched_.global.takeBatch(m_));
  }

  bool recheckLocal() {  // 19
    for (std::uint32_t id = 0, count = sched_.procs.peek(); id < count; ++id) {
      const P& p = rt_.ps[id];
      if (p.status.load(m_) == PStatus::Idle || p.queue.empty(m_)) continue;
      const Locked locked(m_, sched_.lock);
      return resumeSpinning() && conclude(FindOutcome::RecheckLocal);
    }
    return false;
  }

  bool recheckGc() {  // 20
    if (!rt_.gc.wantsIdleWorker(m_)) return false;
    {
      const Locked locked(m_, sched_.lock);
      if (!resumeSpinning()) return false;
    }
    return conclude(FindOutcome::RecheckGc,
                    rt_.gc.takeIdleWorker(m_));  // a restart, if another M was quicker
  }

  bool blockInPoller() {  // 22
    if (!pollerExists() || (!anyWaiters() && pollUntil_ == kForever)) return false;
    reach(m_, Point::BeforeBlockingPoll);
    seen_.pollerBlocked = sched_.lastPoll.exchange(m_, 0) == 0;
    if (seen_.pollerBlocked) return false;
    sched_.pollUntil.store(m_, pollUntil_);
    conclude(FindOutcome::BlockInPoller);
    if (pollUntil_ != kForever && now_ == 0) now_ = m_.now();
    const Duration delay = pollUntil_ == kForever ? kForever : std::max<Duration>(0, pollUntil_ - now_);
    m_.emit(kNoG,
            ev::PollBlock{m_.world.poller.tracedTimeout(delay), pollUntil_ == kForever ? 0 : pollUntil_});
    Harvest harvest = rt_.poller.poll(m_, delay, PollSite::Blocking);
    sched_.pollUntil.store(m_, kForever, std::memory_order_release);
    sched_.lastPoll.store(m_, std::max<Time>(1, m_.now()));
    return resumeAfterPoll(harvest);
  }

  bool resumeAfterPoll(Harvest& harvest) {
    sched_.lock.lock(m_);
    P* p = takeIdleP(m_);
    sched_.lock.unlock(m_);
    if (p == nullptr) {
      rt_.poller.injectAll(m_, harvest);
      conclude(FindOutcome::PolledNoP);
      stopM(m_);
      return true;
    }
    acquireP(m_, *p);
    if (concludeIf(FindOutcome::Polled, rt_.poller.runFirstInjectRest(m_, harvest))) return true;
    if (spunToTheEnd_) becomeSpinning(m_, {SpinCause::AfterPoll});
    return conclude(FindOutcome::PolledNothing);
  }

  void park() {  // 23, 24
    if (pollUntil_ != kForever) seen_.brokePoller = breakPollerFor(m_, pollUntil_);
    conclude(FindOutcome::Park);
    stopM(m_);
  }

  M& m_;
  Runtime& rt_;
  Sched& sched_;
  ev::Find seen_;
  Pick pick_;
  Time now_ = 0;  // 0 until a step needs the clock
  Time pollUntil_ = kForever;
  bool spunToTheEnd_ = false;
};

}  // namespace

[[gnu::flatten]] Pick findRunnable(M& m) {
  for (bool fromTop = true;;) {
    SearchPass pass(m, fromTop);
    if (const Pick pick = pass.run(); pick.g != nullptr) return pick;
    if (!m.rt.policy.restartFromTop && !pass.sawWorldStop()) fromTop = false;
    m.charge(m.rt.costs.step);
  }
}

}  // namespace gmpsim::rt
