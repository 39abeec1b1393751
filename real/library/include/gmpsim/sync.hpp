// Go's sync.Mutex and sync.WaitGroup. Both are handles: a copy is the same mutex or group.
#pragma once

#include <memory>

#include "gmpsim/goroutine.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {

struct MutexState;
struct WaitGroupState;
class Acquire;

}  // namespace detail

// Holds a Mutex until it is destroyed or unlocked.
class [[nodiscard]] Guard {
 public:
  Guard(Guard&&) noexcept = default;
  ~Guard() { unlock(); }
  // Does nothing the second time.
  void unlock() noexcept;

 private:
  friend class detail::Acquire;
  explicit Guard(std::shared_ptr<detail::MutexState> mutex) : mutex_(std::move(mutex)) {}

  std::shared_ptr<detail::MutexState> mutex_;
};

namespace detail {

class [[nodiscard]] Acquire final : public Step {
 public:
  explicit Acquire(std::shared_ptr<MutexState> mutex) : mutex_(std::move(mutex)) {}
  [[nodiscard]] Guard await_resume();

 private:
  void start(rt::G& g) override;

  std::shared_ptr<MutexState> mutex_;
  Task<> contended_;
};

class [[nodiscard]] Wait final : public Step {
 public:
  explicit Wait(WaitGroupState& group) : group_(group) {}

 private:
  void start(rt::G& g) override;
  WaitGroupState& group_;
};

}  // namespace detail

// Blocks the goroutine and not its thread, so it may be held across co_await.
class Mutex {
 public:
  Mutex();
  // A handle is never empty: moving one copies it.
  Mutex(const Mutex&) = default;
  Mutex& operator=(const Mutex&) = default;

  // co_await: gives a Guard.
  detail::Acquire lock() const { return detail::Acquire(state_); }

 private:
  std::shared_ptr<detail::MutexState> state_;
};

class WaitGroup {
 public:
  WaitGroup();
  WaitGroup(const WaitGroup&) = default;
  WaitGroup& operator=(const WaitGroup&) = default;

  // A counter below zero ends the run with an Error.
  void add(std::int64_t delta = 1) const;
  void done() const { add(-1); }
  // co_await: until the counter is zero.
  detail::Wait wait() const { return detail::Wait(*state_); }

  // gmpsim::go, counted from now until the function has returned and its captures are destroyed.
  template <class Function, class... Args>
  requires Body<Function, Args...>
  void go(std::string_view name, Function function, Args... args) const {
    const auto makeBody = [&](rt::G& g) {
      return counted(g, state_, detail::runBody(g, std::move(function), std::move(args)...));
    };
    add();
    detail::startBody(name, detail::MakeBody(&makeBody));
  }
  template <class Function, class... Args>
  requires Body<Function, Args...>
  void go(Function function, Args... args) const {
    go(std::string_view(), std::move(function), std::move(args)...);
  }

 private:
  static Task<> counted(rt::G& g, std::shared_ptr<detail::WaitGroupState> group, Task<> body);

  std::shared_ptr<detail::WaitGroupState> state_;
};

}  // namespace library
}  // namespace gmpsim
