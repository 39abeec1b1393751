#include "real/pollers/linux_uring.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

namespace gmpsim::real {
namespace {

// What an entry carries in place of a ticket.
constexpr std::uint64_t kBreakEntry = std::uint64_t{1} << 62;
constexpr std::uint64_t kCancelEntry = kBreakEntry + 1;

}  // namespace

LinuxUring::LinuxUring(const LinuxThreads& threads, PeerSockets& sockets)
    : threads_(threads), sockets_(sockets), filler_(tcp::kLargestFiller) {
  io_uring_sqe* entry = uring_.nextEntry();
  io_uring_prep_poll_add(entry, threads.finishedFd(), POLLIN);
  io_uring_sqe_set_data64(entry, kBreakEntry);
  uring_.submit();
}

LinuxUring::~LinuxUring() {
  uring_.cancelAll();
  std::array<rt::Readiness, 1> event;
  while (reap(event) > 0) {
  }
  for (const Record& record : records_) {
    if (record.completed && record.operation.call == Call::Accept && record.result >= 0) close(record.result);
  }
}

void LinuxUring::prepare(io_uring_sqe* entry, const rt::Operation& operation) {
  const std::size_t ticket = operation.ticket();
  if (operation.cancels) {
    io_uring_prep_cancel64(entry, ticket, 0);
    return io_uring_sqe_set_data64(entry, kCancelEntry);
  }
  const std::lock_guard<std::mutex> locked(reapMutex_);
  if (ticket >= records_.size()) records_.resize(ticket + 1);
  Record& record = records_[ticket];
  record = {.operation = operation, .peerSize = sizeof record.peer};
  void* const buffer = operation.buffer != nullptr ? operation.buffer : filler_.data();
  const std::size_t size =
      operation.buffer != nullptr ? operation.size : std::min(operation.size, filler_.size());
  if (operation.call == Call::Read) {
    io_uring_prep_recv(entry, operation.fd, buffer, size, 0);
  } else if (operation.call == Call::Write) {
    io_uring_prep_send(entry, operation.fd, buffer, size, MSG_NOSIGNAL);
  } else if (operation.call == Call::Accept) {
    io_uring_prep_accept(entry, operation.fd, reinterpret_cast<sockaddr*>(&record.peer), &record.peerSize,
                         SOCK_NONBLOCK | SOCK_CLOEXEC);
  } else {  // the connection has been begun, and only its outcome is awaited
    io_uring_prep_poll_add(entry, operation.fd, POLLOUT);
  }
  io_uring_sqe_set_data64(entry, ticket);
}

rt::IoResult LinuxUring::submit(rt::M& /*m*/, std::span<const rt::Operation> operations) {
  const std::lock_guard<std::mutex> locked(submitMutex_);
  for (const rt::Operation& operation : operations) prepare(uring_.nextEntry(), operation);
  uring_.submit();
  return {0, IoError::InProgress};
}

void LinuxUring::sendBreak(rt::M& /*m*/) {
  const std::lock_guard<std::mutex> locked(submitMutex_);
  io_uring_sqe* entry = uring_.nextEntry();
  io_uring_prep_nop(entry);
  io_uring_sqe_set_data64(entry, kBreakEntry);
  uring_.submit();
}

// It touches neither queue, so it holds neither mutex.
bool LinuxUring::sleep(Duration timeout) {
  __kernel_timespec longest{timeout / kSecond, timeout % kSecond};
  io_uring_getevents_arg limits{};
  limits.sigmask_sz = _NSIG / 8;
  limits.ts = timeout < kForever ? reinterpret_cast<std::uintptr_t>(&longest) : 0;
  const int result = io_uring_enter2(static_cast<unsigned>(uring_.get()->ring_fd), 0, 1,
                                     IORING_ENTER_GETEVENTS | IORING_ENTER_EXT_ARG,
                                     reinterpret_cast<sigset_t*>(&limits), sizeof limits);
  if (result < 0 && result != -ETIME && result != -EINTR) failSystem("wait in io_uring", -result);
  return result != -EINTR;
}

std::size_t LinuxUring::reap(std::span<rt::Readiness> events) {
  const std::lock_guard<std::mutex> locked(reapMutex_);
  std::size_t count = 0;
  io_uring_cqe* completion = nullptr;
  while (count < events.size() && io_uring_peek_cqe(uring_.get(), &completion) == 0) {
    const std::uint64_t ticket = completion->user_data;
    const int result = completion->res;
    io_uring_cqe_seen(uring_.get(), completion);
    if (ticket == kCancelEntry) continue;
    events[count] = {rt::Readiness::kBreak, mask::kIn};
    if (ticket != kBreakEntry) {
      Record& record = records_[ticket];
      record.result = result;
      record.completed = true;
      const bool writes = directionOf(record.operation.call) == Direction::Write;
      events[count] = {record.operation.token, writes ? mask::kOut : mask::kIn};
    }
    ++count;
  }
  return count;
}

rt::IoResult LinuxUring::wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                              std::span<const rt::Watch> /*set*/) {
  threads_.throwIfFinished();  // the completion that told of it may have been taken already
  const bool interrupted = timeout != 0 && !sleep(timeout);
  const auto taken = events.first(reap(events));
  const auto isBreak = [](const rt::Readiness& event) { return event.token == rt::Readiness::kBreak; };
  // It was meant for the M that sleeps.
  if (timeout == 0 && std::any_of(taken.begin(), taken.end(), isBreak)) sendBreak(m);
  if (interrupted && taken.empty()) return {0, IoError::Interrupted};
  return {std::ssize(taken)};
}

rt::IoResult LinuxUring::resultOf(rt::M& m, const rt::Operation& operation) {
  std::unique_lock<std::mutex> locked(reapMutex_);
  records_[operation.ticket()].completed = false;
  const Record record = records_[operation.ticket()];
  locked.unlock();
  if (record.result == -ECANCELED) return {0, IoError::Cancelled};
  if (record.result < 0) errno = -record.result;
  rt::IoResult result = tcp::resultOf(record.result);
  if (operation.call == Call::Accept) {
    result.peer = ntohl(record.peer.sin_addr.s_addr);
    return sockets_.admit(m, operation.fd, result);
  }
  if (operation.call == Call::Connect) return {0, result.error};
  return operation.call == Call::Read && record.result == 0 ? rt::IoResult{0, IoError::Eof} : result;
}

}  // namespace gmpsim::real
