// What `gmpsim explain --json` prints.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/explain/explanation.hpp"

namespace gmpsim::cli {

nlohmann::ordered_json explanationJson(const History& history, const Explanation& explanation);

}  // namespace gmpsim::cli
