#include "sim/pollers/watching_poller.hpp"

namespace gmpsim::sim {

void WatchingPoller::init(rt::M& m) {
  os_.clock.enter(m, 2 * os_.costs.syscall);
  os_.kernel.watchWith(*this, descriptors_);
}

void WatchingPoller::woken(Fd fd, Direction direction) {
  forHalves(fd, direction, [&](Half half) { halfWoken(half); });
}

void WatchingPoller::wakeSleeper() {
  ++wakeUps_;
  os_.waits.wakePoller();
}

void WatchingPoller::sendBreak(rt::M& m) {
  os_.clock.enter(m, os_.costs.syscall);
  const bool wakes = os_.waits.pollerAsleep();
  breakPending_ = true;
  wakeSleeper();
  if (wakes) m.charge(os_.costs.futexWakeCall);
}

void WatchingPoller::drainBreak(rt::M& /*m*/) { breakPending_ = false; }

std::size_t WatchingPoller::reportBreak(std::span<rt::Readiness> events, std::size_t count) const {
  if (!breakPending_ || count == events.size()) return count;
  events[count] = {rt::Readiness::kBreak, mask::kIn};
  return count + 1;
}

void WatchingPoller::relayBreak(rt::M& m, Duration timeout) const {
  if (breakPending_ && timeout == 0) m.charge(os_.costs.syscall);
}

}  // namespace gmpsim::sim
