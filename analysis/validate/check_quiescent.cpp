// The rules that may be false while an operation is half done, checked where the explorer says that every
// thread is blocked or in user work. These find lost wake-ups before sysmon or a timer hides them.
#include <algorithm>

#include "analysis/validate/checker.hpp"

namespace gmpsim {

void Checker::checkQuiescent() {
  for (const MInfo& m : state_.ms()) {
    if (m.inHands == 0 || m.status == MStatus::Starting) continue;
    involved_.everyThread = true;
    fail(Rule::RunnableIsQueued, "all is quiet, but M{} has left a runnable goroutine in no queue", m.id);
  }
  checkParkedOnSockets();
  if (state_.world().running() && !state_.idlePs().empty() && !somebodyIsScheduling()) {
    checkQueuedWork();
    checkTimerWatched();
  }
  levels_.clear();
}

// A thread that naps in a steal, or that the scenario holds at a step, will still pass through the scheduler.
bool Checker::somebodyIsScheduling() const {
  return std::any_of(state_.ms().begin(), state_.ms().end(), [&](const MInfo& m) {
    if (m.sysmon) return m.id < mNotes_.size() && mNotes_[m.id].eventsOwed > 0;
    return m.status == MStatus::Starting || (m.status == MStatus::Active && m.g == kNoG && !m.polling);
  });
}

void Checker::checkQueuedWork() {
  if (state_.count(GStatus::Runnable) == 0) return;
  // Go knows of three gaps that last until a busy P comes by: a dedicated worker's dump and goyield wake
  // nobody, and handoffp may idle a P just as the last spinner has found none.
  const bool allIdle = state_.idlePs().size == state_.procs();
  PId idle = kNoP;
  for (const PId id : state_.idlePIds()) {
    if (idle == kNoP && (allIdle || !pNotes_[id].handedOff)) idle = id;
  }
  GId stranded = kNoG;
  state_.gs().forEach([&](const GInfo& g) {
    const bool wakesNobody =
        g.movedBy == MoveCause::Dump || (g.movedBy == MoveCause::Yield && g.queue == Queue::Ring);
    if (stranded == kNoG && g.queue != Queue::None && (allIdle || !wakesNobody)) stranded = g.id;
  });
  if (idle == kNoP || stranded == kNoG) return;
  const Policy& policy = header_->policy;
  if (!allIdle && (!policy.wakeAfterYield || !policy.recheckGlobal || isGo117())) return;
  involved_ = {stranded, kNoPd, true};
  fail(Rule::NoLostWakeup, "G{} is queued in {} and P{} is idle, but no thread is spinning or on its way",
       stranded, state_.g(stranded)->queue, idle);
}

void Checker::checkParkedOnSockets() {
  if (state_.poller().parked == 0) return;
  state_.pds().forEach([&](const PdInfo& pd) {
    for (const WordInfo& word : pd.words) {
      if (word.word != Word::Parked || !(pd.closing || word.expired)) continue;
      involved_ = {word.g, pd.id};
      fail(Rule::NoWaitPastClose,
           pd.closing ? "G{} stays parked on fd{}, which is closing"
                      : "G{} stays parked on fd{}, whose deadline has expired",
           word.g, pd.fd);
    }
  });
  if (std::any_of(mNotes_.begin(), mNotes_.end(), [](const MNotes& m) { return m.eventsOwed > 0; })) return;
  for (const ev::FdLevel& level : levels_) {
    const PdInfo* pd = state_.pdOf(level.fd);
    if (pd == nullptr || state_.fd(level.fd)->listed) continue;
    for (const Direction direction : {Direction::Read, Direction::Write}) {
      const WordInfo& word = pd->word(direction);
      if (word.word != Word::Parked || !wakes(level.mask, direction)) continue;
      involved_ = {word.g, pd->id};
      fail(Rule::NoLostEvent,
           "G{} is parked on fd{}, which is ready to {}, but no event for it is on its way", word.g, pd->fd,
           direction);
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
  fail(Rule::TimerIsWatched,
       poller.blocked == kNoM
           ? "every P is idle and a timer of P{} is due at {} ns, but no thread is in the poller"
           : "every P is idle and a timer of P{} is due at {} ns, but M{} will sleep past it in the poller",
       first.owner, first.when, poller.blocked);
}

}  // namespace gmpsim
