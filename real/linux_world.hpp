// The runtime's world on Linux: threads, futexes, epoll and TCP.
//
//   LinuxWorld world;
//   rt::Runtime runtime(world, config, nullptr, 0, main);
//   world.start(runtime.firstThread());
//   world.join();
//
// To end the run from outside, call Runtime::stop() and then finish(). To trace it, see stage.hpp.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/sched/world.hpp"
#include "real/os.hpp"
#include "real/tcp.hpp"

namespace gmpsim::real {

class LinuxWorld : public rt::World {
 public:
  using Body = std::function<void(rt::M&)>;

  // Raises the process's soft limit on descriptors.
  LinuxWorld();
  // Closes every socket that is still open. A run that was started must have been joined.
  ~LinuxWorld() override;

  // Starts the first thread, and the clock with it. Every thread runs `body`, by default rt::runThread.
  void start(rt::M& first, Body body = {});
  // From any thread: every call that waits throws RunEnded from now on.
  void finish();
  [[nodiscard]] bool finished() const { return finished_.load() != 0; }
  // Readable once the run is over.
  [[nodiscard]] Fd finishedFd() const { return finishedFlag_.fd(); }
  // Waits until the run is over, for at most `timeout`, and tells whether it is.
  bool waitUntilFinished(Duration timeout);
  // Waits for the run to end, and for all its threads.
  void join();
  [[nodiscard]] const Clock& clock() const { return clock_; }

  [[nodiscard]] rt::Mode mode() const final { return rt::Mode::Threads; }
  Time now() final { return clock_.now(); }

  void startThread(rt::M& m, rt::M& thread) final;
  bool sleep(rt::M& m, Duration timeout) final;
  void wake(rt::M& m, rt::M& sleeper) final;
  void nap(rt::M& m, Duration duration) final;
  void relax(rt::M& m) final;
  Duration compute(rt::M& m, Duration duration, bool interruptible) final;
  // compute() watches the flag itself.
  void signal(rt::M& /*m*/, rt::M& /*target*/) final {}
  void block(rt::M& m, Duration duration) final { nap(m, duration); }
  void end(rt::M& /*m*/) final { finish(); }

  void pollInit(rt::M& /*m*/) final {}
  IoError pollAdd(rt::M& m, Fd fd, std::uint64_t data, Trigger trigger) override;
  void pollRemove(rt::M& /*m*/, Fd fd) final { epoll_.remove(fd); }
  rt::IoResult pollWait(rt::M& m, std::span<rt::KernelEvent> events, int timeoutMs) final;
  void sendBreak(rt::M& /*m*/) final { break_.raise(); }
  void drainBreak(rt::M& /*m*/) final { break_.clear(); }

  // Address::native points to a sockaddr_in or a sockaddr_in6. tcp::localPort() tells a listener's port.
  rt::IoResult listen(rt::M& m, const rt::Address& address) override;
  rt::IoResult accept(rt::M& m, Fd listener) override;
  rt::IoResult connect(rt::M& m, const rt::Address& address) override;
  IoError connectResult(rt::M& m, Fd fd) final;
  rt::IoResult read(rt::M& m, Fd fd, void* buffer, std::size_t size) final;
  rt::IoResult write(rt::M& m, Fd fd, const void* buffer, std::size_t size) final;
  IoError shutdown(rt::M& m, Fd fd) final;
  void close(rt::M& m, Fd fd) final;
  bool waitFd(rt::M& m, Fd fd, Direction direction, Duration timeout) final;
  // The address that accept() was given with that socket, once. A reset may have left no other way to learn
  // it.
  tcp::SocketAddress takeAcceptedPeer(Fd fd);

 protected:
  // Notes the new socket, if there is one, so that it is closed at the end.
  rt::IoResult own(rt::IoResult opened);

 private:
  struct Thread;

  static Thread& threadOf(rt::M& m);
  void throwIfFinished() const;

  Clock clock_;
  Body body_;
  std::atomic<std::uint32_t> started_{0};
  std::atomic<std::uint32_t> finished_{0};
  const Flag finishedFlag_;
  const Flag break_;
  const Epoll epoll_;

  std::mutex threadsMutex_;
  std::vector<std::unique_ptr<Thread>> threads_;
  std::size_t running_ = 0;
  std::condition_variable allReturned_;

  std::mutex socketsMutex_;
  std::vector<bool> sockets_;  // by fd
  std::unordered_map<Fd, tcp::SocketAddress> acceptedPeers_;
};

}  // namespace gmpsim::real
