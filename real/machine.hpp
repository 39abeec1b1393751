// The process's CPU quota, which Go looks at to choose GOMAXPROCS (see rt::defaultProcs).
#pragma once

#include <string>

namespace gmpsim::real {

// The limit of the process's own cgroup, v1 or v2, in CPUs; 0 for none. `root` is put before every path.
double cpuQuota(const std::string& root = {});

}  // namespace gmpsim::real
