#include "real/linux_threads.hpp"

#include <algorithm>
#include <string>
#include <thread>

#include "core/base/text.hpp"
#include "core/sched/runtime.hpp"

namespace gmpsim::real {

using rt::M;

struct alignas(64) LinuxThreads::Thread {
  static constexpr std::uint32_t kAwake = 0, kAsleep = 1, kWoken = 2;

  explicit Thread(M& itsM) : m(itsM) { m.osThread = this; }
  void wake() {
    const std::uint32_t before = state.exchange(kWoken);
    if (before == kAsleep) futexWakeAll(state);
  }

  M& m;
  std::atomic<std::uint32_t> state{kAwake};
  std::thread handle;
};

LinuxThreads::LinuxThreads() { raiseDescriptorLimit(); }
LinuxThreads::~LinuxThreads() = default;

LinuxThreads::Thread& LinuxThreads::threadOf(M& m) { return *static_cast<Thread*>(m.osThread); }

void LinuxThreads::throwIfFinished() const {
  if (finished()) throw rt::RunEnded();
}

void LinuxThreads::start(M& first, Body body) {
  body_ = body ? std::move(body) : rt::runThread;
  startThread(first, first);
  futexWait(started_, 0, kForever);
}

void LinuxThreads::startThread(M& /*m*/, M& thread) {
  const std::lock_guard<std::mutex> locked(threadsMutex_);
  if (finished() && thread.id != 0) return;
  Thread& added = *threads_.emplace_back(std::make_unique<Thread>(thread));
  try {
    added.handle = std::thread([this, &thread] {
      if (thread.id == 0) {  // on a busy machine it may have waited long for a CPU
        clock_ = {};
        started_ = 1;
        futexWakeAll(started_);
      }
      body_(thread);
      const std::lock_guard<std::mutex> leaving(threadsMutex_);
      --running_;
      if (running_ == 0) allReturned_.notify_all();
    });
  } catch (const std::system_error& error) {
    throw Error("cannot start a thread beside the " + formatCount(static_cast<std::int64_t>(running_)) +
                " that are running: " + error.code().message() +
                "; the machine limits threads (ulimit -u) and memory (ulimit -v)");
  }
  ++running_;
}

void LinuxThreads::finish() {
  const bool already = finished_.exchange(1) != 0;
  if (already) return;
  futexWakeAll(finished_);
  finishedFlag_.raise();
  const std::lock_guard<std::mutex> locked(threadsMutex_);
  for (const auto& thread : threads_) thread->wake();
}

bool LinuxThreads::waitUntilFinished(Duration timeout) {
  futexWait(finished_, 0, after(readClock(), timeout));
  return finished();
}

void LinuxThreads::join() {
  waitUntilFinished(kForever);
  std::unique_lock<std::mutex> locked(threadsMutex_);
  // sysmon is gone, so it falls to us to stop a goroutine that never waits. An M clears its flag as it picks
  // a goroutine, hence the repeats.
  while (running_ > 0) {
    for (const auto& thread : threads_) thread->m.preempt.poke(true);
    allReturned_.wait_for(locked, std::chrono::milliseconds(1));
  }
  for (const auto& thread : threads_) {
    if (thread->handle.joinable()) thread->handle.join();
  }
}

bool LinuxThreads::sleep(M& m, Duration timeout) {
  std::atomic<std::uint32_t>& state = threadOf(m).state;
  throwIfFinished();  // if that comes later, so does its wake-up
  std::uint32_t awake = Thread::kAwake;
  if (state.compare_exchange_strong(awake, Thread::kAsleep)) {
    futexWait(state, Thread::kAsleep, timeout == kForever ? kForever : after(readClock(), timeout));
  }
  const bool woken = state.exchange(Thread::kAwake) == Thread::kWoken;
  throwIfFinished();
  return woken;
}

void LinuxThreads::wake(M& /*m*/, M& sleeper) { threadOf(sleeper).wake(); }

void LinuxThreads::nap(M& /*m*/, Duration duration) {
  if (duration > 0) waitUntilFinished(duration);
  throwIfFinished();
}

void LinuxThreads::relax(M& /*m*/) {
  constexpr int kPauses = 30;
  throwIfFinished();
  for (int i = 0; i < kPauses; ++i) pauseCpu();
}

// The thread's own CPU clock says what is still owed. Reading it is a system call, so the spin itself goes by
// the wall clock, which cannot run slower.
Duration LinuxThreads::compute(M& m, Duration duration, bool interruptible) {
  const auto interrupted = [&] { return interruptible && m.preempt.peek(); };
  const Time began = readClock(CLOCK_THREAD_CPUTIME_ID);
  Duration left = duration;
  do {
    const Time until = after(readClock(), left);
    do {
      throwIfFinished();
    } while (!interrupted() && readClock() < until);
    left = duration - (readClock(CLOCK_THREAD_CPUTIME_ID) - began);
  } while (left > 0 && !interrupted());
  return std::max<Duration>(left, 0);
}

}  // namespace gmpsim::real
