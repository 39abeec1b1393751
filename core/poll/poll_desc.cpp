#include "core/poll/poll_desc.hpp"

#include <algorithm>
#include <bit>

#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {
namespace {

// Among thousands of connections, one that wakes has long left the CPU's caches, and is about to run.
void prefetchFrames(const G& g) {
  constexpr std::size_t kLine = 64, kUsualFrame = 5 * kLine;
  for (const std::coroutine_handle<> frame : {g.leaf, g.root}) {
    const auto start = std::bit_cast<std::uintptr_t>(frame.address());
    for (std::size_t at = 0; at < kUsualFrame; at += kLine)
      __builtin_prefetch(std::bit_cast<void*>(start + at));
  }
}

}  // namespace

// Inlined, most of the event is constant.
[[gnu::always_inline]] inline void PollDesc::report(M& m, Direction direction, std::uint32_t from,
                                                    std::uint32_t to, WordCause cause) {
  if (m.log == nullptr) return;
  const auto shown = [](std::uint32_t word) { return static_cast<Word>(std::min(word, kWait + 1)); };
  const bool nobody = cause == WordCause::Open || (cause == WordCause::Io && from == kNil);
  const bool own = cause == WordCause::Reset || cause == WordCause::Consume;
  GId g = kNoG;
  if (!nobody) g = own ? m.curg->id : side(direction).waiter.peek();
  m.emit(g, ev::PdWord{fd_.peek(), index_, direction, shown(from), shown(to), cause});
}

std::uint64_t PollDesc::open(M& m, Fd fd, SocketRole role) {
  const Locked locked(m, lock_);
  const bool reused = fd_.peek() != kNoFd;
  fd_.poke(fd);
  const std::uint32_t sequence = std::max(sequence_.peek(), 1U);
  sequence_.poke(sequence);
  info_.store(m, 0);
  m.emit(m.curg->id, ev::PdOpen{fd, index_, sequence, role, reused});
  if (Deadlines* const both = deadlinesIfAny()) {
    for (Deadline& each : *both) {
      each.asked = kNoDeadline;
      each.limit = kForever;
      each.when = kNoDeadline;
      ++each.sequence;
    }
  }
  for (const Direction direction : {Direction::Read, Direction::Write}) {
    const std::uint32_t old = side(direction).word.exchange(m, kNil);
    if (old != kNil) report(m, direction, old, kNil, WordCause::Open);
  }
  return token();
}

void PollDesc::evict(M& m) {
  lock_.lock(m);
  GMPSIM_CHECK(!closing(), "a pollDesc is evicted twice");
  publish(m, true);
  m.emit(m.curg->id, ev::PdEvict{fd_.peek(), index_});
  if (deadlinesIfAny() != nullptr) {
    for (const Direction direction : {Direction::Read, Direction::Write})
      updateTimer(m, direction, false, true);
  }
  unlockAndWake(m, true, true, WordCause::Close);
}

void PollDesc::retire(M& m) {
  constexpr std::uint32_t kTagMask = (1U << 24) - 1;
  const std::uint32_t sequence = (sequence_.peek() + 1) & kTagMask;
  sequence_.store(m, sequence);
  m.emit(m.curg->id, ev::PdFree{fd_.peek(), index_, sequence});
}

void PollDesc::publish(M& m, bool closes) {
  std::uint32_t bits = closes || closing() ? kClosing : 0;
  if (const Deadlines* both = deadlinesIfAny())
    bits |= ((*both)[0].when < 0 ? kReadExpired : 0) | ((*both)[1].when < 0 ? kWriteExpired : 0);
  for (;;) {  // the poller changes the error bit without the lock
    const std::uint32_t old = info_.load(m);
    if (info_.compareAndSwap(m, old, (old & kEventError) | bits)) return;
  }
}

IoError PollDesc::check(M& m, Direction direction) const {
  const std::uint32_t info = info_.load(m);
  if (info == 0) return IoError::None;
  if ((info & kClosing) != 0) return IoError::Closed;
  if ((info & (direction == Direction::Read ? kReadExpired : kWriteExpired)) != 0) return IoError::Deadline;
  return direction == Direction::Read && (info & kEventError) != 0 ? IoError::Other : IoError::None;
}

IoError PollDesc::reset(M& m, Direction direction) {
  const IoError error = check(m, direction);
  Shared<std::uint32_t>& word = side(direction).word;
  if (error != IoError::None || word.load(m) == kNil) return error;
  word.store(m, kNil);
  report(m, direction, kReady, kNil, WordCause::Reset);
  return error;
}

