// Reads and checks scenario files. Every mistake is an InputError: the file, the place and the cause.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json/input_error.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim {

// `overrides` are PATH=VALUE, applied in order before checking. `origin` names the text in messages, and
// a cost file is looked for beside it.
Scenario parseScenario(std::string_view text, const std::string& origin,
                       const std::vector<std::string>& overrides = {});
Scenario loadScenario(const std::string& path, const std::vector<std::string>& overrides = {});

}  // namespace gmpsim
