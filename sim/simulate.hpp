// Runs a scenario in virtual time.
#pragma once

#include "core/base/progress.hpp"
#include "core/trace/trace.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::sim {

class SocketRecord;

// Sends the whole trace to `sink`; a cancelled run ends as Interrupted. Throws Error if the run passes a
// limit or the sink fails. Runs share nothing, so several threads may each make one. `sockets` is for
// what the trace does not hold; it must have been made for this scenario.
void simulate(const Scenario& scenario, TraceSink& sink, Progress* progress = nullptr,
              SocketRecord* sockets = nullptr);

}  // namespace gmpsim::sim
