#include "analysis/requests/poll_watch.hpp"

#include <algorithm>

#include "analysis/state/beside.hpp"

namespace gmpsim {
namespace {

// sysmon polls when nobody has for this long, and sleeps for at most as long again between its rounds.
constexpr Duration kSysmonPeriod = 10 * kMillisecond;
// In this time sysmon has also preempted whatever was running, so a trace is never silent for longer while
// the process is getting a CPU and has work.
constexpr Duration kLongestSilence = 3 * kSysmonPeriod;
// Go writes the wake-ups of one poll in one loop.
constexpr Duration kLongestGapInPoll = 100 * kMicrosecond;

// epoll_wait takes a few hundred nanoseconds for each of up to 128 sockets.
constexpr Duration kLongestPoll = 50 * kMicrosecond;

}  // namespace

PollWatch::Thread& PollWatch::thread(MId m) { return notesAt(threads_, m == kNoM ? 0 : m + 1U); }

void PollWatch::observe(const Event& event) {
  if (event.t - lastEvent_ > kLongestSilence) frozenSince_ = std::min(frozenSince_, lastEvent_);
  lastEvent_ = event.t;
  switch (event.kind()) {
    case Kind::Procs:
      procs_ = static_cast<std::uint32_t>(event.as<ev::Procs>().count);
      return;
    case Kind::PState:
      return changeP(event);
    case Kind::GRun:
      return setThread(thread(event.m), true, true);
    case Kind::GExisting:
      if (const GStatus status = event.as<ev::GExisting>().status;
          status == GStatus::Running || status == GStatus::Syscall)
        setThread(thread(event.m), event.p != kNoP, true);
      return;
    case Kind::GYield:
    case Kind::GPark:
    case Kind::GExit:
      return setThread(thread(event.m), event.p != kNoP, false);
    case Kind::GCreate:
      return noteNewWork(event.t);
    case Kind::GReady:
      if (event.as<ev::GReady>().by != kNoG) noteNewWork(event.t);
      return;
    case Kind::Stw:
      stopping_ = event.as<ev::Stw>().phase != StwPhase::Restarted;
      workSince_ = kForever;
      if (stopping_) {
        frozenSince_ = std::min(frozenSince_, event.t);
      } else {
        noteCertain(event.t);  // restarting the world polls
      }
      return;
    default:
      return;
  }
}

void PollWatch::setThread(Thread& thread, bool hasP, bool hasG) {
  held_ += std::uint32_t{hasP} - std::uint32_t{thread.hasP};
  searching_ += std::uint32_t{hasP && !hasG} - std::uint32_t{thread.hasP && !thread.hasG};
  thread.hasP = hasP;
  thread.hasG = hasG;
  thread.poll = 0;
  thread.leftPoller = false;
  thread.justTookP = false;
  thread.everHadP |= hasP;
}

void PollWatch::changeP(const Event& event) {
  const auto change = event.as<ev::PState>();
  if (change.to == PStatus::Running) {
    acquireP(event);
  } else if (change.from == PStatus::Running) {
    releaseP(event, change.cause == PCause::Retake);
  }
}

void PollWatch::acquireP(const Event& event) {
  Thread& own = thread(event.m);
  notesAt(holders_, event.p) = event.m;
  const bool wasPoller = event.m == poller_;
  if (!wasPoller && !own.hasG && workSince_ != kForever) noteWakeUp(event.t - workSince_);
  workSince_ = kForever;
  setThread(own, true, own.hasG);
  own.justTookP = true;
  if (!own.hasG) likelyAt_ = event.t;  // it is about to look for work, and soon comes to the poller
  // A poller that wakes while no P is idle leaves no event, so this may be a later wake-up of that thread.
  const bool surelyStayed = allHeldAt_ <= certainAt_;
  if (held_ >= procs_) allHeldAt_ = event.t;
  if (!wasPoller) return;
  poller_ = kNoM;
  own.leftPoller = surelyStayed;
  if (surelyStayed) noteCertain(event.t);
}

void PollWatch::releaseP(const Event& event, bool retaken) {
  // The event of a P that is taken from a system call names the thread that takes it.
  Thread& holder = thread(retaken ? notesAt(holders_, event.p) : event.m);
  const bool ranOutOfWork = !retaken && !holder.hasG && !stopping_;
  setThread(holder, false, holder.hasG);
  if (!ranOutOfWork) return;
  workSince_ = kForever;
  if (poller_ == kNoM) {
    poller_ = event.m;
    beforePoller_ = {event.t, certainAt_, likelyAt_};
  }
  noteCertain(event.t);
}

// Once the ring is full, its median is taken only once a round.
void PollWatch::noteWakeUp(Duration length) {
  wakeUps_[wakeUpsSeen_ % wakeUps_.size()] = length;
  ++wakeUpsSeen_;
  if (wakeUpsSeen_ < wakeUps_.size() || wakeUpsSeen_ % wakeUps_.size() == 0) typicalWakeUp_ = typicalWakeUp();
}

// Go wakes a thread for it if a P is idle and no thread is searching.
void PollWatch::noteNewWork(Time now) {
  if (held_ < procs_ && searching_ == 0 && !stopping_) workSince_ = std::min(workSince_, now);
}

void PollWatch::noteCertain(Time now) {
  certainAt_ = now;
  likelyAt_ = now;
  sysmonPolledLast_ = false;
  frozenSince_ = kForever;
}

Duration PollWatch::typicalWakeUp() const {
  auto recent = wakeUps_;
  const auto count = static_cast<std::ptrdiff_t>(std::min(wakeUpsSeen_, recent.size()));
  std::nth_element(recent.begin(), recent.begin() + count / 2, recent.begin() + count);
  return recent[static_cast<std::size_t>(count / 2)];
}

PollWatch::Poll PollWatch::beginPoll(const Event& ready, const Thread& thread) {
  Poll poll{.at = ready.t,
            .blindSince = certainAt_,
            .likelySince = likelyAt_,
            .withP = ready.p != kNoP && !thread.hasG};
  const bool isSysmon = !thread.everHadP;
  // Nobody else polls while a thread is blocked in the poller. If another seems to, two gave up their Ps at
  // once and this was the one that blocked; or the poller woke when no P was idle, which leaves no event; or
  // this is a deadline's timer.
  const bool wasBlocked = thread.leftPoller || ready.m == poller_;
  const bool mayHaveBeenBlocked = poller_ != kNoM && !isSysmon && (thread.justTookP || !thread.hasP);
  if (!wasBlocked && thread.hasP && !thread.justTookP && poller_ != kNoM &&
      ready.t - beforePoller_.until <= kLongestPoll) {
    // This poll was under way as that thread ran out of work, which therefore made none before it blocked.
    poll.blindSince = beforePoller_.certainAt;
    poll.likelySince = beforePoller_.likelyAt;
  } else if (wasBlocked || mayHaveBeenBlocked) {
    if (wasBlocked) poll.blindSince = ready.t;
    poll.likelySince = ready.t;
    poll.wakeUp = typicalWakeUp_;
    poller_ = kNoM;
  } else if (poller_ != kNoM) {
    poll.likelySince = allHeldAt_ > certainAt_ ? std::max(likelyAt_, allHeldAt_) : ready.t;
    if (allHeldAt_ > certainAt_) poller_ = kNoM;
  }
  // sysmon's polls that find nothing leave no event. It polls once in each period, but its first comes up to
  // two after the blocking poller has left.
  const Duration withoutSysmon = sysmonPolledLast_ ? kSysmonPeriod * 19 / 10 : kSysmonPeriod * 5 / 2;
  if (ready.t - poll.blindSince > withoutSysmon)
    poll.likelySince = std::max(poll.likelySince, std::min(ready.t - kSysmonPeriod, frozenSince_));
  noteCertain(ready.t);
  sysmonPolledLast_ = isSysmon;
  return poll;
}

void PollWatch::notePolled(const Event& ready, Time parkedAt) {
  Thread& own = thread(ready.m);
  const bool samePoll =
      own.poll != 0 && ready.t - own.lastWake <= kLongestGapInPoll && polls_.find(own.poll) != nullptr;
  if (!samePoll) {
    ++lastPoll_;
    own.poll = lastPoll_;
    const Poll begun = beginPoll(ready, own);
    polls_[own.poll] = begun;
  }
  own.lastWake = ready.t;
  Poll& poll = polls_[own.poll];
  woken_[ready.g] = {own.poll, poll.found, parkedAt};
  ++poll.found;
  ++poll.untaken;
}

std::optional<UnpolledTime> PollWatch::take(GId g) {
  const Woken* found = woken_.size() == 0 ? nullptr : woken_.find(g);
  if (found == nullptr) return std::nullopt;
  const Woken woken = *found;
  woken_.erase(g);
  Poll& shared = polls_[woken.poll];
  --shared.untaken;
  const Poll poll = shared;
  if (poll.untaken == 0) polls_.erase(woken.poll);

  // Go wakes them latest first, but a poller with a P keeps the very latest for itself, and wakes it last.
  const std::uint32_t later = poll.withP ? (woken.place + 1) % poll.found : woken.place;
  const double share = (later + sequence_.next()) / poll.found;
  // Data that had come before the goroutine parked would have been read.
  const Duration waited = std::max<Duration>(poll.at - woken.parkedAt, 0);
  const Duration window = std::min(poll.at - poll.likelySince, waited);
  const Duration estimate =
      std::min(static_cast<Duration>(share * static_cast<double>(window)) + poll.wakeUp, waited);
  return UnpolledTime{estimate, window, std::min(poll.at - poll.blindSince + poll.wakeUp, waited)};
}

}  // namespace gmpsim
