// One call of run(), and the way from a program's code into its runtime.
#pragma once

#include <memory>
#include <vector>

#include "core/poll/socket.hpp"
#include "gmpsim/goroutine.hpp"
#include "real/linux_sockets.hpp"
#include "real/runner.hpp"

namespace gmpsim {
inline namespace library {
namespace detail {

// Every idle connection has one, so the next field may use the padding at the end of `socket`.
struct SocketState {
  [[no_unique_address]] rt::Socket socket;
  std::atomic<std::uint32_t> handles{1};
  std::uint32_t run = 0;  // the LibraryRuntime's number
  std::atomic<bool> closed{false};
  // Set before the program has a handle, and constant from then on.
  real::tcp::SocketAddress local{};
  real::tcp::SocketAddress remote{};
};

// The runtime, with what the library keeps beside it.
struct LibraryRuntime : rt::Runtime {
  LibraryRuntime(real::Runner& runner, real::LinuxSockets& itsSockets, const rt::Config& config,
                 NameId itsMainName, Main itsMain);
  ~LibraryRuntime();

  // From any thread, for a socket whose last handle has gone outside its run's goroutines. The peer sees the
  // end of the stream at once, and the descriptor is freed by closeOrphans() or at the end of the run.
  static void orphan(std::unique_ptr<SocketState> socket);
  void closeOrphans(rt::M& m);

  real::LinuxSockets& sockets;  // behind the tape, if there is one
  tape::Turns* const turns;     // null unless the run is traced
  const std::uint32_t number;   // unique in the process
  std::exception_ptr escaped;   // the first to leave a goroutine; needs endMutex

 private:
  std::vector<std::unique_ptr<SocketState>> orphans_;
};

inline LibraryRuntime& runtimeOf(rt::M& m) { return static_cast<LibraryRuntime&>(m.rt); }

// Ties a channel, mutex or wait group to the first run that uses it: its waiters are that run's.
class RunBinding {
 public:
  void check(rt::M& m) {
    if (run_.load(std::memory_order_relaxed) != runtimeOf(m).number) [[unlikely]]
      bind(m);
  }

 private:
  void bind(rt::M& m);
  std::atomic<std::uint32_t> run_{0};
};

// Orders the locks of channels, and tells them and mutexes apart in a trace.
std::uint32_t nextObjectId();

inline Duration toDuration(Delay delay) {
  return delay.nanoseconds() >= Delay::kLongest ? kForever : delay.nanoseconds();
}

// `deadline` is a time of real::readClock(), or kForever.
inline Delay delayUntil(Time deadline) {
  if (deadline >= kForever) return kNever;
  return std::chrono::nanoseconds(deadline - real::readClock());
}

// The M whose goroutine is making this call. Null on other threads, inside blocking(), and outside run().
rt::M* currentM();
// For a call that has found no M: throws Error, unless it comes from the destructors at the end of run().
void requireGoroutine(const char* call);
// Marks the calling thread as running those destructors.
class ClosingDown {
 public:
  ClosingDown();
  ClosingDown(const ClosingDown&) = delete;
  ~ClosingDown();
};

// The scope of a call that does not suspend.
class RuntimeScope {
 public:
  RuntimeScope() noexcept;
  RuntimeScope(const RuntimeScope&) = delete;
  ~RuntimeScope();

  rt::M* const m;

 private:
  bool tookTurn_;
};

// Calls `work(m)`. What the runtime throws ends the run, and does not reach the program, which may be in a
// destructor. False if the caller is not a goroutine.
template <class Work>
bool tryInRuntime(const Work& work) noexcept {
  const RuntimeScope scope;
  if (scope.m == nullptr) return false;
  try {
    work(*scope.m);
  } catch (...) {
    rt::failRun(*scope.m, std::current_exception());
  }
  return true;
}

template <class Work>
void inRuntime(const char* call, const Work& work) {
  if (!tryInRuntime(work)) requireGoroutine(call);
}

// Awaits the Task that `makeTask(g)` gives.
template <class MakeTask>
class [[nodiscard]] RuntimeCall final : public Step {
 public:
  explicit RuntimeCall(const MakeTask& makeTask) : makeTask_(makeTask) {}
  auto await_resume() {
    leave();
    return task_.await_resume();
  }

 private:
  void start(rt::G& g) override {
    task_ = makeTask_(g);
    if (!task_.await_ready()) task_.start(g, g.leaf);
  }

  MakeTask makeTask_;
  std::invoke_result_t<MakeTask, rt::G&> task_;
};

}  // namespace detail
}  // namespace library
}  // namespace gmpsim
