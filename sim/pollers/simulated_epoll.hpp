// The poller's back end on the fake kernel's epoll instance.
#pragma once

#include "sim/pollers/scan_lock.hpp"
#include "sim/simulated_os.hpp"

namespace gmpsim::sim {

class SimulatedEpoll final : public rt::PollBackend {
 public:
  explicit SimulatedEpoll(SimulatedOs& os) : os_(os) {}

  void init(rt::M& m) override;
  IoError add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) override;
  void remove(rt::M& m, Fd fd) override;
  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) override;
  void sendBreak(rt::M& m) override;
  void drainBreak(rt::M& m) override;

 private:
  SimulatedOs& os_;
  ScanLock lock_;
};

}  // namespace gmpsim::sim
