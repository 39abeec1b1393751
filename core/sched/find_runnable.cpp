// Go's findRunnable: how an M with a P finds a goroutine, or goes to sleep without leaving one stranded.
//
// The steps run from the cheapest source of work to the dearest: the P's own queue needs no lock, the global
// queue one lock, the poller a system call, and stealing disturbs other Ps' caches. Ahead of them all come
// the few things that would starve if they had to wait for the P to run dry. The second half is the way to
// sleep, and each of its steps closes a window in which new work could have been missed (see threads.hpp).
//
// The step numbers are those of docs/model.md and of the `find` event, which records what each pass saw.
#include <algorithm>

#include "core/poll/poll_timeout.hpp"
#include "core/sched/goroutine.hpp"
#include "core/sched/schedule.hpp"
#include "core/sched/steal.hpp"
#include "core/sched/stop_the_world.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {
namespace {

// One pass through the steps.
class SearchPass {
 public:
  SearchPass(M& m, bool fromTop) : m_(m), rt_(m.rt), sched_(m.rt.sched) { seen_.skippedTop = !fromTop; }

  // A pick with no goroutine asks for another pass. Most passes end by step 9. That far the pass stays in
  // registers, as the later steps work on a copy.
  Pick run() {
    if (obeyWorldStop() == kEnd) return pick_;
    runOwnTimers();
    if (!seen_.skippedTop) {
      if (takeGcWorker() == kEnd) return pick_;
      if (takeGlobalForFairness() == kEnd) return pick_;
    }
    if (takeLocal() == kEnd) return pick_;
    if (takeGlobalBatch() == kEnd) return pick_;
    return SearchPass(*this).searchElsewhere();
  }
  [[nodiscard]] bool sawWorldStop() const { return seen_.outcome == FindOutcome::WorldStop; }

 private:
  // What a step gives: kGoOn, or the end of the pass, whose pick is then in pick_. An optional Pick would
  // be plainer, but g++ builds that in memory and stalls on reading it back, at every switch.
  enum Verdict : bool { kGoOn, kEnd };

  [[gnu::noinline]] Pick searchElsewhere() {
    if (pollWithoutBlocking() == kEnd) return pick_;
    if (steal() == kEnd) return pick_;
    if (takeIdleGcWorker() == kEnd) return pick_;
    if (releasePUnlessNeeded() == kEnd) return pick_;
    if (stopSpinningAndRecheck() == kEnd) return pick_;
    if (blockInPoller() == kEnd) return pick_;
    park();
    return {};
  }

  // 1, 2. These come first, since every other P is standing idle until this one answers.
  Verdict obeyWorldStop() {
    seen_.tick = m_.p->schedTick.peek();
    if (sched_.stopRequested.load(m_)) {
      report(FindOutcome::WorldStop);
      stopForWorld(m_);
      return kEnd;
    }
    acknowledgeCallback(m_);
    return kGoOn;
  }

  // 3. No thread exists to fire timers, so each P fires its own. That comes before the queues, so that a
  // sleeper which is due is in runnext by step 8.
  void runOwnTimers() {
    Time now = 0;  // the address of a member would put the pass in memory
    seen_.ranTimers = runTimers(m_, *m_.p, now, 0);
    now_ = now;
    pollUntil_ = m_.p->timers.earliest.peek();
    seen_.marking = rt_.gc.marking(m_);
  }

  // 5. The collector is owed its quarter of the CPU however busy the program is, or the heap would outgrow
  // its goal. The worker displaces whatever is queued here, so another P is woken for that.
  Verdict takeGcWorker() {
    if (!seen_.marking) return kGoOn;
    G* worker = rt_.gc.takeWorker(m_);
    if (worker == nullptr) return kGoOn;
    return conclude(FindOutcome::GcWorker, {.g = worker, .wakeAnother = true});
  }

