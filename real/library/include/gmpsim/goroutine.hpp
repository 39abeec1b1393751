// Running the runtime, and starting, pausing and tracing goroutines.
#pragma once

#include <chrono>
#include <concepts>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "core/base/error.hpp"
#include "gmpsim/step.hpp"

namespace gmpsim {
inline namespace library {

// What a function that uses co_await returns. It starts when it is awaited, once, and gives a T or throws.
// Only Tasks and this library's calls can be awaited in it.
template <class T = void>
using Task = rt::Task<T>;

// A time from now: any std::chrono duration, a steady_clock time, or kNever.
class Delay {
 public:
  static constexpr std::int64_t kLongest = std::int64_t{1} << 60;  // 36 years; this and more is for ever

  template <class Rep, class Period>
  constexpr Delay(std::chrono::duration<Rep, Period> duration) {
    if (std::chrono::duration<double, std::nano>(duration).count() >= static_cast<double>(kLongest)) {
      nanoseconds_ = kLongest;
    } else if (duration.count() > 0) {
      nanoseconds_ = std::chrono::ceil<std::chrono::nanoseconds>(duration).count();
    }
  }
  Delay(std::chrono::steady_clock::time_point when);

  [[nodiscard]] constexpr std::int64_t nanoseconds() const { return nanoseconds_; }

 private:
  std::int64_t nanoseconds_ = 0;
};

inline constexpr Delay kNever = std::chrono::nanoseconds::max();

struct Options {
  unsigned gomaxprocs = 0;         // 0 is what Go would choose, from GOMAXPROCS or the CPUs
  std::string profile = "go1.26";  // or "go1.24" or "go1.17"
  std::string trace = {};          // a .gmpt or .jsonl file to record the run in
  bool endOnSignal = false;        // SIGINT or SIGTERM ends the run, with the outcome "interrupted"
};

// Every goroutine waits, and nothing is left that could wake one.
class Deadlock : public Error {
 public:
  using Error::Error;
};

// A function or lambda that gives a Task<>, or an ordinary one that gives nothing.
template <class Function, class... Args>
concept Body = std::is_same_v<std::invoke_result_t<Function&, Args...>, Task<>> ||
    std::is_void_v<std::invoke_result_t<Function&, Args...>>;

namespace detail {

// Marks where a goroutine's own code begins and ends.
class BodyScope {
 public:
  explicit BodyScope(rt::G& g);
  BodyScope(const BodyScope&) = delete;
  ~BodyScope();
};

// Ends the run with the exception that is being handled.
void reportEscape(rt::G& g);

// A goroutine's outermost frame, which keeps the lambda and the arguments alive.
template <class Function, class... Args>
Task<> runBody(rt::G& g, Function function, Args... args) {
  const BodyScope scope(g);
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Function&, Args...>>) {
      function(std::move(args)...);
    } else {
      co_await function(std::move(args)...);
    }
  } catch (...) {
    reportEscape(g);
  }
  co_return;
}

// A borrowed callable.
template <class Result, class... Params>
class Callback {
 public:
  template <class Callable>
  explicit Callback(const Callable* callable)
      : callable_(callable), call_([](const void* erased, Params... params) -> Result {
          return (*static_cast<const Callable*>(erased))(params...);
        }) {}
  Result operator()(Params... params) const { return call_(callable_, params...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Params...);
};

using MakeBody = Callback<Task<>, rt::G&>;
void runMain(MakeBody makeBody, const Options& options);
void startBody(std::string_view name, MakeBody makeBody);

class [[nodiscard]] Sleep final : public Step {
 public:
  explicit Sleep(Delay delay) : delay_(delay) {}

 private:
  void start(rt::G& g) override;
  Delay delay_;
};

class [[nodiscard]] Yield final : public Step {
  void start(rt::G& g) override;
};

class BlockingStep : public Step {
 protected:
  ~BlockingStep() = default;
  void rethrow() const;

 private:
  virtual void call() = 0;
  void start(rt::G& g) final;
  std::exception_ptr exception_;
};

template <class Function>
class [[nodiscard]] Blocking final : public BlockingStep {
 public:
  using Value = std::remove_cvref_t<std::invoke_result_t<Function&>>;

  explicit Blocking(Function&& function) : function_(std::forward<Function>(function)) {}
  Value await_resume() {
    leave();
    rethrow();
    if constexpr (!std::is_void_v<Value>) return std::move(*value_);
  }

 private:
  void call() override {
    if constexpr (std::is_void_v<Value>) {
      function_();
    } else {
      value_.emplace(function_());
    }
  }

  Function function_;  // a reference, if it was named
  std::optional<std::conditional_t<std::is_void_v<Value>, bool, Value>> value_;
};

}  // namespace detail

// Runs `main` as the first goroutine. When it returns, the others are destroyed where they wait, their
// sockets are closed, and run() returns. Throws what left a goroutine, Deadlock, or Error.
template <Body Main>
void run(Main main, const Options& options = {}) {
  const auto makeBody = [&](rt::G& g) { return detail::runBody(g, std::move(main)); };
  detail::runMain(detail::MakeBody(&makeBody), options);
}

// Starts `function(args...)` as a goroutine, which keeps its own copies of both. `name` is for the trace.
template <class Function, class... Args>
requires Body<Function, Args...>
void go(std::string_view name, Function function, Args... args) {
  const auto makeBody = [&](rt::G& g) { return detail::runBody(g, std::move(function), std::move(args)...); };
  detail::startBody(name, detail::MakeBody(&makeBody));
}

template <class Function, class... Args>
requires Body<Function, Args...>
void go(Function function, Args... args) { go(std::string_view(), std::move(function), std::move(args)...); }

// co_await: time.Sleep.
inline detail::Sleep sleep(Delay delay) { return detail::Sleep(delay); }
// co_await: runtime.Gosched.
inline detail::Yield yield() { return {}; }

// co_await: calls a function that may block its thread, and gives its result. Other goroutines go on
// meanwhile, as they do beside a system call in Go. The function cannot use this library.
template <std::invocable Function>
detail::Blocking<Function> blocking(Function&& function) {
  static_assert(std::is_trivially_destructible_v<Function>,
                "capture by reference, or name the lambda first: g++ 12 would destroy this one twice");
  return detail::Blocking<Function>(std::forward<Function>(function));
}

// Notes a moment in the trace.
void mark(std::string_view label, std::uint32_t index = 0);

// Times its own scope in the trace. One that an exception leaves is recorded as cut short.
class Span {
 public:
  [[nodiscard]] explicit Span(std::string_view label);
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;
  ~Span();
  // Spans nest, so each is a local variable.
  static void* operator new(std::size_t) = delete;

 private:
  std::int64_t began_ = -1;  // if the run is traced
  std::uint32_t label_ = 0;
  int exceptions_ = 0;
};

}  // namespace library
}  // namespace gmpsim
