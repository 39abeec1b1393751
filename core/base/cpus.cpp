#include "core/base/cpus.hpp"

#include <sched.h>

#include <algorithm>
#include <array>

#include "core/base/limits.hpp"

namespace gmpsim {

std::uint32_t usableCpus() {
  std::array<cpu_set_t, 8> mask{};  // for 8,192 CPUs, the most that Linux can be built for
  sched_getaffinity(0, sizeof mask, mask.data());
  return static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(CPU_COUNT_S(sizeof mask, mask.data()), 1, limits::kCpus));
}

}  // namespace gmpsim
