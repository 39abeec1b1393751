// The checks on polling, on the life of a pollDesc, and on its two words.
#include <algorithm>

#include "analysis/validate/checker.hpp"

namespace gmpsim {
namespace {

bool isWordChange(WordCause cause, Word from, Word to) {
  switch (cause) {
    case WordCause::Open:
    case WordCause::Reset:
    case WordCause::Consume:
      return from == Word::Ready && to == Word::Nil;
    case WordCause::Announce:
      return from == Word::Nil && to == Word::Wait;
    case WordCause::Commit:
      return from == Word::Wait && to == Word::Parked;
    case WordCause::Resume:
      return (from == Word::Ready || from == Word::Wait) && to == Word::Nil;
    case WordCause::Io:
      return from != Word::Ready && to == Word::Ready;
    case WordCause::Deadline:
    case WordCause::Close:
      return (from == Word::Wait || from == Word::Parked) && to == Word::Nil;
  }
  return false;
}

}  // namespace

void Checker::checkPollBlock() {
  require(state_.poller().blocked == kNoM, Violation::SecondBlockingPoller, state_.poller().blocked);
  requireEmptyHanded(StopKind::BlockInPoller);
  totals_.blockedAt = state_.applied();
}

void Checker::checkPoll(const Event& event) {
  const auto poll = event.as<ev::Poll>();
  const PollerInfo& poller = state_.poller();
  require(poller.exists, Violation::PollBeforeInit, event.m);
  const bool blocking = poll.site == PollSite::Blocking;
  require(blocking || !m_->polling, Violation::PollWhileBlocked, event.m);
  require(!blocking || m_->polling, Violation::PollReturnWithoutBlock, event.m);
  if (!blocking && poll.site != PollSite::StartTheWorld) {
    // Its look at lastpoll came after its latest event.
    require(poller.blocked == kNoM || totals_.blockedAt > mNotes_->lastEvent,
            Violation::PollBesideBlockedPoller, event.m, poller.blocked);
  }
  if (poll.site == PollSite::FindRunnable && header_->policy.oneNonblockingPoller) {
    require(totals_.nonblockingPoller == kNoM, Violation::SecondNonblockingPoller, totals_.nonblockingPoller);
    if (poll.events > 0) totals_.nonblockingPoller = event.m;
  }
  require(header_->policy.poller != PollerKind::Poll || poll.events == 0 || poller.scanning == event.m,
          Violation::EventsWithoutScan, event.m);
  requireNothingInHand(0);
  mNotes_->eventsOwed = poll.events;
  // The present pass of findRunnable has read netpollWaiters already, but sysmon has no other events.
  if (poll.site == PollSite::Sysmon) settleWaiters();
}

void Checker::checkPollEvent(const Event& event) {
  const auto harvested = event.as<ev::PollEvent>();
  if (mNotes_->eventsOwed == 0) return fail(Violation::EventNotHarvested, event.m);
  --mNotes_->eventsOwed;
  if (mNotes_->eventsOwed == 0 && totals_.nonblockingPoller == event.m) totals_.nonblockingPoller = kNoM;
  const PdInfo* pd = state_.pd(static_cast<PdId>(harvested.pd));
  if (pd == nullptr) return fail(Violation::PdNeverOpened, harvested.pd);
  const bool current = harvested.tag == pd->seq;
  require(harvested.accepted || !current, Violation::CurrentEventDropped, pd->id);
  require(!harvested.accepted || current || isGo117(), Violation::StaleEventApplied, harvested.tag, pd->id,
          pd->seq);
  mNotes_->delivering = harvested.accepted ? pd->id : kNoPd;
  mNotes_->mask = harvested.mask;
  if (header_->policy.poller != PollerKind::Epoll) checkOtherPollersEvent(harvested, *pd);
}

const PdInfo* Checker::requireOpen(std::uint64_t id, Fd fd) {
  const PdInfo* pd = state_.pd(static_cast<PdId>(id));
  const bool open = pd != nullptr && pd->open && pd->fd == fd;
  require(open, Violation::PdNotOpen, id, fd);
  return open ? pd : nullptr;
}

void Checker::checkOpen(const Event& event) {
  const auto open = event.as<ev::PdOpen>();
  require(state_.pdOf(open.fd) == nullptr && toClose_.find(open.fd) == nullptr, Violation::FdOpenedTwice,
          open.fd);
  const PdInfo* pd = state_.pd(static_cast<PdId>(open.pd));
  require(!open.reused || pd != nullptr, Violation::PdWronglyReused, open.pd);
  require(open.reused || pd == nullptr, Violation::PdWronglyNew, open.pd);
  if (pd == nullptr) return;
  require(!pd->open, Violation::PdStillOpen, pd->id, pd->fd);
  require(open.seq == std::max(pd->seq, 1U), Violation::WrongFdseq, pd->id, pd->seq, open.seq);
}

void Checker::checkEvict(const Event& event) {
  const PdInfo* pd = requireOpen(event.as<ev::PdEvict>().pd, event.as<ev::PdEvict>().fd);
  if (pd == nullptr) return;
  require(!pd->closing, Violation::PdEvictedTwice, pd->id);
  notesOf(*pd).lastError = here();
}

void Checker::checkFree(const Event& event) {
  constexpr std::uint32_t kTagMask = (1U << 24) - 1;
  const auto free = event.as<ev::PdFree>();
  const PdInfo* pd = requireOpen(free.pd, free.fd);
  if (pd == nullptr) return;
  require(pd->closing, Violation::FreeBeforeEvict, pd->id);
  for (const WordInfo& word : pd->words) {
    require(word.g == kNoG, Violation::FreeWithWaiter, pd->id, word.g);
  }
  require(notesOf(*pd).calls == 0, Violation::FreeDuringCall, pd->id, pd->fd);
  for (const Direction direction : {Direction::Read, Direction::Write}) {
    if (const OperationInfo* operation = state_.operation(pd->fd, direction))
      fail(Violation::FreeDuringOperation, pd->fd, operation->g);
  }
  require(free.seq == ((pd->seq + 1) & kTagMask), Violation::FdseqJumps, pd->id, pd->seq, free.seq);
  const bool timed = state_.timer(TimerKind::ReadDeadline, kNoG, pd->id) != nullptr ||
                     state_.timer(TimerKind::WriteDeadline, kNoG, pd->id) != nullptr;
  require(!timed, Violation::FreeWithTimer, pd->id);
  notesOf(*pd).lastError = here();
  toClose_.insert(free.fd);
}

void Checker::checkSocketCall(Call call, Fd fd, bool begins) {
  if (fd == kNoFd) return;
  if (call == Call::Close) {
    if (!begins) return;
    require(toClose_.find(fd) != nullptr, Violation::WrongClose, fd);
    toClose_.erase(fd);
    return;
  }
  const FdInfo* open = state_.fd(fd);
  const Slot slot = open != nullptr ? state_.pds().slotOf(open->pd) : kNoSlot;
  if (slot == kNoSlot) return fail(Violation::FdNotOpen, fd);
  std::uint32_t& calls = notesAt(notesByPd_, slot).calls;
  calls = begins ? calls + 1 : calls - 1;
}

void Checker::checkWord(const Event& event) {
  const auto change = event.as<ev::PdWord>();
  const Slot slot = state_.pds().slotOf(static_cast<PdId>(change.pd));
  if (slot == kNoSlot || change.direction == Direction::Both) return fail(Violation::NoSuchWord, change.pd);
  const PdInfo& pd = state_.pds()[slot];
  const WordInfo& word = pd.word(change.direction);
  if (word.word != change.from)
    return fail(Violation::WrongWordState, change.direction, pd.id, word.word, change.from);
  if (!isWordChange(change.cause, change.from, change.to))
    return fail(Violation::ImpossibleWordChange, change.cause, change.from, change.to);
  if (word.g != kNoG && word.g != event.g) return fail(Violation::OtherWaiter, word.g, pd.id, event.g);
  PdNotes& notes = notesAt(notesByPd_, slot);
  if (change.cause >= WordCause::Io) {
    checkUnblock(change, pd);
  } else if (change.cause != WordCause::Open) {
    const PdInfo* open = requireOpen(change.pd, change.fd);
    if (open != nullptr) checkWaiterStep(change, pd, notes);
  }
  if (change.from == Word::Parked || change.to == Word::Parked) {
    ++totals_.waitersChanged;
    ++mNotes_->unsettled;
  }
  notes.last[sideOf(change.direction)] = here();
}

void Checker::checkWaiterStep(const ev::PdWord& change, const PdInfo& pd, PdNotes& notes) {
  const bool failing = pd.closing || pd.word(change.direction).expired;
  if (change.cause == WordCause::Commit) {
    const bool parked = g_ != nullptr && mNotes_->committing == g_->id;
    mNotes_->committing = kNoG;
    if (!parked) return fail(Violation::CommitWithoutPark, event_->g);
    // The explorer's traces are checked for this when all is quiet, by which time it has done its harm.
    const bool unchanged = notes.lastError.index < notes.last[sideOf(change.direction)].index;
    if (!gNotes_->doomed || !failing || !unchanged || header_->source == Source::Explored) return;
    if (pd.closing) return fail(Violation::ParkAfterClose, g_->id, pd.fd);
    return fail(Violation::ParkAfterDeadline, g_->id, pd.fd);
  }
  const bool runsUserCode = requireUserCode();
  if (!runsUserCode) return;
  gNotes_->announced = change.cause == WordCause::Announce ? pd.id : kNoPd;
  if (change.cause != WordCause::Announce) return;
  gNotes_->doomed = failing && !awaitsCancellation(pd, change.direction);
  require(!reportsCompletions(header_->policy.poller) || state_.operation(pd.fd, change.direction) != nullptr,
          Violation::WaitsWithoutOperation, g_->id, pd.fd);
  const GId earlier = std::exchange(notes.waiter[sideOf(change.direction)], g_->id);
  const Slot slot = earlier == g_->id ? kNoSlot : state_.gs().slotOf(earlier);
  if (slot >= notesByG_.size()) return;
  const GInfo& other = state_.gs()[slot];
  const WaitReason reason = change.direction == Direction::Read ? WaitReason::NetRead : WaitReason::NetWrite;
  require(notesByG_[slot].releasedBy == kNoM || notesByG_[slot].announced != pd.id || other.reason != reason,
          Violation::SecondWaiter, g_->id, pd.fd, earlier);
}

void Checker::checkUnblock(const ev::PdWord& change, const PdInfo& pd) {
  if (change.cause == WordCause::Io) {
    require(mNotes_->delivering == pd.id && wakes(mNotes_->mask, change.direction),
            Violation::ReadyWithoutEvent, change.direction, pd.id);
  } else if (change.cause == WordCause::Close) {
    require(pd.closing, Violation::UnblockWithoutClose, pd.id);
  } else {
    require(pd.word(change.direction).expired, Violation::UnblockWithoutDeadline, pd.id);
  }
  if (change.from != Word::Parked || gNotes_ == nullptr) return;
  gNotes_->releasedBy = event_->m;
  totals_.ioWakeups += change.cause == WordCause::Io ? 1 : 0;
}

// netpollWaiters follows each change of a word a little later. The thread read it during this pass, so it
// is off by at most the changes that had not been settled when the pass began.
void Checker::checkWaiterCount(const ev::Find& find) {
  constexpr std::uint64_t kLargest = (1U << 22) - 1;  // that the event can show, and what -1 looks like
  const bool repeated = find.outcome >= FindOutcome::Polled && find.outcome <= FindOutcome::PolledNoP;
  if (!find.pollerExists || repeated) return;
  const std::uint64_t due = state_.poller().parked + (header_->policy.exactWaiters ? 0 : totals_.ioWakeups);
  const std::uint64_t slack = totals_.waitersChanged - mNotes_->settledBefore;
  if (due + slack >= kLargest || (find.waiters == kLargest && slack > due)) return;
  require(find.waiters <= due + slack && find.waiters + slack >= due, Violation::WrongWaiterCount, event_->m,
          find.waiters, due);
}

void Checker::settleWaiters() {
  totals_.waitersSettled += mNotes_->unsettled;
  mNotes_->unsettled = 0;
  mNotes_->settledBefore = totals_.waitersSettled;
}

}  // namespace gmpsim
