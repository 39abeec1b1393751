// A stack to run one simulated thread on. A run ends mid-flight, so a fiber is never unwound: its stack is
// simply used again or dropped, and nothing on it may own memory.
#pragma once

#include <cstddef>

namespace gmpsim::sim {

class Fiber {
 public:
  using Entry = void (*)(void* argument);

  // The stack of the calling thread.
  Fiber() = default;
  // `entry` must never return: it ends by switching away for the last time.
  Fiber(Entry entry, void* argument);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // Makes it begin again, on the same stack.
  void restart(Entry entry, void* argument);
  // Suspends this fiber, which is running, and resumes `next`.
  void switchTo(Fiber& next);

 private:
  friend struct FiberSwitch;

  void* context_ = nullptr;
  void* mapping_ = nullptr;
  const void* bottom_ = nullptr;
  std::size_t size_ = 0;
  Entry entry_ = nullptr;
  void* argument_ = nullptr;
  Fiber* previous_ = nullptr;  // the one that switched to this
};

}  // namespace gmpsim::sim
