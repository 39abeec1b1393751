// The part of the fold that follows the poller, pollDescs, the kernel's ready list and timers.
#include <algorithm>
#include <tuple>

#include "analysis/state/state.hpp"

namespace gmpsim {
namespace {

bool belongsToPd(TimerKind kind) {
  return kind == TimerKind::ReadDeadline || kind == TimerKind::WriteDeadline;
}

std::uint64_t timerKey(TimerKind kind, GId g, PdId pd) {
  return std::uint64_t{belongsToPd(kind) ? pd : g} << 4 | static_cast<std::uint64_t>(kind);
}

}  // namespace

const PdInfo* State::pdOf(Fd id) const {
  const FdInfo* found = fds_.find(id);
  return found == nullptr ? nullptr : pds_.find(found->pd);
}

const TimerInfo* State::timer(TimerKind kind, GId g, PdId pd) const {
  return timers_.find(timerKey(kind, g, pd));
}

std::vector<TimerInfo> State::timersOf(PId owner, std::size_t most) const {
  std::vector<TimerInfo> result;
  timers_.forEach([&](const TimerInfo& timer) {
    if (timer.owner == owner) result.push_back(timer);
  });
  const auto kept = result.begin() + static_cast<std::ptrdiff_t>(std::min(most, result.size()));
  std::partial_sort(result.begin(), kept, result.end(), [](const TimerInfo& a, const TimerInfo& b) {
    return std::tie(a.when, a.armedEvent) < std::tie(b.when, b.armedEvent);
  });
  result.erase(kept, result.end());
  return result;
}

void State::blockInPoller(const Event& event) {
  PollerInfo& poller = scalars_.poller;
  poller.blocked = event.m;
  poller.since = event.t;
  poller.until = event.as<ev::PollBlock>().until;
  poller.timeoutMs = event.as<ev::PollBlock>().timeoutMs;
  if (MInfo* m = touchM(event.m)) m->polling = true;
}

void State::returnFromPoll(const Event& event) {
  const auto poll = event.as<ev::Poll>();
  PollerInfo& poller = scalars_.poller;
  if (poller.scanning == event.m) poller.scanning = kNoM;
  if (poll.site != PollSite::Blocking) return;
  // A call that does not wait leaves the break for the next one that does.
  if (poll.sawBreak && poller.timeoutMs != 0) poller.breakPending = poller.setWantedBack = false;
  poller.blocked = kNoM;
  if (MInfo* m = touchM(event.m)) m->polling = false;
}

void State::openPd(const Event& event) {
  const auto open = event.as<ev::PdOpen>();
  const auto id = static_cast<PdId>(open.pd);
  const Slot slot = pds_.insert(id);
  PdInfo& pd = pds_[slot];
  if (pd.uses > 0 && !pd.open) scalars_.pollCache.remove(pds_, slot);
  for (WordInfo& word : pd.words) {  // the words themselves are reset by events of their own
    word.expired = false;
    word.armed = false;
    word.deadline = 0;
  }
  pd = {.id = id,
        .fd = open.fd,
        .seq = static_cast<std::uint32_t>(open.seq),
        .uses = pd.uses == UINT32_MAX ? pd.uses : pd.uses + 1,
        .role = open.role,
        .open = true,
        .words = pd.words,
        .since = event.t};
  FdInfo& fd = fds_.obtain(open.fd);
  fd.id = open.fd;
  fd.pd = id;
}

void State::freePd(const Event& event) {
  const auto free = event.as<ev::PdFree>();
  const Slot slot = pds_.slotOf(static_cast<PdId>(free.pd));
  if (slot == kNoSlot || !pds_[slot].open) return;
  PdInfo& pd = pds_[slot];
  pd.open = false;
  pd.seq = static_cast<std::uint32_t>(free.seq);
  pd.since = event.t;
  scalars_.pollCache.pushFront(pds_, slot);
  FdInfo* fd = fds_.find(pd.fd);
  if (fd == nullptr) return;
  fd->pd = kNoPd;
  if (!fd->listed) fds_.erase(pd.fd);
}

void State::setWord(PdInfo& pd, WordInfo& word, Word value, const Event& event) {
  if (word.word == Word::Parked) {
    --scalars_.poller.parked;
    if (GInfo* held = gs_.find(word.g)) held->pd = kNoPd;
    release(word.g, event.m);
  }
  word.word = value;
  word.g = value == Word::Wait || value == Word::Parked ? event.g : kNoG;
  word.sinceEvent = applied();
  if (value == Word::Parked) {
    ++scalars_.poller.parked;
    if (GInfo* held = gs_.find(event.g)) held->pd = pd.id;
  }
}

void State::changeWord(const Event& event) {
  const auto change = event.as<ev::PdWord>();
  PdInfo* pd = pds_.find(static_cast<PdId>(change.pd));
  if (pd == nullptr) return;
  if (change.direction != Direction::Write) setWord(*pd, pd->word(Direction::Read), change.to, event);
  if (change.direction != Direction::Read) setWord(*pd, pd->word(Direction::Write), change.to, event);
}

void State::changeDeadline(const Event& event) {
  const auto change = event.as<ev::PdDeadline>();
  PdInfo* pd = pds_.find(static_cast<PdId>(change.pd));
  if (pd == nullptr) return;
  const auto set = [&change](WordInfo& word) {
    word.expired = change.op == DeadlineOp::Expired;
    word.deadline = change.op == DeadlineOp::Set ? change.when : 0;
  };
  if (change.direction != Direction::Write) set(pd->word(Direction::Read));
  if (change.direction != Direction::Read) set(pd->word(Direction::Write));
}

void State::changeReadyList(const Event& event) {
  const auto change = event.as<ev::ReadyList>();
  const bool joins = change.op == ReadyListOp::Queued;
  const Slot slot = joins ? fds_.insert(change.fd) : fds_.slotOf(change.fd);
  if (slot == kNoSlot || fds_[slot].listed == joins) return;
  FdInfo& fd = fds_[slot];
  fd.id = change.fd;
  fd.listed = joins;
  if (joins) {
    fd.listedSince = event.t;
    scalars_.readyList.pushBack(fds_, slot);
    return;
  }
  scalars_.readyList.remove(fds_, slot);
  if (fd.pd == kNoPd) fds_.erase(change.fd);
}

void State::changeTimer(const Event& event) {
  const auto change = event.as<ev::Timer>();
  const auto pd = static_cast<PdId>(change.pd);
  const std::uint64_t key = timerKey(change.timer, event.g, pd);
  if (const TimerInfo* pending = timers_.find(key)) {
    if (PInfo* owner = touchP(pending->owner)) --owner->timers;
  }
  if (change.op == TimerOp::Fired && change.timer == TimerKind::Sleep) release(event.g, event.m);
  if (change.op == TimerOp::Stopped || change.op == TimerOp::Fired) return timers_.erase(key);
  if (PInfo* owner = touchP(change.owner)) ++owner->timers;
  const bool ofPd = belongsToPd(change.timer);
  timers_.obtain(key) = {change.timer,      change.owner, ofPd ? kNoG : event.g,
                         ofPd ? pd : kNoPd, change.when,  applied()};
}

}  // namespace gmpsim
