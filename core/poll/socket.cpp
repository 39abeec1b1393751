#include "core/poll/socket.hpp"

#include <algorithm>

#include "core/poll/poll_wait.hpp"
#include "core/sched/syscall.hpp"

namespace gmpsim::rt {
namespace {

IoResult failure(IoError error) { return {0, error}; }

// What a transfer does next, while it holds its lock.
enum class TransferStep : std::uint8_t { SystemCall, WaitInPoller, WaitWithoutPoller, Done };

// Before the first system call, and after each wait. A wait that gives Again is to be repeated.
TransferStep stepAfterCheck(const IoResult& total, std::size_t size) {
  if (total.error == IoError::Again) return TransferStep::WaitInPoller;
  const bool moreWanted = total.error == IoError::None && std::cmp_less(total.value, size);
  return moreWanted ? TransferStep::SystemCall : TransferStep::Done;
}

template <Call Which>
TransferStep stepAfterCall(const IoResult& total, std::size_t size, IoModel model) {
  if (total.error == IoError::Again) {
    return model == IoModel::Netpoll ? TransferStep::WaitInPoller : TransferStep::WaitWithoutPoller;
  }
  // A signal, or a connection that was reset while it waited to be accepted, is no news to the caller.
  const bool passing =
      total.error == IoError::Interrupted || (Which == Call::Accept && total.error == IoError::Aborted);
  // A read returns what there is, but a write goes on until all has been taken.
  const bool partial =
      Which == Call::Write && total.error == IoError::None && std::cmp_less(total.value, size);
  return passing || partial ? TransferStep::SystemCall : TransferStep::Done;
}

}  // namespace

// A lock that is free costs no frame, since the Task is then empty.
Task<> Socket::lock(G& g, Direction direction, IoError& error) {
  const FdMutex::Attempt attempt = mutex_.tryLock(*g.m, direction);
  if (attempt == FdMutex::Attempt::Locked) return {};
  return lockSlowly(g, direction, attempt, error);
}

Task<> Socket::lockSlowly(G& g, Direction direction, FdMutex::Attempt attempt, IoError& error) {
  while (attempt == FdMutex::Attempt::MustWait) {
    co_await mutex_.queue(direction).acquire(g, WaitReason::FdLock, 0, fd_);
    attempt = mutex_.tryLock(*g.m, direction);
  }
  if (attempt == FdMutex::Attempt::Closed) error = IoError::Closed;
}

Task<> Socket::unlock(G& g, Direction direction) {
  const bool lastUser = mutex_.unlock(*g.m, direction);
  return lastUser ? destroy(g) : Task<>();
}

Task<> Socket::release(G& g) {
  const bool lastUser = mutex_.release(*g.m);
  return lastUser ? destroy(g) : Task<>();
}

// `total` gathers the bytes moved, or becomes the accepted socket.
template <Call Which>
Suspension Socket::systemCall(G& g, char* buffer, std::size_t size, IoResult& total) {
  M& m = *g.m;
  enterSyscall(g, Which, fd_);
  char* const rest = buffer != nullptr ? buffer + total.value : nullptr;
  const std::size_t part = std::min(size - static_cast<std::size_t>(total.value), kLargestTransfer);
  const IoResult result = [&] {
    if (Which == Call::Accept) return m.world.sockets.accept(m, fd_);
    if (Which == Call::Read) return m.world.sockets.read(m, fd_, rest, part);
    return m.world.sockets.write(m, fd_, rest, part);
  }();
  total = {total.value + (result.error == IoError::None ? result.value : 0), result.error, result.peer};
  return exitSyscall(g, Which, fd_, result.error, result.value);
}

// The steps at the top of socket.hpp. Every idle connection holds one of these frames, so it has few
// variables, and awaits the poller itself.
template <Call Which, Poller::Style How>
Task<IoResult> Socket::transferBy(G& g, char* buffer, std::size_t size, bool whole, Time until) {
  // These are static because g++ would give even a constant a place in the frame.
  static constexpr Direction kDirection = directionOf(Which);
  static constexpr WaitFor kWait = How == Poller::Style::Arming ? WaitFor::ArmedEvent : WaitFor::Event;
  TransferStep next{};
  IoResult total;
  do {  // io.ReadFull makes a whole Read for each part
    co_await lock(g, kDirection, total.error);
    if (total.error != IoError::None) break;
    if (until != kForever) descriptor_->limit(*g.m, until, kDirection);
    // As in Go, a read of no bytes succeeds even after its deadline.
    if (size > 0 || Which == Call::Write) total.error = descriptor_->reset(*g.m, kDirection);

    next = stepAfterCheck(total, size);
    while (next != TransferStep::Done) {
      if (next == TransferStep::SystemCall) {
        if constexpr (How == Poller::Style::Completion) {
          co_await operate(g, Which, buffer, size, total);
        } else {
          co_await systemCall<Which>(g, buffer, size, total);
        }
        next = stepAfterCall<Which>(total, size, g.m->rt.policy.ioModel);
      } else if (next == TransferStep::WaitInPoller) {
        const auto waited = co_await PollWait<kWait>(g, *descriptor_, kDirection, fd_);
        total.error = waited;
        next = stepAfterCheck(total, size);
      } else {
        co_await waitWithoutPoller(g, kDirection, total.error);
        next = stepAfterCheck(total, size);
      }
    }
    if (until != kForever) descriptor_->limit(*g.m, kForever, kDirection);
    co_await unlock(g, kDirection);
  } while (whole && total.error == IoError::None && std::cmp_less(total.value, size));
  co_return total;
}

template <Call Which>
Task<IoResult> Socket::transfer(G& g, char* buffer, std::size_t size, bool whole, Time until) {
  using Style = Poller::Style;
  const Style style = g.m->rt.poller.style();
  if (style == Style::Readiness) [[likely]]
    return transferBy<Which, Style::Readiness>(g, buffer, size, whole, until);
  if (style == Style::Arming) return transferBy<Which, Style::Arming>(g, buffer, size, whole, until);
  return transferBy<Which, Style::Completion>(g, buffer, size, whole, until);
}

Task<IoResult> Socket::read(G& g, void* buffer, std::size_t size, bool whole, Time until) {
  return transfer<Call::Read>(g, static_cast<char*>(buffer), size, whole, until);
}

Task<IoResult> Socket::write(G& g, const void* buffer, std::size_t size, Time until) {
  return transfer<Call::Write>(g, static_cast<char*>(const_cast<void*>(buffer)), size, false, until);
}

Task<IoResult> Socket::accept(G& g, Socket& accepted, Time until) {
  const auto result = co_await transfer<Call::Accept>(g, nullptr, 1, false, until);
  if (result.error != IoError::None) co_return result;
  const auto opened = co_await accepted.adopt(g, static_cast<Fd>(result.value), SocketRole::Accepted);
  co_return opened.error != IoError::None ? opened : result;
}

Task<IoResult> Socket::adopt(G& g, Fd fd, SocketRole role) {
  fd_ = fd;
  const IoError error = g.m->rt.poller.open(*g.m, fd, role, descriptor_);
  if (error == IoError::None) co_return IoResult{fd};
  co_await closeFd(g);
  co_return failure(error);
}

Task<IoResult> Socket::listen(G& g, Address address) {
  enterSyscall(g, Call::Listen);
  const IoResult result = g.m->world.sockets.listen(*g.m, address);
  co_await exitSyscall(g, Call::Listen, kNoFd, result.error, result.value);
  if (result.error != IoError::None) co_return result;
  const auto opened = co_await adopt(g, static_cast<Fd>(result.value), SocketRole::Listener);
  co_return opened;
}

Task<IoResult> Socket::connect(G& g, Address address, Time until) {
  const auto begun = co_await beginConnect(g, address);
  if (!begun.hasNewFd()) co_return begun;
  if (until != kForever) descriptor_->limit(*g.m, until, Direction::Write);
  const auto finished = co_await finishConnect(g, begun.error);
  if (until != kForever && finished.error == IoError::None)
    descriptor_->limit(*g.m, kForever, Direction::Write);
  co_return finished;
}

Task<IoResult> Socket::beginConnect(G& g, Address address) {
  enterSyscall(g, Call::Connect);
  const IoResult begun = g.m->world.sockets.connect(*g.m, address);
  co_await exitSyscall(g, Call::Connect, kNoFd, begun.error, begun.value);
  if (!begun.hasNewFd()) co_return begun;
  const auto opened = co_await adopt(g, static_cast<Fd>(begun.value), SocketRole::Dialed);
  co_return opened.error != IoError::None ? opened : begun;
}

// There is no reset: it relies on the first report that the socket is writable.
Task<> Socket::waitForConnection(G& g, IoError& error) {
  const Poller::Style style = g.m->rt.poller.style();
  if (g.m->rt.policy.ioModel != IoModel::Netpoll) {
    co_await waitWithoutPoller(g, Direction::Write, error);
  } else if (style == Poller::Style::Readiness) {
    const auto waited = co_await PollWait<WaitFor::Event>(g, *descriptor_, Direction::Write, fd_);
    error = waited;
  } else if (style == Poller::Style::Arming) {
    const auto waited = co_await PollWait<WaitFor::ArmedEvent>(g, *descriptor_, Direction::Write, fd_);
    error = waited;
  } else {
    IoResult result;
    co_await operate(g, Call::Connect, nullptr, 0, result);
    error = result.error == IoError::Interrupted ? IoError::Again : result.error;
  }
}

Task<IoResult> Socket::finishConnect(G& g, IoError begun) {
  IoError error = begun;
  while (error == IoError::InProgress || error == IoError::Again) {
    co_await waitForConnection(g, error);
    if (error != IoError::None) continue;
    enterSyscall(g, Call::Connect, fd_);
    error = g.m->world.sockets.connectResult(*g.m, fd_);
    co_await exitSyscall(g, Call::Connect, fd_, error);
  }
  if (error != IoError::None) {
    co_await close(g);
    co_return failure(error);
  }
  co_return IoResult{fd_};
}

// What a program without netpoll would do on EAGAIN.
Task<> Socket::waitWithoutPoller(G& g, Direction direction, IoError& error) {
  if (g.m->rt.policy.ioModel == IoModel::BusyPoll) {
    co_await yield(g);
    error = descriptor_->check(*g.m, direction);
    co_return;
  }
  // A blocked thread does not notice Close, so it checks now and then.
  constexpr Duration kCheckEvery = 100 * kMillisecond;
  const Time deadline = descriptor_->deadline(*g.m, direction);
  error = IoError::Again;
  enterSyscall(g, Call::WaitFd, fd_);
  while (error == IoError::Again) {
    M& m = *g.m;
    const Duration left = deadline - m.now();
    const IoError published = descriptor_->check(m, direction);
    if (published != IoError::None || left <= 0) {
      error = published != IoError::None ? published : IoError::Deadline;
    } else if (m.world.sockets.waitFd(m, fd_, direction, std::min(left, kCheckEvery))) {
      error = IoError::None;
    }
  }
  co_await exitSyscall(g, Call::WaitFd, fd_, error);
}

Task<IoResult> Socket::setDeadline(G& g, Duration delay, Direction direction) {
  const bool open = mutex_.reference(*g.m);
  if (!open) co_return failure(IoError::Closed);
  descriptor_->setDeadline(*g.m, delay, direction);
  co_await release(g);
  co_return failure(IoError::None);
}

Task<IoResult> Socket::shutdown(G& g) {
  const bool open = mutex_.reference(*g.m);
  if (!open) co_return failure(IoError::Closed);
  enterSyscall(g, Call::Shutdown, fd_);
  const IoError error = g.m->world.sockets.shutdown(*g.m, fd_);
  co_await exitSyscall(g, Call::Shutdown, fd_, error);
  co_await release(g);
  co_return failure(error);
}

Task<IoResult> Socket::close(G& g) {
  const bool wasOpen = mutex_.close(*g.m);
  if (!wasOpen) co_return failure(IoError::Closed);
  descriptor_->evict(*g.m);
  co_await release(g);
  co_await destroyed_.acquire(g, WaitReason::FdClose, 0, fd_);
  co_return failure(IoError::None);
}

void Socket::closeUnused(M& m) {
  if (descriptor_ == nullptr) return;
  const bool wasOpen = mutex_.close(m);
  if (!wasOpen) return;
  descriptor_->evict(m);
  destroyOnP(m);
}

void Socket::destroyOnP(M& m) {
  m.rt.poller.close(m, *descriptor_, fd_);
  m.emit(m.curg->id, ev::GSyscall{Call::Close, fd_});
  m.world.sockets.close(m, fd_);
  m.emit(m.curg->id, ev::GSysret{Call::Close, fd_});
  destroyed_.release(m, ReadyCause::FdLock);
}

Task<> Socket::closeFd(G& g) {
  enterSyscall(g, Call::Close, fd_);
  g.m->world.sockets.close(*g.m, fd_);
  co_await exitSyscall(g, Call::Close, fd_);
}

Task<> Socket::destroy(G& g) {
  g.m->rt.poller.close(*g.m, *descriptor_, fd_);
  co_await closeFd(g);
  destroyed_.release(*g.m, ReadyCause::FdLock);
}

}  // namespace gmpsim::rt
