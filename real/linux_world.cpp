#include "real/linux_world.hpp"

#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>
#include <thread>

#include "core/base/text.hpp"
#include "core/sched/runtime.hpp"

namespace gmpsim::real {

using rt::IoResult;
using rt::M;

namespace {

// The goroutine may be on another thread by the time that it asks why its call has failed.
IoResult keepErrno(M& m, IoResult result) {
  const IoError error = result.error;
  const bool failed = error != IoError::None && error != IoError::Again && error != IoError::Eof &&
                      error != IoError::InProgress;
  if (failed && m.curg != nullptr) m.curg->osError = errno;
  return result;
}

}  // namespace

struct alignas(64) LinuxWorld::Thread {
  static constexpr std::uint32_t kAwake = 0, kAsleep = 1, kWoken = 2;

  explicit Thread(M& itsM) : m(itsM) { m.host = this; }
  void wake() {
    if (state.exchange(kWoken) == kAsleep) futexWakeAll(state);
  }

  M& m;
  std::atomic<std::uint32_t> state{kAwake};
  std::vector<epoll_event> events;
  std::thread handle;
};

LinuxWorld::LinuxWorld() {
  raiseDescriptorLimit();
  epoll_.add(break_.fd(), EPOLLIN, rt::KernelEvent::kBreak);
  epoll_.add(finishedFd(), EPOLLIN, rt::KernelEvent::kBreak);
}

LinuxWorld::~LinuxWorld() {
  for (std::size_t fd = 0; fd < sockets_.size(); ++fd) {
    if (sockets_[fd]) ::close(static_cast<Fd>(fd));
  }
}

LinuxWorld::Thread& LinuxWorld::threadOf(M& m) { return *static_cast<Thread*>(m.host); }

void LinuxWorld::throwIfFinished() const {
  if (finished()) throw rt::RunEnded();
}

void LinuxWorld::start(M& first, Body body) {
  body_ = body ? std::move(body) : rt::runThread;
  startThread(first, first);
  futexWait(started_, 0, kForever);
}

void LinuxWorld::startThread(M& /*m*/, M& thread) {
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
      if (--running_ == 0) allReturned_.notify_all();
    });
  } catch (const std::system_error& error) {
    throw Error("cannot start a thread beside the " + formatCount(static_cast<std::int64_t>(running_)) +
                " that are running: " + error.code().message() +
                "; the machine limits threads (ulimit -u) and memory (ulimit -v)");
  }
  ++running_;
}

void LinuxWorld::finish() {
  if (finished_.exchange(1) != 0) return;
  futexWakeAll(finished_);
  finishedFlag_.raise();
  const std::lock_guard<std::mutex> locked(threadsMutex_);
  for (const auto& thread : threads_) thread->wake();
}

bool LinuxWorld::waitUntilFinished(Duration timeout) {
  futexWait(finished_, 0, after(readClock(), timeout));
  return finished();
}

void LinuxWorld::join() {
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

bool LinuxWorld::sleep(M& m, Duration timeout) {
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

void LinuxWorld::wake(M& /*m*/, M& sleeper) { threadOf(sleeper).wake(); }

void LinuxWorld::nap(M& /*m*/, Duration duration) {
  if (duration > 0) waitUntilFinished(duration);
  throwIfFinished();
}

void LinuxWorld::relax(M& /*m*/) {
  constexpr int kPauses = 30;
  throwIfFinished();
  for (int i = 0; i < kPauses; ++i) pauseCpu();
}

// The thread's own CPU clock says what is still owed. Reading it is a system call, so the spin itself goes by
// the wall clock, which cannot run slower.
Duration LinuxWorld::compute(M& m, Duration duration, bool interruptible) {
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

IoError LinuxWorld::pollAdd(M& m, Fd fd, std::uint64_t data, Trigger trigger) {
  const bool added = epoll_.tryAdd(fd, tcp::epollEvents(trigger), data) == 0;
  return keepErrno(m, {0, added ? IoError::None : IoError::Other}).error;
}

IoResult LinuxWorld::pollWait(M& m, std::span<rt::KernelEvent> events, int timeoutMs) {
  std::vector<epoll_event>& raw = threadOf(m).events;
  raw.resize(events.size());
  const int count = epoll_wait(epoll_.fd(), raw.data(), static_cast<int>(raw.size()), timeoutMs);
  throwIfFinished();
  if (count < 0 && errno == EINTR) return {0, IoError::Interrupted};
  orFail(count, "wait in epoll");
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i)
    events[i] = {raw[i].data.u64, raw[i].events};
  return {count};
}

IoResult LinuxWorld::own(IoResult opened) {
  if (opened.error != IoError::None && opened.error != IoError::InProgress) return opened;
  const auto fd = static_cast<std::size_t>(opened.value);
  const std::lock_guard<std::mutex> locked(socketsMutex_);
  if (fd >= sockets_.size()) sockets_.resize(fd + 1);
  sockets_[fd] = true;
  return opened;
}

IoResult LinuxWorld::listen(M& m, const rt::Address& address) {
  return own(keepErrno(m, tcp::listen(address.native)));
}

IoResult LinuxWorld::accept(M& m, Fd listener) {
  tcp::SocketAddress peer{};
  const IoResult result = own(keepErrno(m, tcp::accept(listener, &peer)));
  if (result.error != IoError::None) return result;
  const std::lock_guard<std::mutex> locked(socketsMutex_);
  acceptedPeers_[static_cast<Fd>(result.value)] = peer;
  return result;
}

tcp::SocketAddress LinuxWorld::takeAcceptedPeer(Fd fd) {
  const std::lock_guard<std::mutex> locked(socketsMutex_);
  return acceptedPeers_.extract(fd).mapped();
}

IoResult LinuxWorld::connect(M& m, const rt::Address& address) {
  return own(keepErrno(m, tcp::connect(address.native)));
}
IoError LinuxWorld::connectResult(M& m, Fd fd) { return keepErrno(m, {0, tcp::connectResult(fd)}).error; }
IoError LinuxWorld::shutdown(M& m, Fd fd) { return keepErrno(m, {0, tcp::shutdown(fd)}).error; }

IoResult LinuxWorld::read(M& m, Fd fd, void* buffer, std::size_t size) {
  return keepErrno(m, tcp::read(fd, buffer, size));
}

IoResult LinuxWorld::write(M& m, Fd fd, const void* buffer, std::size_t size) {
  return keepErrno(m, tcp::write(fd, buffer, size));
}

void LinuxWorld::close(M& /*m*/, Fd fd) {
  {  // first, as another thread may be given the number as soon as it is closed
    const std::lock_guard<std::mutex> locked(socketsMutex_);
    sockets_[static_cast<std::size_t>(fd)] = false;
  }
  ::close(fd);
}

bool LinuxWorld::waitFd(M& /*m*/, Fd fd, Direction direction, Duration timeout) {
  const auto wanted = static_cast<short>(direction == Direction::Read ? POLLIN : POLLOUT);
  std::array<pollfd, 2> watched{{{fd, wanted, 0}, {finishedFd(), POLLIN, 0}}};
  const timespec longest = toTimespec(timeout);
  const int count = ppoll(watched.data(), watched.size(), &longest, nullptr);
  throwIfFinished();
  return count > 0;
}

}  // namespace gmpsim::real
