// How much CPU the process may use: what Go looks at to choose GOMAXPROCS (see rt::defaultProcs).
#pragma once

#include <cstdint>
#include <string>

namespace gmpsim::real {

// The CPUs in the affinity mask.
std::uint32_t usableCpus();
// The limit of the process's own cgroup, v1 or v2, in CPUs; 0 for none. `root` is put before every path.
double cpuQuota(const std::string& root = {});

}  // namespace gmpsim::real
