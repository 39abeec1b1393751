// Go's poll.FD: a socket whose calls block the goroutine and not the thread.
//
// A read, write or accept goes through these steps:
//   1. Take that direction's lock in the fdMutex, which also keeps the fd from being closed.
//   2. Fail on close or deadline, and discard any stored readiness. That is safe only because the system call
//      comes next, and will see whatever the readiness stood for.
//   3. Make the system call. Data is often there, and then the poller plays no part.
//   4. After EAGAIN, wait on the pollDesc and go back to 3. Readiness is a hint: it may be stale.
//
// With iocp and io_uring, steps 3 and 4 are one operation that the kernel carries out: socket_operations.cpp.
//
// Close marks the fdMutex and evicts the waiters, but the last user closes the fd. Otherwise a goroutine that
// was about to make its call could read from a new connection that had been given the same number.
#pragma once

#include "core/poll/fd_mutex.hpp"
#include "core/sched/goroutine.hpp"

namespace gmpsim::rt {

// It must outlive every call on it. It has no destructor: its user closes it. An `until` is a deadline for
// that call alone.
class Socket {
 public:
  // These three open a fresh Socket; `accept` opens `accepted`, and gives the peer.
  Task<IoResult> listen(G& g, Address address);
  Task<IoResult> accept(G& g, Socket& accepted, Time until = kForever);
  Task<IoResult> connect(G& g, Address address, Time until = kForever);
  // Its two halves, between which others may be given the socket, to end the wait by a write deadline. The
  // first leaves it open if it gives InProgress or no error. The second takes that, and closes it on failure.
  Task<IoResult> beginConnect(G& g, Address address);
  Task<IoResult> finishConnect(G& g, IoError begun);

  // With `whole`, as io.ReadFull. On an error, the value is the number of bytes moved before it.
  Task<IoResult> read(G& g, void* buffer, std::size_t size, bool whole, Time until = kForever);
  Task<IoResult> write(G& g, const void* buffer, std::size_t size, Time until = kForever);
  // `delay` counts from now; kForever clears the deadline.
  Task<IoResult> setDeadline(G& g, Duration delay, Direction direction);
  // Ends the stream in the write direction.
  Task<IoResult> shutdown(G& g);
  // Evicts the goroutines that are parked on it, and waits until the last of them has closed the fd.
  Task<IoResult> close(G& g);
  // For a socket that nobody else can be using. It cannot suspend, so a destructor may call it: the fd is
  // closed as a raw system call, on the P.
  void closeUnused(M& m);
  // Calls `use(pollDesc)` with the fd held open, and cannot suspend either. False if the socket is closed.
  template <class Use>
  bool control(M& m, const Use& use) {
    const bool open = mutex_.reference(m);
    if (!open) return false;
    use(*descriptor_);
    const bool lastUser = mutex_.release(m);
    if (lastUser) destroyOnP(m);
    return true;
  }

  [[nodiscard]] Fd fd() const { return fd_; }

 private:
  static constexpr std::size_t kLargestTransfer = std::size_t{1} << 30;

  // One Read, Write or Accept, from taking the lock to releasing it.
  template <Call Which>
  Task<IoResult> transfer(G& g, char* buffer, std::size_t size, bool whole, Time until);
  template <Call Which, Poller::Style How>
  Task<IoResult> transferBy(G& g, char* buffer, std::size_t size, bool whole, Time until);
  template <Call Which>
  Suspension systemCall(G& g, char* buffer, std::size_t size, IoResult& total);
  // In place of that call and its waits, where the poller reports completions.
  Task<> operate(G& g, Call call, char* buffer, std::size_t size, IoResult& total);
  Task<> submit(G& g, const Operation& operation, IoResult& result);
  Task<> awaitCompletion(G& g, const Operation& operation, IoResult& result);
  Task<> waitForConnection(G& g, IoError& error);
  Task<IoResult> adopt(G& g, Fd fd, SocketRole role);
  // Sets `error` if the socket is closed, and so cannot be locked.
  Task<> lock(G& g, Direction direction, IoError& error);
  Task<> lockSlowly(G& g, Direction direction, FdMutex::Attempt attempt, IoError& error);
  // Each drops a reference, and closes the fd if that was the last of a closed socket.
  Task<> unlock(G& g, Direction direction);
  Task<> release(G& g);
  Task<> waitWithoutPoller(G& g, Direction direction, IoError& error);
  Task<> closeFd(G& g);
  Task<> destroy(G& g);
  void destroyOnP(M& m);

  FdMutex mutex_;
  Semaphore destroyed_;
  PollDesc* descriptor_ = nullptr;
  Fd fd_ = kNoFd;
};

}  // namespace gmpsim::rt
