// Time is integer nanoseconds everywhere, counted from the start of a run.
#pragma once

#include <cstdint>
#include <limits>

namespace gmpsim {

using Time = std::int64_t;
using Duration = std::int64_t;

inline constexpr Duration kMicrosecond = 1'000;
inline constexpr Duration kMillisecond = 1'000'000;
inline constexpr Duration kSecond = 1'000'000'000;
// Later than any run ends, and small enough that adding two of them does not overflow.
inline constexpr Duration kForever = std::numeric_limits<std::int64_t>::max() / 4;

// `time + duration`, stopping at kForever.
constexpr Time after(Time time, Duration duration) {
  return duration >= kForever - time ? kForever : time + duration;
}

// `duration * count`, stopping at kForever.
constexpr Duration multiplied(Duration duration, std::int64_t count) {
  return count > 0 && duration >= kForever / count ? kForever : duration * count;
}

}  // namespace gmpsim
