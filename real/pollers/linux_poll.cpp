#include "real/pollers/linux_poll.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <tuple>

#include "core/poll/poll_timeout.hpp"

namespace gmpsim::real {
namespace {

constexpr std::size_t kOwnEntries = 2;
static_assert(POLLIN == mask::kIn && POLLOUT == mask::kOut && POLLERR == mask::kErr && POLLHUP == mask::kHup);

}  // namespace

LinuxPoll::LinuxPoll(const LinuxThreads& threads) : threads_(threads) {
  std::array<int, 2> ends{};
  orFail(pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK), "create a pipe");
  readEnd_ = OwnedFd(ends[0]);
  writeEnd_ = OwnedFd(ends[1]);
  entries_ = {{readEnd_.get(), POLLIN, 0}, {threads.finishedFd(), POLLIN, 0}};
}

rt::IoResult LinuxPoll::wait(rt::M& /*m*/, std::span<rt::Readiness> events, Duration timeout,
                             std::span<const rt::Watch> set) {
  entries_.resize(kOwnEntries + set.size());
  // Linux reports a hang-up even of an entry that asks for nothing, and would do so at every call until the
  // socket was closed. It skips a negative fd.
  for (std::size_t i = 0; i < set.size(); ++i)
    entries_[kOwnEntries + i] = {set[i].wanted != 0 ? set[i].fd : kNoFd, static_cast<short>(set[i].wanted),
                                 0};
  const int found = poll(entries_.data(), entries_.size(), rt::inMilliseconds(timeout));
  threads_.throwIfFinished();
  if (found < 0 && errno == EINTR) return {0, IoError::Interrupted};
  const std::size_t wanted = std::min(events.size(), static_cast<std::size_t>(orFail(found, "wait in poll")));
  std::size_t count = 0;
  for (std::size_t i = 0; i < entries_.size() && count < wanted; ++i) {
    if (entries_[i].revents == 0) continue;
    const std::uint64_t token = i < kOwnEntries ? rt::Readiness::kBreak : set[i - kOwnEntries].token;
    events[count] = {token, static_cast<std::uint32_t>(entries_[i].revents)};
    ++count;
  }
  return {static_cast<std::int64_t>(count)};
}

// A pipe that is full is readable, which is all that is wanted.
void LinuxPoll::sendBreak(rt::M& /*m*/) {
  const char byte = 0;
  std::ignore = write(writeEnd_.get(), &byte, 1);
}

void LinuxPoll::drainBreak(rt::M& /*m*/) {
  char byte = 0;
  while (read(readEnd_.get(), &byte, 1) == 1) {
  }
}

}  // namespace gmpsim::real
