// The runtime's own lock and one-shot event. Both block the thread, not the goroutine.
//
// A lock is held only for moments, so a waiter spins a few times before it sleeps. To sleep, it pushes itself
// on a list that is kept in the lock's own word, by the compare-and-swap that also confirms that the lock is
// still held: the unlock cannot miss it. The woken thread competes for the lock afresh.
//
// In virtual time the code inside a lock is mostly free, and it is the lock's cache line that makes threads
// take turns (cache_line.hpp).
#pragma once

#include "core/sched/cache_line.hpp"

namespace gmpsim::rt {

struct M;

class Lock {
 public:
  void lock(ThreadContext& m) {
    line_.takeWithData(m);
    if (!word_.compareAndSwap(m, 0, kHeld)) [[unlikely]]
      wait(m);
  }
  // False if it is held, or waited for.
  [[nodiscard]] bool tryLock(ThreadContext& m) { return word_.compareAndSwap(m, 0, kHeld); }
  void unlock(ThreadContext& m) {
    if (!word_.compareAndSwap(m, kHeld, 0)) [[unlikely]]
      releaseToWaiter(m);
  }

 private:
  // Above this bit: one more than the number of the latest M to wait. Waiters link through M::nextWaiter.
  static constexpr std::uint32_t kHeld = 1;

  void wait(ThreadContext& thread);
  void releaseToWaiter(ThreadContext& thread);

  [[no_unique_address]] CacheLine line_;
  Shared<std::uint32_t> word_;
};

class Locked {
 public:
  Locked(ThreadContext& m, Lock& lock) : m_(m), lock_(lock) { lock_.lock(m_); }
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { lock_.unlock(m_); }

 private:
  ThreadContext& m_;
  Lock& lock_;
};

// One thread sleeps on a note, and one other wakes it.
class Note {
 public:
  // False if `timeout` passes first; otherwise the note is clear again.
  bool sleep(M& m, Duration timeout = kForever);
  void wake(M& m, M& sleeper);
  void clear() { set_.poke(false); }

 private:
  Shared<bool> set_;
};

}  // namespace gmpsim::rt
