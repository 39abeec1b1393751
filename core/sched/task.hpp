// The coroutine type that goroutines are written in. A Task starts when it is awaited, and runs inside its
// caller until it first suspends; from then on the M's loop resumes the innermost frame, and each caller
// in turn as frames return. Nothing relies on tail calls, so the stack stays shallow in any build.
//
// g++ 12 miscompiles co_await inside larger expressions. Write only
//   co_await f(args);      const auto x = co_await f(args);
// with no aggregate temporary among the arguments.
#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

// The library's public header includes this one, so it includes nothing of ours.
namespace gmpsim::rt {

struct G;

// The part of a G that its frames use.
struct Frames {
  // Throws `exception`, and clears it.
  [[noreturn]] void rethrow();

  std::coroutine_handle<> leaf;  // the frame to resume; null once the root has returned
  std::coroutine_handle<> root;
  std::exception_ptr exception;  // on its way from a frame to the one that awaits it
};

// From the pool of g's M, or from the heap if g is null.
void* allocateFrame(G* g, std::size_t size);
void releaseFrame(void* frame, std::size_t size);
// Keeps the exception for the awaiting frame. RunEnded goes straight on to the M.
void keepException(Frames& g);

struct PromiseBase {
  struct Finish : std::suspend_always {
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> frame) noexcept {
      frame.promise().g->leaf = frame.promise().caller;
    }
  };

  // A function or method whose first parameter is the running G gets a pooled frame.
  template <class... Args>
  static void* operator new(std::size_t size, G& g, Args&... /*args*/) {
    return allocateFrame(&g, size);
  }
  template <class Self, class... Args>
  static void* operator new(std::size_t size, Self& /*self*/, G& g, Args&... /*args*/) {
    return allocateFrame(&g, size);
  }
  // NOLINTNEXTLINE(misc-new-delete-overloads): the sized delete matches
  static void* operator new(std::size_t size) { return allocateFrame(nullptr, size); }
  static void operator delete(void* frame, std::size_t size) { releaseFrame(frame, size); }

  std::suspend_always initial_suspend() noexcept { return {}; }
  Finish final_suspend() noexcept { return {}; }
  void unhandled_exception() { keepException(*g); }

  Frames* g = nullptr;
  std::coroutine_handle<> caller;
};

template <class T>
struct PromiseResult : PromiseBase {
  void return_value(T result) { value.emplace(std::move(result)); }
  T take() { return std::move(*value); }
  std::optional<T> value;
};

// Plain values need no flag, which keeps a waiting socket call's frame small.
template <class T>
requires std::is_trivially_copy_assignable_v<T> && std::is_default_constructible_v<T>
struct PromiseResult<T> : PromiseBase {
  void return_value(T result) { value = result; }
  T take() { return value; }
  T value{};
};

template <>
struct PromiseResult<void> : PromiseBase {
  void return_void() {}
  void take() {}
};

template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : PromiseResult<T> {
    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
  };

  Task() = default;
  Task(Task&& other) noexcept : frame_(std::exchange(other.frame_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(frame_, other.frame_);
    return *this;
  }
  ~Task() {
    if (frame_) frame_.destroy();
  }

  // An empty Task stands for work that is already done: awaiting it gives T's default value.
  [[nodiscard]] bool await_ready() const noexcept { return !frame_; }
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> caller) {
    return start(*caller.promise().g, caller);
  }
  T await_resume() {
    if constexpr (std::is_void_v<T> || std::is_default_constructible_v<T>) {
      if (!frame_) return T();
    }
    Frames& g = *frame_.promise().g;
    if (g.exception) [[unlikely]]
      g.rethrow();
    return frame_.promise().take();
  }

  // Runs it inside `caller`, a frame of g. True if it has suspended.
  bool start(Frames& g, std::coroutine_handle<> caller) {
    frame_.promise().g = &g;
    frame_.promise().caller = caller;
    frame_.resume();
    return !frame_.done();
  }
  // Makes this the outermost frame of g, which then owns it.
  void becomeRootOf(Frames& g) && {
    frame_.promise().g = &g;
    g.root = std::exchange(frame_, nullptr);
    g.leaf = g.root;
  }

 private:
  explicit Task(std::coroutine_handle<promise_type> frame) : frame_(frame) {}

  std::coroutine_handle<promise_type> frame_;
};

}  // namespace gmpsim::rt