  // 6. Goroutines that keep readying each other would never let the local queue run dry, and step 9 would
  // never be reached. So now and then the global queue goes first.
  Verdict takeGlobalForFairness() {
    const auto period = static_cast<std::uint32_t>(rt_.policy.fairnessPeriod);
    if (period == 0 || static_cast<std::uint32_t>(seen_.tick) % period != 0) return kGoOn;
    noteGlobalSize();
    if (seen_.global == 0) return kGoOn;
    const Locked locked(m_, sched_.lock);
    return concludeIfFound(FindOutcome::Fairness, {sched_.global.takeOne(m_)});
  }

  // 8. The usual case. The goroutine in runnext was readied by the one that has just run, and probably wants
  // its data while that is in the cache. It inherits the time slice, so that such a pair cannot keep the ring
  // waiting for longer than one goroutine could.
  Verdict takeLocal() {
    RunQueue& queue = m_.p->queue;
    G* next = queue.takeNext(m_, MoveCause::Pick);
    if (next != nullptr) return conclude(FindOutcome::Runnext, {.g = next, .inherit = true});
    return concludeIfFound(FindOutcome::Ring, {queue.takeOldest(m_, MoveCause::Pick)});
  }

  // 9. The size is read first, since the lock is shared by all Ps and the queue is mostly empty. A batch pays
  // for the lock once.
  Verdict takeGlobalBatch() {
    noteGlobalSize();
    if (seen_.global == 0) return kGoOn;
    const Locked locked(m_, sched_.lock);
    return concludeIfFound(FindOutcome::Global, {sched_.global.takeBatch(m_)});
  }

  // 10. Goroutines whose sockets are ready belong to no P, so taking them robs nobody: hence before stealing.
  // It is only a short cut, and is skipped if another M is polling and will see the same events.
  Verdict pollWithoutBlocking() {
    seen_.pollerExists = rt_.poller.exists(m_);
    if (!seen_.pollerExists) return kGoOn;
    noteWaiters();
    if (seen_.waiters == 0) return kGoOn;
    seen_.pollerBlocked = sched_.lastPoll.load(m_) == 0;
    if (seen_.pollerBlocked) return kGoOn;
    const bool oneAtATime = rt_.policy.oneNonblockingPoller;
    if (oneAtATime) {
      const bool anotherPolls = sched_.pollingNet.exchange(m_, true);
      if (anotherPolls) return kGoOn;
    }
    seen_.polled = true;
    Harvest harvest = rt_.poller.poll(m_, 0, PollSite::FindRunnable);
    if (oneAtATime) sched_.pollingNet.store(m_, false, std::memory_order_release);
    return concludeIfFound(FindOutcome::Netpoll, {rt_.poller.runFirstInjectRest(m_, harvest)});
  }

  // 11. Only busy Ps have anything to steal, so spinners are kept to half their number. Otherwise a program
  // with many Ps and little to do would burn them all on searching.
  Verdict steal() {
    seen_.wasSpinning = m_.spinning;
    seen_.spinning = static_cast<std::uint32_t>(sched_.spinning.load(m_));
    seen_.idle = sched_.idleCount.load(m_);
    if (!m_.spinning) {
      if (2 * seen_.spinning + seen_.idle >= sched_.procs.peek()) return kGoOn;
      becomeSpinning(m_, {SpinCause::Search, seen_.spinning, seen_.idle});
    }
    seen_.searched = true;
    const StealOutcome stolen = stealWork(m_, now_);
    pollUntil_ = std::min(pollUntil_, stolen.earliestTimer);
    if (stolen.g != nullptr) return conclude(FindOutcome::Stolen, {stolen.g, stolen.inherit});
    if (stolen.restart) return conclude(FindOutcome::StealRestart);
    return kGoOn;
  }

  // 12. The program has no use for this P, so marking on it is free. It is the last choice that keeps the P.
  Verdict takeIdleGcWorker() {
    if (!rt_.gc.hasMarkWork(m_)) return kGoOn;
    return concludeIfFound(FindOutcome::IdleGcWorker, {rt_.gc.takeIdleWorker(m_)});
  }

