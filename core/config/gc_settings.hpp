// What a program tells the collector, and the heap that it keeps alive.
#pragma once

#include <cstdint>

namespace gmpsim {

struct GcSettings {
  static constexpr std::int64_t kOff = -1;

  std::int64_t gogc = 100;
  std::int64_t liveHeap = std::int64_t{1} << 20;
};

}  // namespace gmpsim
