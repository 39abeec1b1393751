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
    default:
      return (from == Word::Wait || from == Word::Parked) && to == Word::Nil;
  }
}

std::size_t sideOf(Direction direction) { return direction == Direction::Write ? 1 : 0; }

}  // namespace

void Checker::checkPollBlock() {
  require(state_.poller().blocked == kNoM, Rule::OnePoller, "M{} is blocked in the poller already",
          state_.poller().blocked);
  requireEmptyHanded("blocks in the poller");
  totals_.blockedAt = state_.applied();
}

void Checker::checkPoll(const Event& event) {
  const auto poll = event.as<ev::Poll>();
  const PollerInfo& poller = state_.poller();
  require(poller.exists, Rule::OnePoller, "M{} polls before the poller exists", event.m);
  require(m_->polling == (poll.site == PollSite::Blocking), Rule::OnePoller,
          m_->polling ? "M{} polls while it is blocked in the poller"
                      : "M{} returns from a poll in which it was not blocked",
          event.m);
  if (poll.site != PollSite::Blocking && poll.site != PollSite::StartTheWorld) {
    // Its look at lastpoll came after its latest event.
    require(poller.blocked == kNoM || totals_.blockedAt > mn_->lastEvent, Rule::OnePoller,
            "M{} polls although M{} is blocked in the poller, so that lastpoll is 0", event.m,
            poller.blocked);
  }
  if (poll.site == PollSite::FindRunnable && header_->policy.oneNonblockingPoller) {
    require(totals_.nonblockingPoller == kNoM, Rule::OnePoller, "M{} is in findRunnable's poll already",
            totals_.nonblockingPoller);
    if (poll.events > 0) totals_.nonblockingPoller = event.m;
  }
  requireNothingInHand(0);
  mn_->eventsOwed = poll.events;
  // The present pass of findRunnable has read netpollWaiters already, but sysmon has no other events.
  if (poll.site == PollSite::Sysmon) settleWaiters();
}

void Checker::checkPollEvent(const Event& event) {
  const auto harvested = event.as<ev::PollEvent>();
  if (!require(mn_->eventsOwed > 0, Rule::WordChanges, "M{} applies an event that it has not harvested",
               event.m))
    return;
  if (--mn_->eventsOwed == 0 && totals_.nonblockingPoller == event.m) totals_.nonblockingPoller = kNoM;
  const PdInfo* pd = state_.pd(static_cast<PdId>(harvested.pd));
  if (!require(pd != nullptr, Rule::DescriptorLife, "pollDesc {} has never been opened", harvested.pd))
    return;
  const bool current = harvested.tag == pd->seq;
  require(harvested.accepted || !current, Rule::NoLostEvent,
          "an event for the present user of pollDesc {} is dropped", pd->id);
  require(!harvested.accepted || current || isGo117(), Rule::DescriptorLife,
          "an event tagged {} is applied to pollDesc {}, whose fdseq is {} by now", harvested.tag, pd->id,
          pd->seq);
  mn_->delivering = harvested.accepted ? pd->id : kNoPd;
  mn_->mask = harvested.mask;
}

const PdInfo* Checker::requireOpen(std::uint64_t id, Fd fd) {
  const PdInfo* pd = state_.pd(static_cast<PdId>(id));
  const bool open = pd != nullptr && pd->open && pd->fd == fd;
  return require(open, Rule::DescriptorLife, "pollDesc {} is not open for fd{}", id, fd) ? pd : nullptr;
}

void Checker::checkOpen(const Event& event) {
  const auto open = event.as<ev::PdOpen>();
  require(state_.pdOf(open.fd) == nullptr && toClose_.find(open.fd) == nullptr, Rule::DescriptorLife,
          "fd{} is opened again without having been closed", open.fd);
  const PdInfo* pd = state_.pd(static_cast<PdId>(open.pd));
  require(open.reused == (pd != nullptr), Rule::DescriptorLife,
          open.reused ? "pollDesc {} has not served before" : "pollDesc {} has served before", open.pd);
  if (pd == nullptr) return;
  require(!pd->open, Rule::DescriptorLife, "pollDesc {} is still open for fd{}", pd->id, pd->fd);
  require(open.seq == std::max(pd->seq, 1U), Rule::DescriptorLife, "the fdseq of pollDesc {} is {}, not {}",
          pd->id, pd->seq, open.seq);
}

