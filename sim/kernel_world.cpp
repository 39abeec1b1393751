#include "sim/kernel_world.hpp"

#include <algorithm>

namespace gmpsim::sim {

using rt::IoResult;
using rt::M;

KernelWorld::KernelWorld(const Scenario& scenario, EventLog& log)
    : scenario_(scenario),
      costs_(scenario.machine.costs),
      log_(log),
      kernel_(scenario.machine, scenario.listeners.size(), *this),
      peers_(scenario, *this),
      faults_(Random::derive(scenario.seed, "faults")) {}

void KernelWorld::enter(M& m, Duration cost) {
  m.charge(cost);
  time_ = m.clock;
}

void KernelWorld::leave(M& m) {
  if (notices_.empty()) return;
  deliverNotices();
  outsideChanged(m);
}

void KernelWorld::deliverNotices() {
  for (std::size_t i = 0; i < notices_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
    const Notice notice = notices_[i];
    if (notice.connected) {
      peers_.connected(notice.peer, time_);
    } else {
      peers_.ready(notice.peer, time_);
    }
  }
  notices_.clear();
}

void KernelWorld::runOutside(Time now) {
  time_ = now;
  peers_.runDue(now);
  if (!notices_.empty()) deliverNotices();
}

void KernelWorld::observe(M& m, const rt::ServerReport& report, bool quiet) {
  peers_.take(report, std::max(time_, m.clock));
  if (quiet) outsideChanged(m);
}

void KernelWorld::readyListChanged(Fd fd, ReadyListOp op) {
  log_.append(Event::outside(time_, ev::ReadyList{fd, op}));
}

void KernelWorld::fdWoken(Fd fd) {
  if (poller_ != nullptr && kernel_.anyReady()) resumeFromKernel(*std::exchange(poller_, nullptr));
  if (blocked_.empty()) return;
  const auto [first, last] = blocked_.equal_range(fd);
  for (auto waiter = first; waiter != last; ++waiter) resumeFromKernel(*waiter->second);
}

void KernelWorld::setLink(rt::PeerId peer, LinkId link) {
  if (peer >= links_.size()) links_.resize(peer + 1);
  links_[peer] = link;
}

void KernelWorld::outsideConnected(std::uint32_t tag, LinkId link) {
  setLink(tag, link);
  notices_.push_back({tag, true});
}

IoResult KernelWorld::send(rt::PeerId peer, std::int64_t bytes) {
  return kernel_.write(links_[peer], Side::Outside, bytes);
}

IoResult KernelWorld::receive(rt::PeerId peer, std::int64_t bytes) {
  return kernel_.read(links_[peer], Side::Outside, bytes);
}

void KernelWorld::pollInit(M& m) {
  enter(m, 3 * costs_.syscall);
  kernel_.pollInit();
}

// Its cost is a part of accept's and connect's.
IoError KernelWorld::pollAdd(M& m, Fd fd, std::uint64_t data, Trigger trigger) {
  enter(m, 0);
  kernel_.pollAdd(fd, data, trigger);
  return IoError::None;
}

void KernelWorld::pollRemove(M& m, Fd fd) {
  enter(m, costs_.syscall);
  kernel_.pollRemove(fd);
}

IoResult KernelWorld::pollWait(M& m, std::span<rt::KernelEvent> events, int timeoutMs) {
  enter(m, costs_.epollEmpty);
  const Time deadline = timeoutMs < 0 ? kForever : m.clock + timeoutMs * kMillisecond;
  for (;;) {
    const auto count = static_cast<std::int64_t>(kernel_.harvest(events));
    if (count > 0) m.charge(count * costs_.epollEvent);
    if (count > 0 || m.clock >= deadline) return {count};
    if (fault(scenario_.machine.faults.interrupted)) return {0, IoError::Interrupted};
    poller_ = &m;
    waitInKernel(m, deadline == kForever ? kForever : deadline - m.clock);
    poller_ = nullptr;
    time_ = m.clock;
  }
}

void KernelWorld::sendBreak(M& m) {
  enter(m, costs_.syscall);
  const bool wakes = poller_ != nullptr;
  kernel_.setBreak(true);
  if (wakes) m.charge(costs_.futexWakeCall);
}

void KernelWorld::drainBreak(M& m) {
  enter(m, costs_.syscall);
  kernel_.setBreak(false);
}

IoResult KernelWorld::listen(M& m, const rt::Address& address) {
  enter(m, costs_.syscallEntry + costs_.accept);
  const IoResult result = kernel_.listen(address.index);
  leave(m);
  return result;
}

IoResult KernelWorld::accept(M& m, Fd listener) {
  const Faults& faults = scenario_.machine.faults;
  enter(m, costs_.syscallEntry + (kernel_.maskOf(listener) != 0 ? costs_.accept : costs_.readAgain));
  if (fault(faults.interrupted)) return {0, IoError::Interrupted};
  IoResult result = kernel_.accept(listener);
  if (result.error == IoError::None && fault(faults.aborted)) {
    kernel_.breakLink(kernel_.linkOf(static_cast<Fd>(result.value)));
    kernel_.close(static_cast<Fd>(result.value));
    result = {0, IoError::Aborted};
  }
  leave(m);
  return result;
}

IoResult KernelWorld::connect(M& m, const rt::Address& address) {
  enter(m, costs_.syscallEntry + costs_.connect);
  const rt::PeerId peer = peers_.addBackendEnd(address.index, address.seed);
  const IoResult result = kernel_.connect(peer);
  setLink(peer, kernel_.linkOf(static_cast<Fd>(result.value)));
  outsideWoken(peer);
  leave(m);
  return result;
}

IoError KernelWorld::connectResult(M& m, Fd /*fd*/) {
  enter(m, costs_.syscallEntry + 2 * costs_.syscall);
  return IoError::None;
}

IoError KernelWorld::transferFault(Fd fd) {
  const Faults& faults = scenario_.machine.faults;
  if (fault(faults.interrupted)) return IoError::Interrupted;
  if (fault(faults.reset)) kernel_.breakLink(kernel_.linkOf(fd));
  return IoError::None;
}

Duration KernelWorld::copyCost(std::int64_t bytes) const {
  return static_cast<Duration>(static_cast<__int128_t>(bytes) * costs_.copyPerMib >> 20);
}

// The peers are like one thread, which sleeps unless a write has just woken it.
Duration KernelWorld::writeCost(Time now, std::int64_t bytes) const {
  if (bytes <= 0) return costs_.readAgain;
  return costs_.write + copyCost(bytes) + (now >= peersAwakeUntil_ ? costs_.writeWake : 0);
}

// A read takes effect as it begins and a write as it ends, so that a reply's cost is a part of its latency.
IoResult KernelWorld::read(M& m, Fd fd, void* /*buffer*/, std::size_t size) {
  time_ = m.clock;
  IoResult result{0, transferFault(fd)};
  if (result.error == IoError::None)
    result = kernel_.read(kernel_.linkOf(fd), Side::Inside, static_cast<std::int64_t>(size));
  leave(m);
  m.charge(costs_.syscallEntry +
           (result.value > 0 ? costs_.read + copyCost(result.value) : costs_.readAgain));
  return result;
}

IoResult KernelWorld::write(M& m, Fd fd, const void* /*buffer*/, std::size_t size) {
  const LinkId link = kernel_.linkOf(fd);
  auto bytes = static_cast<std::int64_t>(size);
  if (bytes > 1 && fault(scenario_.machine.faults.shortWrite)) {
    bytes = 1 + static_cast<std::int64_t>(faults_.below(size - 1));
  }
  const std::int64_t fitting = std::min(bytes, kernel_.roomToWrite(link));
  enter(m, costs_.syscallEntry + writeCost(m.clock, fitting));
  if (fitting > 0) peersAwakeUntil_ = time_ + costs_.epollWakeDelay;
  IoResult result{0, transferFault(fd)};
  if (result.error == IoError::None) result = kernel_.write(link, Side::Inside, bytes);
  leave(m);
  return result;
}

IoError KernelWorld::shutdown(M& m, Fd fd) {
  enter(m, costs_.syscallEntry + costs_.write);
  const IoError error = kernel_.shutdown(kernel_.linkOf(fd), Side::Inside);
  leave(m);
  return error;
}

void KernelWorld::close(M& m, Fd fd) {
  enter(m, costs_.syscallEntry + costs_.close);
  kernel_.close(fd);
  leave(m);
}

bool KernelWorld::waitFd(M& m, Fd fd, Direction direction, Duration timeout) {
  const std::uint32_t wanted =
      (direction == Direction::Read ? mask::kIn : mask::kOut) | mask::kHup | mask::kErr;
  enter(m, costs_.syscall);
  const Time deadline = after(m.clock, timeout);
  while ((kernel_.maskOf(fd) & wanted) == 0) {
    if (m.clock >= deadline) return false;
    const auto entry = blocked_.emplace(fd, &m);
    waitInKernel(m, deadline == kForever ? kForever : deadline - m.clock);
    blocked_.erase(entry);
  }
  return true;
}

}  // namespace gmpsim::sim
