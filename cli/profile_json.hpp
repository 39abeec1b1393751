// What `gmpsim profile --json` prints.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/profile/profiler.hpp"

namespace gmpsim::cli {

nlohmann::ordered_json profileJson(const StackProfile& profile);
nlohmann::ordered_json goroutineGroupsJson(const std::vector<GoroutineGroup>& groups);
nlohmann::ordered_json utilisationJson(const MutatorUtilisation& utilisation);

}  // namespace gmpsim::cli
