// Runs a scenario on real threads, a real poller and loopback sockets. workload_run.hpp says which parts of
// its `machine` still count.
#pragma once

#include "core/base/progress.hpp"
#include "core/trace/trace.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::real {

// Sends the whole trace, with its tape, to `sink`, whose write() is called on another thread. A cancelled run
// ends as Interrupted. Throws Error if the run passes a limit, the machine runs out of descriptors or
// threads, or the sink fails. No thread or socket outlives the call.
void run(const Scenario& scenario, TraceSink& sink, Progress* progress = nullptr);

}  // namespace gmpsim::real
