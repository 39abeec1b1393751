#include "core/poll/epoll_backend.hpp"

#include <algorithm>

namespace gmpsim::rt {
namespace {

// Rounds down, so that a timer is late by as little as possible. But under a millisecond becomes a whole one,
// as 0 would be a busy loop: that is why short sleeps last a millisecond in an idle Go program.
int epollTimeout(Duration timeout) {
  constexpr Duration kLongestMs = 1'000'000'000;
  if (timeout >= kForever) return -1;
  if (timeout == 0) return 0;
  return static_cast<int>(std::clamp<Duration>(timeout / kMillisecond, 1, kLongestMs));
}

// A hang-up or an error wakes both directions, whose system calls then find out which it was.
void decodeMask(Readiness& event) {
  constexpr std::uint32_t kBroken = mask::kHup | mask::kErr;
  event.readable = (event.flags & (mask::kIn | mask::kReadHup | kBroken)) != 0;
  event.writable = (event.flags & (mask::kOut | kBroken)) != 0;
  event.failed = event.flags == mask::kErr;
}

}  // namespace

IoResult EpollBackend::wait(M& m, std::span<Readiness> events, Duration timeout) {
  const IoResult result = epollWait(m, events, epollTimeout(timeout));
  for (Readiness& event : events.first(static_cast<std::size_t>(result.value))) decodeMask(event);
  return result;
}

int EpollBackend::tracedTimeout(Duration timeout) const { return epollTimeout(timeout); }

}  // namespace gmpsim::rt
