// The semaphore that goroutines block on inside Mutex, WaitGroup and fdMutex.
#pragma once

#include "core/sched/g.hpp"

namespace gmpsim::rt {

class Semaphore {
 public:
  explicit Semaphore(std::uint32_t tokens = 0) : tokens_(tokens) {}

  // `name` and `fd` only label the wait in the trace.
  Task<> acquire(G& g, WaitReason reason, NameId name = 0, Fd fd = kNoFd, bool atFront = false);
  // Adds a token and wakes the longest waiter, which must still win that token. With `handoff` the token
  // is taken on its behalf, and true is returned if that worked.
  bool release(M& m, ReadyCause cause, bool handoff = false);

 private:
  static constexpr std::uint32_t kNobody = 0xffffffff;

  void enqueue(G& g, bool atFront);
  G* dequeue(M& m);

  Lock lock_;
  std::uint32_t tokens_;
  // The slot of the last in a ring of waiters. That is smaller than a GList, and every socket has three.
  std::uint32_t last_ = kNobody;
};

}  // namespace gmpsim::rt
