// Adds up the CPU time of a process from the events that start and stop its threads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "analysis/summary/stopwatch.hpp"
#include "core/base/time.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim {

// A thread uses a CPU unless one of the reasons below holds, or the quota has frozen the process.
class CpuMeter {
 public:
  enum Reason : std::uint8_t {
    kNotActive = 1,
    kInPoller = 2,
    kInBlockingCall = 4,
    kDescheduled = 8,
    kSysmon = 16
  };

  void set(Time now, MId m, Reason reason, bool holds) {
    if (m == kNoM) return;
    if (m >= threads_.size()) threads_.resize(m + 1U);
    lap(now, m);
    std::uint8_t& reasons = threads_[m].reasons;
    reasons = static_cast<std::uint8_t>(holds ? reasons | reason : reasons & ~unsigned{reason});
  }

  // Counts m's time since its last lap, up to `most`.
  void lap(Time now, MId m, Duration most = kForever) {
    if (m >= threads_.size()) return;
    Thread& thread = threads_[m];
    const Time clock = thawedTime(now);
    if (thread.reasons == 0) used_ = after(used_, std::min(clock - thread.lastLap, most));
    thread.lastLap = clock;
  }

  void throttle(Time now, bool on) {
    throttled_.set(now, on);
    frozen_.set(now, on && !apart_);
  }
  // The trace reports each thread that the quota holds, so the others go on.
  void throttleApart(Time now) {
    apart_ = true;
    frozen_.set(now, false);
  }
  [[nodiscard]] Duration throttledUntil(Time now) const { return throttled_.until(now); }

  [[nodiscard]] std::size_t threads() const { return threads_.size(); }

  Duration usedUntil(Time now) {
    for (std::size_t m = 0; m < threads_.size(); ++m) lap(now, static_cast<MId>(m));
    return used_;
  }

 private:
  struct Thread {
    std::uint8_t reasons = kNotActive;
    Time lastLap = 0;
  };

  // A clock that stands still while the process is frozen.
  [[nodiscard]] Time thawedTime(Time now) const { return now - frozen_.until(now); }

  std::vector<Thread> threads_;
  Stopwatch throttled_;
  Stopwatch frozen_;
  bool apart_ = false;
  Duration used_ = 0;
};

}  // namespace gmpsim
