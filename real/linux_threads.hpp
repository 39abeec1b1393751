// The runtime's threads and time on Linux: a thread for each M, which sleeps on a futex.
//
// A run must be able to end while its Ms are anywhere. So finish() wakes every thread, and each call that
// waits, in any seam, then throws RunEnded: the thread unwinds, and join() can collect it. A wait in the
// kernel watches finishedFd() for that purpose.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "core/sched/thread_api.hpp"
#include "real/os.hpp"

namespace gmpsim::real {

class LinuxThreads final : public rt::ThreadApi {
 public:
  using Body = std::function<void(rt::M&)>;

  // Raises the process's soft limit on descriptors.
  LinuxThreads();
  // A run that was started must have been joined.
  ~LinuxThreads() override;

  // Starts the first thread, and the clock with it. Every thread runs `body`, by default rt::runThread.
  void start(rt::M& first, Body body = {});
  // From any thread: every call that waits throws RunEnded from now on.
  void finish();
  [[nodiscard]] bool finished() const { return finished_.load() != 0; }
  void throwIfFinished() const;
  // Readable once the run is over.
  [[nodiscard]] Fd finishedFd() const { return finishedFlag_.fd(); }
  // Waits until the run is over, for at most `timeout`, and tells whether it is.
  bool waitUntilFinished(Duration timeout);
  // Waits for the run to end, and for all its threads.
  void join();
  [[nodiscard]] const Clock& clock() const { return clock_; }

  [[nodiscard]] rt::Mode mode() const override { return rt::Mode::Threads; }
  Time now() override { return clock_.now(); }

  void startThread(rt::M& m, rt::M& thread) override;
  bool sleep(rt::M& m, Duration timeout) override;
  void wake(rt::M& m, rt::M& sleeper) override;
  void nap(rt::M& m, Duration duration) override;
  void relax(rt::M& m) override;
  Duration compute(rt::M& m, Duration duration, bool interruptible) override;
  // compute() watches the flag itself.
  void signal(rt::M& /*m*/, rt::M& /*target*/) override {}
  void block(rt::M& m, Duration duration) override { nap(m, duration); }
  void end(rt::M& /*m*/) override { finish(); }

 private:
  struct Thread;

  static Thread& threadOf(rt::M& m);

  Clock clock_;
  Body body_;
  std::atomic<std::uint32_t> started_{0};
  std::atomic<std::uint32_t> finished_{0};
  const EventFd finishedFlag_;

  std::mutex threadsMutex_;
  std::vector<std::unique_ptr<Thread>> threads_;
  std::size_t running_ = 0;
  std::condition_variable allReturned_;
};

}  // namespace gmpsim::real
