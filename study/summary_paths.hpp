// Checks, before a run, the paths by which a user names figures of its summary.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "analysis/summary/summary.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim {

// A summary with all the paths that the scenario's will have, apart from the entries of its lists.
Summary blankSummary(const Scenario& scenario);

// For an error about a path that the summary lacks: `gc has no "cylces"; did you mean "cycles"?`.
std::string whyAbsent(const nlohmann::ordered_json& summary, const std::string& path);

}  // namespace gmpsim
