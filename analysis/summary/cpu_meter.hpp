// Adds up the CPU time of a process from the events that start and stop its threads.
#pragma once

#include <cstdint>
#include <vector>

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
    if (m >= reasons_.size()) reasons_.resize(m + 1U, kNotActive);
    const unsigned before = reasons_[m];
    const unsigned after = holds ? before | reason : before & ~unsigned{reason};
    if (before == after) return;
    reasons_[m] = static_cast<std::uint8_t>(after);
    if (before != 0 && after != 0) return;
    advance(now);
    running_ += after == 0 ? 1 : -1;
  }
  void freeze(Time now, bool frozen) {
    advance(now);
    frozen_ = frozen;
  }
  Duration usedUntil(Time now) {
    advance(now);
    return used_ > kForever ? kForever : static_cast<Duration>(used_);
  }

 private:
  void advance(Time now) {
    if (!frozen_) used_ += __int128_t{now - since_} * running_;
    since_ = now;
  }

  std::vector<std::uint8_t> reasons_;  // by M
  std::int64_t running_ = 0;
  bool frozen_ = false;
  Time since_ = 0;
  __int128_t used_ = 0;
};

}  // namespace gmpsim
