#include "sim/pollers/simulated_epoll.hpp"

namespace gmpsim::sim {

// epoll_create1, eventfd and epoll_ctl.
void SimulatedEpoll::init(rt::M& m) {
  os_.clock.enter(m, 3 * os_.costs.syscall);
  os_.kernel.pollInit();
}

// Its cost is a part of accept's and connect's.
IoError SimulatedEpoll::add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) {
  os_.clock.enter(m, 0);
  os_.kernel.pollAdd(fd, token, trigger);
  return IoError::None;
}

void SimulatedEpoll::remove(rt::M& m, Fd fd) {
  os_.clock.enter(m, os_.costs.syscall);
  os_.kernel.pollRemove(fd);
}

rt::IoResult SimulatedEpoll::wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                                  std::span<const rt::Watch> /*set*/) {
  os_.clock.enter(m, os_.costs.epollEmpty);
  const Time deadline = after(m.clock, timeout);
  for (;;) {
    const auto count = static_cast<std::int64_t>(os_.kernel.harvest(events));
    lock_.scan(m, os_.costs, count * os_.costs.epollEvent, timeout != 0);
    if (count > 0 || m.clock >= deadline) return {count};
    const bool interrupted = os_.faults.drawInterrupt();
    if (interrupted) return {0, IoError::Interrupted};
    os_.waits.waitForReadyList(m, deadline);
    os_.clock.now = m.clock;
  }
}

void SimulatedEpoll::sendBreak(rt::M& m) {
  os_.clock.enter(m, os_.costs.syscall);
  const bool wakes = os_.waits.pollerAsleep();
  os_.kernel.setBreak(true);
  if (wakes) m.charge(os_.costs.futexWakeCall);
}

void SimulatedEpoll::drainBreak(rt::M& m) {
  os_.clock.enter(m, os_.costs.syscall);
  os_.kernel.setBreak(false);
}

}  // namespace gmpsim::sim
