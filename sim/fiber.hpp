// A stack to run one simulated thread on. A run ends mid-flight, so a fiber is never unwound: its stack is
// simply used again or dropped, and nothing on it may own memory.
#pragma once

#include <cstddef>
#include <exception>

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

// The thread that starts a run and is returned to at its end. In between, fibers switch straight to each
// other.
class Driver {
 public:
  // Suspends `self` for the fiber that `choose()` gives; null ends the run. So does an exception, which is
  // not for the thread whose stack this happens to be.
  template <class Choose>
  void dispatch(Fiber& self, const Choose& choose) {
    Fiber* next = nullptr;
    try {
      next = choose();
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    if (next == nullptr) next = &fiber_;
    if (next != &self) self.switchTo(*next);
  }
  // Returns when the run has ended, or throws what a choice threw.
  template <class Choose>
  void run(const Choose& chooseFirst) {
    dispatch(fiber_, chooseFirst);
    if (failure_) std::rethrow_exception(failure_);
  }
  void end(Fiber& self) { self.switchTo(fiber_); }

 private:
  Fiber fiber_;
  std::exception_ptr failure_;
};

}  // namespace gmpsim::sim
