#include "real/linux_epoll.hpp"

#include <sys/epoll.h>

#include <cerrno>
#include <vector>

#include "core/poll/poll_timeout.hpp"
#include "real/linux_sockets.hpp"

namespace gmpsim::real {

LinuxEpoll::LinuxEpoll(const LinuxThreads& threads) : threads_(threads) {
  epoll_.add(break_.fd(), EPOLLIN, rt::Readiness::kBreak);
  epoll_.add(threads.finishedFd(), EPOLLIN, rt::Readiness::kBreak);
}

IoError LinuxEpoll::add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) {
  const bool added = epoll_.tryAdd(fd, tcp::epollEvents(trigger), token) == 0;
  return keepErrno(m, {0, added ? IoError::None : IoError::Other}).error;
}

rt::IoResult LinuxEpoll::wait(rt::M& /*m*/, std::span<rt::Readiness> events, Duration timeout,
                              std::span<const rt::Watch> /*set*/) {
  thread_local std::vector<epoll_event> raw;
  raw.resize(events.size());
  const int count =
      epoll_wait(epoll_.fd(), raw.data(), static_cast<int>(raw.size()), rt::inMilliseconds(timeout));
  threads_.throwIfFinished();
  if (count < 0 && errno == EINTR) return {0, IoError::Interrupted};
  orFail(count, "wait in epoll");
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
    events[i] = {raw[i].data.u64, raw[i].events};
  }
  return {count};
}

}  // namespace gmpsim::real
