#include "sim/kernel_waits.hpp"

namespace gmpsim::sim {

void KernelWaits::waitUntil(rt::M& m, Time deadline) {
  hooks_.waitInKernel(m, deadline == kForever ? kForever : deadline - m.clock);
}

void KernelWaits::waitForReadyList(rt::M& m, Time deadline) {
  poller_ = &m;
  waitUntil(m, deadline);
  poller_ = nullptr;
}

void KernelWaits::waitForFd(rt::M& m, Fd fd, Time deadline) {
  const auto entry = onFds_.emplace(fd, &m);
  waitUntil(m, deadline);
  onFds_.erase(entry);
}

void KernelWaits::readyListChanged(Fd fd, ReadyListOp op) {
  log_.append(Event::outside(clock_.now, ev::ReadyList{fd, op}));
}

void KernelWaits::wakePoller() {
  if (poller_ == nullptr) return;
  hooks_.resumeFromKernel(*poller_);
  poller_ = nullptr;
}

void KernelWaits::fdWoken(Fd fd) {
  if (poller_ != nullptr && kernel_.anyReady()) wakePoller();
  if (onFds_.empty()) return;
  const auto [first, last] = onFds_.equal_range(fd);
  for (auto waiter = first; waiter != last; ++waiter) hooks_.resumeFromKernel(*waiter->second);
}

}  // namespace gmpsim::sim
