// Adds up the time for which something is on, such as throttling or the memory limit.
#pragma once

#include <algorithm>

#include "core/base/time.hpp"

namespace gmpsim {

class Stopwatch {
 public:
  void set(Time now, bool on) {
    earlier_ = until(now);
    since_ = on ? now : kForever;
  }
  [[nodiscard]] Duration until(Time now) const { return earlier_ + (now - std::min(now, since_)); }

 private:
  Time since_ = kForever;  // while it is off
  Duration earlier_ = 0;
};

}  // namespace gmpsim
