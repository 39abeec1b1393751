// Runs a scenario on real Go: the twin as a child process, and gmpsim's own clients and backends around it.
#pragma once

#include "analysis/summary/summary.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::fidelity {

struct GoResult {
  Summary summary;
  Duration waitedForCpu = 0;  // by all its threads, which the clients and other processes cause
};

// `twin` is the program, built with the profile's Go. Of the summary, the outcome, clients, spans, marks
// and CPU time are filled in. A run that has not ended at `limit` counts as stalled.
GoResult runOnGo(const Scenario& scenario, const std::string& twin, Duration limit);

}  // namespace gmpsim::fidelity
