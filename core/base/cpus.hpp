// How many CPUs this process may run on.
#pragma once

#include <cstdint>

namespace gmpsim {

// From its affinity mask; at most limits::kCpus.
std::uint32_t usableCpus();

}  // namespace gmpsim
