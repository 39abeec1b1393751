// Prints the summary of a run, for every command that ends with one.
#pragma once

#include <vector>

#include "analysis/summary/summary.hpp"
#include "cli/command.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::cli {

// A deadlock, a panic, a stall and an expectation that is not met are findings. A partial run is not held to
// its expectations.
Status printSummary(Console& console, const Summary& summary,
                    const std::vector<Expectation>& expectations = {});

}  // namespace gmpsim::cli
