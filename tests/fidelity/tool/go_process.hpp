// Runs a scenario on real Go: the twin as a child process, and gmpsim's own clients and backends around it.
#pragma once

#include "analysis/summary/summary.hpp"
#include "core/scenario/scenario.hpp"

namespace gmpsim::fidelity {

// `twin` is the program, built with the profile's Go. Of the summary, the outcome, clients, spans, marks
// and CPU time are filled in. A run that has not ended at `limit` counts as stalled.
Summary runOnGo(const Scenario& scenario, const std::string& twin, Duration limit);

}  // namespace gmpsim::fidelity