  // 13 to 16. Others decide what to do about this P under the sched lock, by whether it is on the idle list.
  // So whatever they may have asked for while it was not must be looked at under the lock that puts it there.
  Verdict releasePUnlessNeeded() {
    reach(m_, Point::BeforeReleaseP);
    const Locked locked(m_, sched_.lock);
    // 13. A stopper has dealt with the idle Ps already, and would wait for this one for ever.
    if (sched_.stopRequested.peek() || m_.p->callbackPending.peek())
      return conclude(FindOutcome::StopPending);
    // 14. Whoever queued this since step 9 saw no idle P to start.
    noteGlobalSize();
    if (seen_.global != 0) return conclude(FindOutcome::GlobalLocked, {sched_.global.takeBatch(m_)});
    // 15. Likewise, somebody knows of work and found no P to search with. This M searches in its place.
    if (!m_.spinning && sched_.needSpinning.load(m_)) {
      becomeSpinning(m_, {SpinCause::NeedSpinning});
      return conclude(FindOutcome::NeedSpinning);
    }
    putIdleP(m_, detachP(m_), PCause::NoWork);
    return kGoOn;
  }

  // 17 to 21. Work that was queued while this M spun has woken nobody, as its producer counted on the
  // spinner. The M must stop counting as one first and look afterwards: in the other order, work could come
  // between the last look and the count.
  Verdict stopSpinningAndRecheck() {
    spunToTheEnd_ = m_.spinning;
    if (!m_.spinning) return kGoOn;
    stopSpinning(m_, SpinCause::GaveUp);
    if (!rt_.policy.recheckAfterSpinning) return kGoOn;
    if (recheckGlobal() == kEnd) return kEnd;
    if (recheckLocal() == kEnd) return kEnd;
    if (recheckGc() == kEnd) return kEnd;
    // 21. A new timer is such work too. It need not be run now, but must bound the sleep that follows.
    pollUntil_ = std::min(pollUntil_, earliestTimer(m_, true));
    return kGoOn;
  }

  // Takes an idle P to spin on, if there is one. If not, the next M to reach step 15 takes over. Needs the
  // sched lock.
  void resumeSpinning() {
    P* p = takeIdlePForSpinner(m_);
    if (p == nullptr) return;
    acquireP(m_, *p);
    becomeSpinning(m_, {SpinCause::Recheck});
  }

  // 18. Step 14 is not enough, since the M still counted as a spinner after it.
  Verdict recheckGlobal() {
    if (!rt_.policy.recheckGlobal) return kGoOn;
    const Locked locked(m_, sched_.lock);
    noteGlobalSize();
    if (seen_.global == 0) return kGoOn;
    resumeSpinning();
    if (!m_.spinning) return kGoOn;
    return conclude(FindOutcome::RecheckGlobal, {sched_.global.takeBatch(m_)});
  }

  // 19. With no P the M has nowhere to steal to, so it only looks, and leaves the stealing to the next pass.
  Verdict recheckLocal() {
    const std::uint32_t count = sched_.procs.peek();
    for (std::uint32_t id = rt_.census.nextQueued(0); id < count; id = rt_.census.nextQueued(id + 1)) {
      const P& p = rt_.ps[id];
      if (p.status.load(m_) == PStatus::Idle || p.queue.empty(m_)) continue;
      const Locked locked(m_, sched_.lock);
      resumeSpinning();
      if (!m_.spinning) return kGoOn;
      return conclude(FindOutcome::RecheckLocal);
    }
    return kGoOn;
  }

  // 20. A marker that finds more to mark also wakes nobody while an M spins.
  Verdict recheckGc() {
    if (!rt_.gc.wantsIdleWorker(m_)) return kGoOn;
    sched_.lock.lock(m_);
    resumeSpinning();
    sched_.lock.unlock(m_);
    if (!m_.spinning) return kGoOn;
    // There is no worker, and so another pass, if another M was quicker.
    return conclude(FindOutcome::RecheckGc, {rt_.gc.takeIdleWorker(m_)});
  }

