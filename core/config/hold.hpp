// A delay at one named step of the runtime, which makes a narrow race happen.
#pragma once

#include <cstdint>

#include "core/base/time.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim {

inline constexpr std::int64_t kEndless = -1;  // as a number of times

// The first `times` Ms to reach the step at or after `from` each stay there for `duration`.
struct Hold {
  Point point = Point::BeforeParkCommit;
  Duration duration = 0;
  Time from = 0;
  std::int64_t times = 1;
};

}  // namespace gmpsim
