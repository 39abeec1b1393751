// All that is decided, or refused, before the first run of a sweep.
#pragma once

#include "study/sweep/sweep.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::study {

// Loads every cell and chooses the metrics. Throws Error if the request cannot be met.
SweepGrid planSweep(const SweepRequest& request, const Progress* progress);
Scenario scenarioOfCell(const SweepRequest& request, const SweepGrid& grid, std::uint64_t cell);

}  // namespace gmpsim::study