  // 22. Somebody must be there to notice sockets and timers. One sleeping M is enough for both, with the
  // earliest timer as its timeout; whoever swaps lastPoll to 0 is that M. It has no P, so it holds nothing
  // up.
  Verdict blockInPoller() {
    seen_.pollerExists = rt_.poller.exists(m_);
    if (!seen_.pollerExists) return kGoOn;
    noteWaiters();
    const bool timed = pollUntil_ != kForever;
    if (seen_.waiters == 0 && !timed) return kGoOn;
    reach(m_, Point::BeforeBlockingPoll);
    const Time lastPoll = sched_.lastPoll.exchange(m_, 0);
    seen_.pollerBlocked = lastPoll == 0;
    if (seen_.pollerBlocked) return kGoOn;
    sched_.pollUntil.store(m_, pollUntil_);
    report(FindOutcome::BlockInPoller);
    if (timed && now_ == 0) now_ = m_.now();
    const Duration delay = timed ? std::max<Duration>(0, pollUntil_ - now_) : kForever;
    const Duration timeout = pollTimeout(rt_.policy, delay);
    m_.emit(kNoG, ev::PollBlock{inMilliseconds(timeout), timed ? pollUntil_ : 0});
    Harvest harvest = rt_.poller.poll(m_, timeout, PollSite::Blocking);
    sched_.pollUntil.store(m_, kForever, std::memory_order_release);
    sched_.lastPoll.store(m_, std::max<Time>(1, m_.now()));
    return resumeAfterPoll(harvest);
  }

  // This M is awake already, so it runs the first goroutine itself if it can get a P. With none it was woken
  // for a timer, which may be another P's: the next pass finds that by stealing.
  Verdict resumeAfterPoll(Harvest& harvest) {
    sched_.lock.lock(m_);
    P* p = takeIdleP(m_);
    sched_.lock.unlock(m_);
    if (p == nullptr) {
      rt_.poller.injectAll(m_, harvest);
      report(FindOutcome::PolledNoP);
      stopM(m_);
      return kEnd;
    }
    acquireP(m_, *p);
    G* first = rt_.poller.runFirstInjectRest(m_, harvest);
    if (first != nullptr) return conclude(FindOutcome::Polled, {first});
    if (spunToTheEnd_) becomeSpinning(m_, {SpinCause::AfterPoll});
    return conclude(FindOutcome::PolledNothing);
  }

  // 23, 24. Another M is the poller. This one may know of an earlier timer than that one did, and must pass
  // the knowledge on before it sleeps.
  void park() {
    if (pollUntil_ != kForever) seen_.brokePoller = breakPollerFor(m_, pollUntil_);
    report(FindOutcome::Park);
    stopM(m_);
  }

  // A count must fit its field of the event.
  static std::uint64_t capped(std::uint32_t count) { return std::min(count, (1U << 22) - 1); }
  void noteGlobalSize() { seen_.global = capped(sched_.global.size(m_)); }
  void noteWaiters() { seen_.waiters = capped(rt_.poller.waiters(m_)); }

  void report(FindOutcome outcome, const G* g = nullptr) {
    seen_.outcome = outcome;
    seen_.timerPending = pollUntil_ != kForever;
    m_.emit(g != nullptr ? g->id : kNoG, seen_);
  }
  Verdict conclude(FindOutcome outcome, Pick pick = {}) {
    report(outcome, pick.g);
    pick_.g = pick.g;
    pick_.inherit = pick.inherit;
    pick_.wakeAnother = pick.wakeAnother;
    return kEnd;
  }
  Verdict concludeIfFound(FindOutcome outcome, Pick pick) {
    if (pick.g == nullptr) return kGoOn;
    return conclude(outcome, pick);
  }

  M& m_;
  Runtime& rt_;
  Sched& sched_;
  ev::Find seen_;
  Pick pick_;
  Time now_ = 0;               // 0 until a step needs the clock
  Time pollUntil_ = kForever;  // the earliest timer that the pass has seen
  bool spunToTheEnd_ = false;
};

}  // namespace

[[gnu::flatten]] Pick findRunnable(M& m) {
  for (bool fromTop = true;;) {
    SearchPass pass(m, fromTop);
    const Pick pick = pass.run();
    if (pick.g != nullptr) return pick;
    if (!m.rt.policy.restartFromTop && !pass.sawWorldStop()) fromTop = false;
    m.charge(m.rt.costs.step);
  }
}

}  // namespace gmpsim::rt
