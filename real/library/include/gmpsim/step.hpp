// How a program's code calls into the runtime. Nothing here is for programs to name.
#pragma once

#include <coroutine>
#include <cstdint>

#include "core/sched/task.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {

// A call that may suspend the goroutine. It does nothing until it is awaited, and is then a point at which
// the goroutine can be preempted.
class Step {
 public:
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;

  [[nodiscard]] bool await_ready() const noexcept { return false; }
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> frame) noexcept {
    return enter(frame.promise().g, frame);
  }
  void await_resume() const { leave(); }

 protected:
  Step() = default;
  ~Step() = default;

  // Back to the program's code, perhaps on another thread.
  void leave() const;

 private:
  // Makes the call. To suspend, it leaves a request with g's M.
  virtual void start(rt::G& g) = 0;
  bool enter(rt::Frames* goroutine, std::coroutine_handle<> frame) noexcept;

  rt::Frames* g_ = nullptr;
};

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
