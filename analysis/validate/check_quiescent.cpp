// The rules that may be false while an operation is half done, checked where the explorer says that every
// thread is blocked or in user work. These find lost wake-ups before sysmon or a timer hides them.
#include <algorithm>

#include "analysis/validate/checker.hpp"

namespace gmpsim {

void Checker::checkQuiescent() {
  for (const MInfo& m : state_.ms()) {
    if (m.inHands == 0 || m.status == MStatus::Starting) continue;
    if (m.id < notesByM_.size() && notesByM_[m.id].heldInjecting) continue;
    involved_.everyThread = true;
    fail(Violation::UnqueuedWhenQuiet, m.id);
  }
  checkParkedOnSockets();
  checkOtherPollersWhenQuiet();
  if (state_.count(GStatus::Runnable) == 0) totals_.dumpUnnoticed = false;
  if (state_.world().running() && !state_.idlePs().empty() && !somebodyIsScheduling()) {
    checkQueuedWork();
    checkTimerWatched();
  }
  levels_.clear();
}

// A thread that naps in a steal, or that the scenario holds at a step, will still pass through the scheduler.
bool Checker::somebodyIsScheduling() const {
  return std::any_of(state_.ms().begin(), state_.ms().end(), [&](const MInfo& m) {
    if (m.sysmon) return m.id < notesByM_.size() && notesByM_[m.id].eventsOwed > 0;
    return m.status == MStatus::Starting || (m.status == MStatus::Active && m.g == kNoG && !m.polling);
  });
}

// A poll has harvested events that are not applied yet, so a parked goroutine may be about to be woken.
bool Checker::somebodyOwesEvents() const {
  return std::any_of(notesByM_.begin(), notesByM_.end(), [](const MNotes& m) { return m.eventsOwed > 0; });
}

// In two ways Go itself leaves work beside an idle P, until a busy P comes by:
// - A dedicated GC worker moves its P's queue to the global one without a wakep. Those goroutines may go
//   on to another P's ring, or take a turn from one that is there, so any may be the one that is left.
// - handoffp reads nmspinning before it takes the lock, and never reads needspinning. So it idles a P
//   although the last spinner, which has found work since, wanted one for its successor.
// The yield of a mutex hand-off has no wakep either, but leaves no gap. Readying the waiter has just made
// one, and if the waiter has been stolen meanwhile, the P takes the yielder back at once.
void Checker::checkQueuedWork() {
  if (state_.count(GStatus::Runnable) == 0) return;
  const bool allIdle = state_.idlePs().size == state_.procs();
  const std::vector<PId> idlePs = state_.idlePIds();
  const auto idle =
      std::find_if(idlePs.begin(), idlePs.end(), [&](PId id) { return allIdle || !notesByP_[id].handedOff; });
  GId stranded = kNoG;
  state_.gs().forEach([&](const GInfo& g) {
    if (stranded == kNoG && g.queue != Queue::None) stranded = g.id;
  });
  if (idle == idlePs.end() || stranded == kNoG) return;
  const Policy& policy = header_->policy;
  if (!allIdle && (totals_.dumpUnnoticed || !policy.wakeAfterYield || !policy.recheckGlobal || isGo117()))
    return;
  involved_ = {stranded, kNoPd, true};
  fail(Violation::WorkBesideIdleP, stranded, state_.g(stranded)->queue, *idle);
}

void Checker::checkParkedOnSockets() {
  if (state_.poller().parked == 0) return;
  state_.pds().forEach([&](const PdInfo& pd) {
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      const WordInfo& word = pd.word(direction);
      if (word.word != Word::Parked || !(pd.closing || word.expired)) continue;
      if (awaitsCancellation(pd, direction)) continue;
      involved_ = {word.g, pd.id};
      if (pd.closing) {
        fail(Violation::StaysParkedPastClose, word.g, pd.fd);
      } else {
        fail(Violation::StaysParkedPastDeadline, word.g, pd.fd);
      }
    }
  });
  if (somebodyOwesEvents()) return;
  for (const ev::FdLevel& level : levels_) {
    const PdInfo* pd = state_.pdOf(level.fd);
    if (pd == nullptr || state_.fd(level.fd)->listed) continue;
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      const WordInfo& word = pd->word(direction);
      if (word.word != Word::Parked || !wakes(level.mask, direction) || pollerWillFind(*pd, direction))
        continue;
      involved_ = {word.g, pd->id};
      fail(Violation::ReadinessLost, word.g, pd->fd, direction);
    }
  }
}

void Checker::checkTimerWatched() {
  const PollerInfo& poller = state_.poller();
  if (state_.timers().empty() || state_.idlePs().size != state_.procs()) return;
  TimerInfo first{.when = INT64_MAX};
  state_.timers().forEach([&](const TimerInfo& timer) {
    if (timer.when <= first.when) first = timer;
  });
  if (poller.blocked != kNoM && (poller.breakPending || (poller.until != 0 && poller.until <= first.when)))
    return;
  involved_ = {first.g, first.pd, true};
  if (poller.blocked == kNoM) return fail(Violation::TimerWithoutPoller, first.owner, first.when);
  fail(Violation::PollerSleepsPastTimer, first.owner, first.when, poller.blocked);
}

}  // namespace gmpsim
