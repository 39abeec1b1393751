#include "core/sched/lock.hpp"

#include "core/sched/runtime.hpp"

namespace gmpsim::rt {

void ThreadContext::offerSwitch() { world.threads.offerSwitch(static_cast<M&>(*this)); }
void ThreadContext::catchUp() { world.threads.catchUp(static_cast<M&>(*this)); }

void Lock::wait(ThreadContext& thread) {
  constexpr int kSpins = 4;
  auto& m = static_cast<M&>(thread);
  for (int spins = 0;; ++spins) {
    const std::uint32_t word = word_.load(m);
    if ((word & kHeld) == 0) {
      if (word_.compareAndSwap(m, word, word | kHeld)) return;
    } else if (spins < kSpins) {
      m.world.threads.relax(m);
    } else {
      m.nextWaiter = word & ~kHeld;
      if (!word_.compareAndSwap(m, word, (m.id + 1U) << 1 | kHeld)) continue;
      m.lockReleased.sleep(m);
      spins = 0;
    }
  }
}

void Lock::releaseToWaiter(ThreadContext& thread) {
  auto& m = static_cast<M&>(thread);
  for (;;) {  // only the holder takes waiters off, so there is still one
    const std::uint32_t word = word_.load(m);
    M& waiter = m.rt.ms[(word >> 1) - 1];
    if (word_.compareAndSwap(m, word, waiter.nextWaiter)) return waiter.lockReleased.wake(m, waiter);
  }
}

bool Note::sleep(M& m, Duration timeout) {
  const Time deadline = timeout == kForever ? kForever : after(m.now(), timeout);
  // The world may hand us a wake-up that was meant for an earlier note.
  while (!set_.load(m)) {
    const Duration left = deadline == kForever ? kForever : deadline - m.now();
    if (left <= 0) return false;
    m.world.threads.sleep(m, left);
  }
  clear();
  return true;
}

void Note::wake(M& m, M& sleeper) {
  set_.store(m, true);
  m.world.threads.wake(m, sleeper);
}

}  // namespace gmpsim::rt
