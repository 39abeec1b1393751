// What the virtual worlds share: each M is a fiber, and one loop passes control between them.
//
// There is no scheduler fiber. The M that has to wait asks its world who is next, on its own stack, and
// switches straight to that fiber, or carries on if it is itself. That halves the switches, and most often
// saves both. The worlds differ only in nextToAct(): by time, by the explorer's choice, or by a tape.
#pragma once

#include <exception>

#include "core/sched/thread_api.hpp"
#include "sim/fiber.hpp"

namespace gmpsim::sim {

class FiberThreads : public rt::ThreadApi {
 public:
  void end(rt::M& /*m*/) override { switchTo(caller_); }

 protected:
  // Lets everything happen that comes before the next M acts, and gives that M's fiber. Null ends the run.
  virtual Fiber* nextToAct() = 0;

  // Returns when the run has ended, or throws what nextToAct() threw.
  void runFrom(Fiber* first) {
    if (first != nullptr) switchTo(*first);
    if (failure_) std::rethrow_exception(failure_);
  }

  // Returns when it is the calling M's turn again.
  void dispatch() {
    Fiber* next = nullptr;
    try {
      next = nextToAct();
    } catch (const std::exception&) {  // it is not for the M whose stack this happens to be
      failure_ = std::current_exception();
    }
    if (next != running_) switchTo(next != nullptr ? *next : caller_);
  }

 private:
  void switchTo(Fiber& next) {
    Fiber& self = *running_;
    running_ = &next;
    self.switchTo(next);
  }

  Fiber caller_;  // of runFrom()
  Fiber* running_ = &caller_;
  std::exception_ptr failure_;
};

}  // namespace gmpsim::sim
