// The fake kernel's wait queues. The kernel itself never blocks; this puts threads to sleep on its behalf,
// wakes them when it reports activity, and shows its ready list in the trace.
#pragma once

#include <map>

#include "sim/kernel.hpp"
#include "sim/kernel_hooks.hpp"

namespace gmpsim::sim {

class KernelWaits final : public KernelObserver {
 public:
  KernelWaits(const Kernel& kernel, const KernelClock& clock, KernelHooks& hooks, EventLog& log)
      : kernel_(kernel), clock_(clock), hooks_(hooks), log_(log) {}

  // Either may return early, so the caller looks again. At most one thread waits for the ready list.
  void waitForReadyList(rt::M& m, Time deadline);
  void waitForFd(rt::M& m, Fd fd, Time deadline);
  [[nodiscard]] bool pollerAsleep() const { return poller_ != nullptr; }
  // For the pollers that keep no ready list, and decide for themselves.
  void wakePoller();

  void readyListChanged(Fd fd, ReadyListOp op) override;
  void fdWoken(Fd fd) override;

 private:
  void waitUntil(rt::M& m, Time deadline);

  const Kernel& kernel_;
  const KernelClock& clock_;
  KernelHooks& hooks_;
  EventLog& log_;
  rt::M* poller_ = nullptr;
  std::multimap<Fd, rt::M*> onFds_;
};

}  // namespace gmpsim::sim
