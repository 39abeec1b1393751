// Everything that the runtime needs from outside itself. The simulator and the real machine each supply
// one World; the runtime makes no system call of its own and never asks which it has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/config/policy.hpp"
#include "core/sched/shared.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim::rt {

struct M;

// Unwinds a thread once the run is over. Only the calls marked "waits" may throw it.
struct RunEnded {};

struct IoResult {
  std::int64_t value = 0;  // bytes moved, or a new fd
  IoError error = IoError::None;
  std::uint32_t peer = 0;  // of an accept in a scenario: the client connection
};

struct Address {
  std::uint32_t index = 0;       // in a scenario: the listener or the backend
  std::uint64_t seed = 0;        // in a scenario: the random stream of the backend's side
  const void* native = nullptr;  // otherwise: the world's own kind of address
};

struct KernelEvent {
  static constexpr std::uint64_t kBreak = ~std::uint64_t{0};  // the data of the break eventfd

  std::uint64_t data = 0;
  std::uint32_t mask = 0;
};

class World {
 public:
  virtual ~World() = default;

  [[nodiscard]] virtual Mode mode() const = 0;
  // With Threads: the clock. In the other modes the world keeps M::clock right.
  virtual Time now() = 0;
  // The CPU time of all threads so far, or 0 if the world does not count it.
  virtual Duration cpuUsed(Time /*now*/) { return 0; }
  // With Timed: m's clock has reached its horizon. Returns once m is the earliest again.
  virtual void catchUp(M& /*m*/) {}
  // With Hooked: m is about to make a shared operation. Must not throw.
  virtual void offerSwitch(M& /*m*/) {}

  // Calls runThread(thread) on a new thread. Throws Error if there is none to be had.
  virtual void startThread(M& m, M& thread) = 0;
  // Waits for a wake-up, for at most `timeout`. One that came earlier is remembered, once. False on timeout.
  virtual bool sleep(M& m, Duration timeout) = 0;
  virtual void wake(M& m, M& sleeper) = 0;
  // Waits, as usleep does.
  virtual void nap(M& m, Duration duration) = 0;
  // Waits for a moment, on the CPU: one turn of a loop that needs another thread to act.
  virtual void relax(M& m) = 0;
  // Waits while using the CPU. If `interruptible`, a signal ends it early. Returns the time not yet spent.
  virtual Duration compute(M& m, Duration duration, bool interruptible) = 0;
  // Sent after target.preempt has been set.
  virtual void signal(M& m, M& target) = 0;
  // Waits in a blocking system call.
  virtual void block(M& m, Duration duration) = 0;
  // The run is over: every call that waits, now or later, throws RunEnded or never returns.
  virtual void end(M& m) = 0;

  virtual void pollInit(M& m) = 0;
  // Registers for IN, OUT and RDHUP.
  virtual IoError pollAdd(M& m, Fd fd, std::uint64_t data, Trigger trigger) = 0;
  virtual void pollRemove(M& m, Fd fd) = 0;
  // Waits, as epoll_wait does. The result is the number of events, or Interrupted.
  virtual IoResult pollWait(M& m, std::span<KernelEvent> events, int timeoutMs) = 0;
  virtual void sendBreak(M& m) = 0;
  virtual void drainBreak(M& m) = 0;

  // Sockets never block. A null buffer stands for bytes whose content does not matter.
  virtual IoResult listen(M& m, const Address& address) = 0;
  virtual IoResult accept(M& m, Fd listener) = 0;
  // Gives an fd with InProgress or with no error.
  virtual IoResult connect(M& m, const Address& address) = 0;
  // SO_ERROR, or InProgress.
  virtual IoError connectResult(M& m, Fd fd) = 0;
  // The end of the stream is Eof.
  virtual IoResult read(M& m, Fd fd, void* buffer, std::size_t size) = 0;
  virtual IoResult write(M& m, Fd fd, const void* buffer, std::size_t size) = 0;
  virtual IoError shutdown(M& m, Fd fd) = 0;
  virtual void close(M& m, Fd fd) = 0;
  // Waits until the socket is ready, as a blocking socket would. False on timeout.
  virtual bool waitFd(M& m, Fd fd, Direction direction, Duration timeout) = 0;
};

}  // namespace gmpsim::rt
