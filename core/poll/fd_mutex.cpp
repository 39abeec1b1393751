#include "core/poll/fd_mutex.hpp"

#include "core/base/error.hpp"
#include "core/sched/m.hpp"

namespace gmpsim::rt {

std::uint64_t FdMutex::increment(std::uint64_t state, std::uint64_t unit) {
  if ((state & (kCountMask * unit)) == kCountMask * unit) {
    throw Error("more than 1,048,575 goroutines use one socket at once, which is Go's limit");
  }
  return state + unit;
}

bool FdMutex::reference(M& m) {
  for (;;) {
    const std::uint64_t old = state_.load(m);
    if ((old & kClosed) != 0) return false;
    if (state_.compareAndSwap(m, old, increment(old, kReference))) return true;
  }
}

FdMutex::Attempt FdMutex::tryLock(M& m, Direction direction) {
  for (;;) {
    const std::uint64_t old = state_.load(m);
    if ((old & kClosed) != 0) return Attempt::Closed;
    const bool busy = (old & held(direction)) != 0;
    const std::uint64_t next =
        busy ? increment(old, waiter(direction)) : increment(old | held(direction), kReference);
    if (state_.compareAndSwap(m, old, next)) return busy ? Attempt::MustWait : Attempt::Locked;
  }
}

bool FdMutex::close(M& m) {
  std::uint64_t old = 0;
  for (;;) {
    old = state_.load(m);
    if ((old & kClosed) != 0) return false;
    const std::uint64_t withoutWaiters = increment(old | kClosed, kReference) & (waiter(Direction::Read) - 1);
    if (state_.compareAndSwap(m, old, withoutWaiters)) break;
  }
  for (const Direction direction : {Direction::Read, Direction::Write}) {
    for (std::uint64_t left = count(old, waiter(direction)); left > 0; --left) {
      queue(direction).release(m, ReadyCause::FdLock);
    }
  }
  return true;
}

bool FdMutex::release(M& m) {
  const std::uint64_t state = state_.add(m, -kReference);
  return lastUserGone(state);
}

bool FdMutex::unlock(M& m, Direction direction) {
  for (;;) {
    const std::uint64_t old = state_.load(m);
    const bool wake = (old & (kCountMask * waiter(direction))) != 0;
    const std::uint64_t next = old - held(direction) - kReference - (wake ? waiter(direction) : 0);
    if (!state_.compareAndSwap(m, old, next)) continue;
    if (wake) queue(direction).release(m, ReadyCause::FdLock);
    return lastUserGone(next);
  }
}

}  // namespace gmpsim::rt
