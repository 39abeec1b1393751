// What each poller makes of the time for which the scheduler would like to wait.
#pragma once

#include <algorithm>

#include "core/config/policy.hpp"

namespace gmpsim::rt {

inline constexpr Duration kLongestPollTimeout = 1'000'000 * kSecond;

// epoll_wait and poll take milliseconds. Go rounds down, so that a timer is late by as little as possible.
// But under a millisecond becomes a whole one, as 0 would be a busy loop: that is why short sleeps last a
// millisecond in an idle Go program. Windows takes milliseconds too, but there Go also sets a timer, in units
// of 100 ns, that posts to the port.
constexpr Duration pollTimeout(const Policy& policy, Duration delay) {
  constexpr Duration kIocpTimerUnit = 100;
  if (delay == 0 || delay >= kForever) return delay;
  const Duration bounded = std::min(delay, kLongestPollTimeout);
  if (policy.poller == PollerKind::Kqueue || policy.poller == PollerKind::IoUring) return bounded;
  const bool timerIsFirst = policy.poller == PollerKind::Iocp && policy.iocpTimer && delay < kMillisecond;
  const Duration unit = timerIsFirst ? kIocpTimerUnit : kMillisecond;
  return std::max(bounded / unit * unit, unit);
}

// Rounded up, and -1 for none: as epoll_wait and poll take it, and as the trace shows it.
constexpr int inMilliseconds(Duration timeout) {
  return timeout >= kForever ? -1 : static_cast<int>((timeout + kMillisecond - 1) / kMillisecond);
}

}  // namespace gmpsim::rt
