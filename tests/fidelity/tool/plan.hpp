// A compiled scenario in the form that the Go twin reads (twin/plan.go), so that it needs no loader of its
// own.
#pragma once

#include <string>
#include <vector>

#include "workload/scenario/scenario.hpp"

namespace gmpsim::fidelity {

// The backends are on loopback.
std::string planFor(const Scenario& scenario, const std::vector<std::uint16_t>& backendPorts);

}  // namespace gmpsim::fidelity
