// Runs a scenario in virtual time.
#pragma once

#include "core/base/progress.hpp"
#include "core/trace/trace.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::sim {

// Sends the whole trace to `sink`; a cancelled run ends as Interrupted. Throws Error if the run passes a
// limit or the sink fails. Runs share nothing, so several threads may each make one.
void simulate(const Scenario& scenario, TraceSink& sink, Progress* progress = nullptr);

}  // namespace gmpsim::sim