void Checker::checkEvict(const Event& event) {
  const PdInfo* pd = requireOpen(event.as<ev::PdEvict>().pd, event.as<ev::PdEvict>().fd);
  if (pd == nullptr) return;
  require(!pd->closing, Rule::DescriptorLife, "pollDesc {} is evicted twice", pd->id);
  notesOf(*pd).lastError = here();
}

void Checker::checkFree(const Event& event) {
  constexpr std::uint32_t kTagMask = (1U << 24) - 1;
  const auto free = event.as<ev::PdFree>();
  const PdInfo* pd = requireOpen(free.pd, free.fd);
  if (pd == nullptr) return;
  require(pd->closing, Rule::DescriptorLife, "pollDesc {} is freed without having been evicted", pd->id);
  for (const WordInfo& word : pd->words) {
    require(word.g == kNoG, Rule::DescriptorLife, "pollDesc {} is freed while G{} waits on it", pd->id,
            word.g);
  }
  require(notesOf(*pd).calls == 0, Rule::DescriptorLife, "pollDesc {} is freed during a system call on fd{}",
          pd->id, pd->fd);
  require(free.seq == ((pd->seq + 1) & kTagMask), Rule::DescriptorLife,
          "the fdseq of pollDesc {} goes from {} to {}", pd->id, pd->seq, free.seq);
  const bool timed = state_.timer(TimerKind::ReadDeadline, kNoG, pd->id) != nullptr ||
                     state_.timer(TimerKind::WriteDeadline, kNoG, pd->id) != nullptr;
  require(!timed, Rule::Timers, "pollDesc {} is freed with its timer still in a heap", pd->id);
  notesOf(*pd).lastError = here();
  toClose_.insert(free.fd);
}

void Checker::checkSocketCall(Call call, Fd fd, bool begins) {
  if (fd == kNoFd) return;
  if (call == Call::Close) {
    if (!begins) return;
    require(toClose_.find(fd) != nullptr, Rule::DescriptorLife,
            "fd{} is closed twice, or before it has left epoll", fd);
    return toClose_.erase(fd);
  }
  const FdInfo* open = state_.fd(fd);
  const Slot slot = open != nullptr ? state_.pds().slotOf(open->pd) : kNoSlot;
  if (!require(slot != kNoSlot, Rule::DescriptorLife, "fd{} is used, but is not open", fd)) return;
  std::uint32_t& calls = notesAt(pdNotes_, slot).calls;
  calls = begins ? calls + 1 : calls - 1;
}

void Checker::checkWord(const Event& event) {
  const auto change = event.as<ev::PdWord>();
  const Slot slot = state_.pds().slotOf(static_cast<PdId>(change.pd));
  if (!require(slot != kNoSlot && change.direction != Direction::Both, Rule::WordChanges,
               "pollDesc {} has no such word", change.pd))
    return;
  const PdInfo& pd = state_.pds()[slot];
  const WordInfo& word = pd.word(change.direction);
  if (!require(word.word == change.from, Rule::WordChanges, "the {} word of pollDesc {} is {}, not {}",
               change.direction, pd.id, word.word, change.from) ||
      !require(isWordChange(change.cause, change.from, change.to), Rule::WordChanges,
               "{} never takes a word from {} to {}", change.cause, change.from, change.to)) {
    return;
  }
  if (!require(word.g == kNoG || word.g == event.g, Rule::WordChanges,
               "it is G{} that waits on pollDesc {}, not G{}", word.g, pd.id, event.g))
    return;
  PdNotes& notes = notesAt(pdNotes_, slot);
  if (change.cause >= WordCause::Io) {
    checkUnblock(change, pd);
  } else if (change.cause != WordCause::Open && requireOpen(change.pd, change.fd) != nullptr) {
    checkWaiterStep(change, pd, notes);
  }
  if (change.from == Word::Parked || change.to == Word::Parked) {
    ++totals_.waitersChanged;
    ++mn_->unsettled;
  }
  notes.last[sideOf(change.direction)] = here();
}

