#include "sim/pollers/simulated_poll.hpp"

namespace gmpsim::sim {

IoError SimulatedPoll::add(rt::M& m, Fd fd, std::uint64_t /*token*/, Trigger /*trigger*/) {
  os_.clock.enter(m, 0);
  if (fd >= std::ssize(sockets_)) sockets_.resize(fd + 1);
  sockets_[fd] = {true};
  halfWoken({fd, Direction::Read});
  return IoError::None;
}

void SimulatedPoll::remove(rt::M& m, Fd fd) {
  os_.clock.enter(m, 0);
  sockets_[fd] = {};
  forHalves(fd, Direction::Both, [&](Half half) { notices_.take(half, ReadyListOp::Dropped); });
}

void SimulatedPoll::halfWoken(Half half) {
  if (half.fd >= std::ssize(sockets_) || !sockets_[half.fd].inSet) return;
  if ((os_.kernel.maskOf(half.fd) & half.bit()) == 0) return;
  notices_.post(half);
  if ((sockets_[half.fd].wanted & half.bit()) != 0) wakeSleeper();
}

// The entry's revents.
std::uint32_t SimulatedPoll::look(const rt::Watch& watch) {
  sockets_[watch.fd].wanted = watch.wanted;
  if (watch.wanted == 0) return 0;
  const std::uint32_t found = os_.kernel.maskOf(watch.fd) & (watch.wanted | mask::kHup | mask::kErr);
  forHalves(watch.fd, Direction::Both, [&](Half half) {
    if ((watch.wanted & half.bit()) == 0) return;
    notices_.take(half, (found & half.bit()) != 0 ? ReadyListOp::Harvested : ReadyListOp::Dropped);
  });
  return found;
}

std::size_t SimulatedPoll::scan(rt::M& m, std::span<rt::Readiness> events, std::span<const rt::Watch> set,
                                bool joins, Duration slept) {
  std::size_t count = reportBreak(events, 0);  // the pipe is the set's first entry
  std::int64_t looked = 0;
  std::int64_t joined = 0;
  for (const rt::Watch& watch : set) {
    if (count == events.size()) break;
    const std::uint32_t found = look(watch);
    if (watch.wanted == 0) continue;
    ++looked;
    if (joins && count == 0) ++joined;
    if (found == 0) continue;
    events[count] = {watch.token, found};
    ++count;
  }
  m.charge(looked * os_.costs.pollScan + joined * os_.costs.pollWait +
           looked * (os_.costs.pollCold * std::min(slept, kPollCoolingTime) / kPollCoolingTime));
  return count;
}

rt::IoResult SimulatedPoll::wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                                 std::span<const rt::Watch> set) {
  os_.clock.enter(m, os_.costs.pollCall);
  bool joins = timeout != 0;
  Time lastScan = m.clock;
  return sleepUntilAny(m, timeout, true, [&] {
    const std::size_t count = scan(m, events, set, joins, m.clock - lastScan);
    lastScan = m.clock;
    joins = false;
    return count;
  });
}

// The pipe is read until it is empty, which takes a second call to find out.
void SimulatedPoll::drainBreak(rt::M& m) {
  os_.clock.enter(m, 2 * os_.costs.syscall);
  WatchingPoller::drainBreak(m);
}

}  // namespace gmpsim::sim