PollDesc::Announced PollDesc::announce(M& m, Direction direction, bool recheck) {
  Side& waiting = side(direction);
  waiting.waiter.poke(m.curg->id);
  for (;;) {
    const std::uint32_t word = waiting.word.load(m);
    GMPSIM_CHECK(word < kWait, "two goroutines wait on one direction of a pollDesc");
    if (word == kReady && waiting.word.compareAndSwap(m, kReady, kNil)) {
      report(m, direction, kReady, kNil, WordCause::Consume);
      return Announced::AlreadyReady;
    }
    if (waiting.word.compareAndSwap(m, kNil, kWait)) break;
  }
  report(m, direction, kNil, kWait, WordCause::Announce);
  // A closer publishes and then looks at the word; we have set the word and now look at what is published.
  const bool failed = recheck && check(m, direction) != IoError::None;
  return failed ? Announced::Failed : Announced::Park;
}

bool PollDesc::commit(M& m, G& g, Direction direction) {
  reach(m, Point::BeforeParkCommit);
  const std::uint32_t parked = kWait + 1 + g.slot;
  if (!side(direction).word.compareAndSwap(m, kWait, parked)) return false;
  report(m, direction, kWait, parked, WordCause::Commit);
  m.rt.poller.adjustWaiters(m, 1);
  return true;
}

bool PollDesc::resume(M& m, Direction direction) {
  const std::uint32_t old = side(direction).word.exchange(m, kNil);
  GMPSIM_CHECK(old <= kWait, "a running goroutine is still named in a pollDesc");
  if (old != kNil) report(m, direction, old, kNil, WordCause::Resume);
  return old == kReady;
}

G* PollDesc::unblock(M& m, Direction direction, WordCause cause) {
  const bool io = cause == WordCause::Io;
  Shared<std::uint32_t>& word = side(direction).word;
  for (;;) {
    const std::uint32_t old = word.load(m);
    if (old == kReady || (old == kNil && !(io && m.rt.policy.readyWithoutWaiter))) return nullptr;
    const std::uint32_t next = io ? kReady : kNil;
    if (!word.compareAndSwap(m, old, next)) continue;
    report(m, direction, old, next, cause);
    return old > kWait ? &m.rt.gs[old - kWait - 1] : nullptr;
  }
}

void PollDesc::unlockAndWake(M& m, bool reader, bool writer, WordCause cause) {
  G* readerG = reader ? unblock(m, Direction::Read, cause) : nullptr;
  G* writerG = writer ? unblock(m, Direction::Write, cause) : nullptr;
  lock_.unlock(m);
  std::int32_t woken = 0;
  for (G* g : {readerG, writerG}) {
    if (g == nullptr) continue;
    ready(m, *g, cause == WordCause::Close ? ReadyCause::Close : ReadyCause::Deadline);
    ++woken;
  }
  m.rt.poller.adjustWaiters(m, -woken);
}

void PollDesc::deliver(M& m, const Readiness& event, GList& woken) {
  const auto tag = static_cast<std::uint32_t>(event.token >> 32);
  const bool accepted = sequence_.load(m) == tag || !m.rt.policy.fdSequence;
  m.emit(kNoG, ev::PollEvent{fd_.peek(), index_, event.flags, tag, accepted});
  if (!accepted) return;
  const std::uint32_t errorBit = event.failed ? kEventError : 0;
  for (std::uint32_t info = info_.peek(); (info & kEventError) != errorBit; info = info_.peek()) {
    info_.compareAndSwap(m, info, info ^ kEventError);
  }
  const auto wake = [&](Direction direction) {
    G* g = unblock(m, direction, WordCause::Io);
    if (g == nullptr) return;
    prefetchFrames(*g);
    woken.pushFront(*g);
  };
  if (event.readable) wake(Direction::Read);
  if (event.writable) wake(Direction::Write);
}

PollDesc::Deadlines& PollDesc::deadlines(M& m) {
  if (Deadlines* const both = deadlinesIfAny()) return *both;
  auto& made = m.frames.create<Deadlines>();
  for (Deadline& each : made) each.timer.subject = index_;
  deadlines_.store(&made, std::memory_order_release);  // for hasTimer(), which has no lock
  return made;
}