void Checker::checkWaiterStep(const ev::PdWord& change, const PdInfo& pd, PdNotes& notes) {
  const bool failing = pd.closing || pd.word(change.direction).expired;
  if (change.cause == WordCause::Commit) {
    const bool parked = g_ != nullptr && std::exchange(mn_->committing, kNoG) == g_->id;
    if (!require(parked, Rule::WordWakesOnce, "G{} is put in a word without having parked", event_->g))
      return;
    // The explorer's traces are checked for this when all is quiet, by which time it has done its harm.
    const bool unchanged = notes.lastError.index < notes.last[sideOf(change.direction)].index;
    require(!(gn_->doomed && failing && unchanged) || header_->source == Source::Explored,
            Rule::NoWaitPastClose,
            pd.closing ? "G{} parks on fd{}, which was closed before it announced itself"
                       : "G{} parks on fd{}, whose deadline expired before it announced itself",
            g_->id, pd.fd);
    return;
  }
  if (!requireUserCode()) return;
  gn_->announced = change.cause == WordCause::Announce ? pd.id : kNoPd;
  if (change.cause != WordCause::Announce) return;
  gn_->doomed = failing;
  const GId earlier = std::exchange(notes.waiter[sideOf(change.direction)], g_->id);
  const Slot slot = earlier == g_->id ? kNoSlot : state_.gs().slotOf(earlier);
  if (slot >= gNotes_.size()) return;
  const GInfo& other = state_.gs()[slot];
  const WaitReason reason = change.direction == Direction::Read ? WaitReason::NetRead : WaitReason::NetWrite;
  require(gNotes_[slot].releasedBy == kNoM || gNotes_[slot].announced != pd.id || other.reason != reason,
          Rule::WordChanges, "G{} waits on fd{} before G{} has come back from its wait", g_->id, pd.fd,
          earlier);
}

void Checker::checkUnblock(const ev::PdWord& change, const PdInfo& pd) {
  if (change.cause == WordCause::Io) {
    require(mn_->delivering == pd.id && wakes(mn_->mask, change.direction), Rule::WordChanges,
            "the {} word of pollDesc {} becomes ready without an event for it", change.direction, pd.id);
  } else if (change.cause == WordCause::Close) {
    require(pd.closing, Rule::WordChanges, "a close unblocks pollDesc {}, which is not closing", pd.id);
  } else {
    require(pd.word(change.direction).expired, Rule::WordChanges,
            "a deadline that has not expired unblocks pollDesc {}", pd.id);
  }
  if (change.from != Word::Parked || gn_ == nullptr) return;
  gn_->releasedBy = event_->m;
  totals_.ioWakeups += change.cause == WordCause::Io ? 1 : 0;
}

// netpollWaiters follows each change of a word a little later. The thread read it during this pass, so it
// is off by at most the changes that had not been settled when the pass began.
void Checker::checkWaiterCount(const ev::Find& find) {
  constexpr std::uint64_t kLargest = (1U << 22) - 1;  // that the event can show, and what -1 looks like
  const bool repeated = find.outcome >= FindOutcome::Polled && find.outcome <= FindOutcome::PolledNoP;
  if (!find.pollerExists || repeated) return;
  const std::uint64_t due = state_.poller().parked + (header_->policy.exactWaiters ? 0 : totals_.ioWakeups);
  const std::uint64_t slack = totals_.waitersChanged - mn_->settledBefore;
  if (due + slack >= kLargest || (find.waiters == kLargest && slack > due)) return;
  require(find.waiters <= due + slack && find.waiters + slack >= due, Rule::WaiterCount,
          "M{} reads netpollWaiters as {}, but it should be {}", event_->m, find.waiters, due);
}

void Checker::settleWaiters() {
  totals_.waitersSettled += std::exchange(mn_->unsettled, 0);
  mn_->settledBefore = totals_.waitersSettled;
}

}  // namespace gmpsim
