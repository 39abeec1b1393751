// How much of its warmth a CPU has lost by being idle.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/base/time.hpp"

namespace gmpsim {

// 1 after a millisecond, which is the idle time for which the cost table gives what the cold adds. A square
// root is exact in IEEE 754, so every libm gives the same.
inline double coldnessAfter(Duration idleFor, Duration coolingTime) {
  return std::sqrt(static_cast<double>(std::min(idleFor, coolingTime)) / kMillisecond);
}

}  // namespace gmpsim