bool PollDesc::hasTimer() const {
  const Deadlines* both = deadlines_.load(std::memory_order_acquire);
  const auto pending = [](const Deadline& each) { return each.timer.owner.peek() != nullptr; };
  return both != nullptr && std::any_of(both->begin(), both->end(), pending);
}

// A timer that has fired still counts as armed.
void PollDesc::updateTimer(M& m, Direction direction, bool wanted, bool changed) {
  Deadline& each = deadlines(m)[numberOf(direction)];
  if (each.armed && !changed) return;
  if (each.armed) ++each.sequence;
  if (wanted) {
    const TimerKind kind = direction == Direction::Read ? TimerKind::ReadDeadline : TimerKind::WriteDeadline;
    armTimer(m, each.timer, kind, each.when, each.sequence);
  } else if (each.armed) {
    stopTimer(m, each.timer);
  }
  each.armed = wanted;
}

void PollDesc::setDeadline(M& m, Duration delay, Direction direction) {
  lock_.lock(m);
  if (closing()) return lock_.unlock(m);
  const Time now = m.now();
  Time when = kNoDeadline;
  if (delay < kForever) when = delay > 0 ? after(now, delay) : kExpired;
  if (direction != Direction::Write) deadlines(m)[0].asked = when;
  if (direction != Direction::Read) deadlines(m)[1].asked = when;
  unlockWithDeadlines(m, direction, now);
}

void PollDesc::limit(M& m, Time until, Direction direction) {
  lock_.lock(m);
  if (closing()) return lock_.unlock(m);
  deadlines(m)[numberOf(direction)].limit = until;
  unlockWithDeadlines(m, direction, m.now());
}

// Puts into effect what has been asked for that direction.
void PollDesc::unlockWithDeadlines(M& m, Direction direction, Time now) {
  Deadlines& both = deadlines(m);
  const auto earlierOf = [&](const Deadline& each) {
    if (each.asked == kNoDeadline && each.limit == kForever) return kNoDeadline;
    const Time when = each.asked == kNoDeadline ? each.limit : std::min(each.asked, each.limit);
    return when <= now ? kExpired : when;
  };
  const auto reportDeadline = [&](Direction which) {
    const Time when = both[numberOf(which)].when;
    DeadlineOp op = DeadlineOp::Cleared;
    if (when != kNoDeadline) op = when > 0 ? DeadlineOp::Set : DeadlineOp::Expired;
    m.emit(m.curg->id, ev::PdDeadline{fd_.peek(), index_, which, op, when == kExpired ? m.clock : when});
  };
  auto& [read, write] = both;
  const Time oldRead = read.when;
  const Time oldWrite = write.when;
  const bool sharedBefore = shareTimer(both);
  if (direction != Direction::Write) read.when = earlierOf(read);
  if (direction != Direction::Read) write.when = earlierOf(write);
  publish(m);
  if (direction == Direction::Both && read.when != write.when) {
    reportDeadline(Direction::Read);
    reportDeadline(Direction::Write);
  } else {
    reportDeadline(direction);
  }
  const bool shared = shareTimer(both);
  updateTimer(m, Direction::Read, read.when > 0, read.when != oldRead || shared != sharedBefore);
  updateTimer(m, Direction::Write, write.when > 0 && !shared,
              write.when != oldWrite || shared != sharedBefore);
  unlockAndWake(m, read.when < 0, write.when < 0, WordCause::Deadline);
}

Time PollDesc::deadline(M& m, Direction direction) {
  const Locked locked(m, lock_);
  const Deadlines* both = deadlinesIfAny();
  const Time when = both != nullptr ? (*both)[numberOf(direction)].when : kNoDeadline;
  return when == kNoDeadline ? kForever : when;
}

void PollDesc::expire(M& m, Direction direction, std::uint32_t sequence) {
  lock_.lock(m);
  Deadlines& both = deadlines(m);
  if (sequence != both[numberOf(direction)].sequence) return lock_.unlock(m);
  const Time when = both[numberOf(direction)].when;
  if (shareTimer(both)) direction = Direction::Both;
  const bool reader = direction != Direction::Write;
  const bool writer = direction != Direction::Read;
  if (reader) both[0].when = kExpired;
  if (writer) both[1].when = kExpired;
  publish(m);
  m.emit(kNoG, ev::PdDeadline{fd_.peek(), index_, direction, DeadlineOp::Expired, when});
  unlockAndWake(m, reader, writer, WordCause::Deadline);
}

}  // namespace gmpsim::rt
