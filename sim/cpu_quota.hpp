// A cgroup's CPU quota: a budget of CPU time for each period, shared by all its threads. Once it is spent the
// group is throttled, and none of them runs until the next period. So a program with more busy threads than
// its quota has CPUs runs at full speed and then stands still, which is what a tail latency sees.
#pragma once

#include <algorithm>

#include "core/config/machine.hpp"

namespace gmpsim::sim {

class CpuQuota {
 public:
  explicit CpuQuota(const Machine& machine)
      : period_(machine.quotaPeriod), budget_(budgetOf(machine)), periodEnd_(period_) {}

  [[nodiscard]] bool limits() const { return budget_ != kNoLimit; }
  [[nodiscard]] bool throttled() const { return throttled_; }

  // The rest are for a quota that limits().
  void spend(Duration time) { spent_ += time; }
  // No stretch that is spent spans the end of a period, as nextReview() comes then.
  void refillIfDue(Time now) {
    if (now < periodEnd_) return;
    spent_ = 0;
    periodEnd_ = now - now % period_ + period_;
  }
  // Throttling begins and ends only here.
  void review() { throttled_ = spent_ >= budget_; }
  // When review() is next needed, if that many threads go on running.
  [[nodiscard]] Time nextReview(Time now, std::size_t running) const {
    if (throttled_) return periodEnd_;
    if (running == 0 && spent_ < budget_) return kForever;
    const auto users = std::max<Duration>(1, static_cast<Duration>(running));
    const Duration lasts = std::max<Duration>(0, (budget_ - spent_ + users - 1) / users);
    return std::min(periodEnd_, now + lasts);
  }

 private:
  static constexpr Duration kNoLimit = 0;

  static Duration budgetOf(const Machine& machine) {
    if (machine.quota <= 0) return kNoLimit;
    const double budget = machine.quota * static_cast<double>(machine.quotaPeriod);
    return static_cast<Duration>(std::clamp(budget, 1.0, 0x1p60));
  }

  const Duration period_;
  const Duration budget_;
  Time periodEnd_;
  Duration spent_ = 0;  // in this period
  bool throttled_ = false;
};

}  // namespace gmpsim::sim
