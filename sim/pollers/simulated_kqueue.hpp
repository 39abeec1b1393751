// kqueue, as Go's netpoll_kqueue.go uses it. A socket has two filters, one for each direction, and each gives
// events of its own. They are registered with EV_CLEAR, which is kqueue's edge trigger, and closing the
// socket removes them. The break is a filter too, EVFILT_USER, so it takes no descriptor.
#pragma once

#include "sim/pollers/scan_lock.hpp"
#include "sim/pollers/watching_poller.hpp"

namespace gmpsim::sim {

class SimulatedKqueue final : public WatchingPoller {
 public:
  explicit SimulatedKqueue(SimulatedOs& os) : WatchingPoller(os, 1) {}

  IoError add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) override;
  void remove(rt::M& m, Fd fd) override;
  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) override;

 private:
  struct Filters {
    std::uint64_t token = 0;
    bool registered = false;
    bool clears = true;
  };

  void halfWoken(Half half) override;
  // What its filter would report now, or 0.
  [[nodiscard]] std::uint32_t flagsOf(Half half) const;
  std::size_t collect(std::span<rt::Readiness> events);

  std::vector<Filters> filters_;  // by fd
  ScanLock lock_;
};

}  // namespace gmpsim::sim
