#include "sim/pollers/simulated_kqueue.hpp"

namespace gmpsim::sim {

// Its cost is a part of accept's and connect's.
IoError SimulatedKqueue::add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) {
  os_.clock.enter(m, 0);
  if (fd >= std::ssize(filters_)) filters_.resize(fd + 1);
  filters_[fd] = {token, true, trigger == Trigger::Edge};
  forHalves(fd, Direction::Both, [&](Half half) { halfWoken(half); });
  return IoError::None;
}

void SimulatedKqueue::remove(rt::M& m, Fd fd) {
  os_.clock.enter(m, 0);
  filters_[fd].registered = false;
  forHalves(fd, Direction::Both, [&](Half half) { notices_.take(half, ReadyListOp::Dropped); });
}

// Go wakes the writer too when the read filter has EV_EOF. A hang-up says that in epoll's terms.
std::uint32_t SimulatedKqueue::flagsOf(Half half) const {
  const std::uint32_t state = os_.kernel.maskOf(half.fd);
  const bool ended = half.direction == Direction::Read && (state & mask::kReadHup) != 0;
  return (state & half.bit()) | (ended ? mask::kHup : 0);
}

void SimulatedKqueue::halfWoken(Half half) {
  if (half.fd >= std::ssize(filters_) || !filters_[half.fd].registered || flagsOf(half) == 0) return;
  notices_.post(half);
  wakeSleeper();
}

std::size_t SimulatedKqueue::collect(std::span<rt::Readiness> events) {
  std::size_t count = 0;
  // A filter without EV_CLEAR goes round to the back, for the next call.
  for (std::size_t left = notices_.size(); left > 0 && count < events.size(); --left) {
    const Half half = notices_.oldest();
    const std::uint32_t flags = flagsOf(half);
    notices_.take(half, flags != 0 ? ReadyListOp::Harvested : ReadyListOp::Dropped);
    if (flags == 0) continue;
    events[count] = {filters_[half.fd].token, flags};
    ++count;
    if (!filters_[half.fd].clears) notices_.post(half);
  }
  return reportBreak(events, count);
}

rt::IoResult SimulatedKqueue::wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                                   std::span<const rt::Watch> /*set*/) {
  os_.clock.enter(m, os_.costs.kqueueEmpty);
  relayBreak(m, timeout);
  return sleepUntilAny(m, timeout, true, [&] {
    const std::size_t count = collect(events);
    lock_.scan(m, os_.costs, static_cast<Duration>(count) * os_.costs.kqueueEvent, timeout != 0);
    return count;
  });
}

}  // namespace gmpsim::sim
