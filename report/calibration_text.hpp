// A measured cost table, as text.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/config/costs.hpp"

namespace gmpsim {

// `basisOf` gives the key by which `calibrate --json` says how an entry was arrived at.
std::string calibrationText(const Costs& measured,
                            const std::function<std::string(Duration Costs::*)>& basisOf,
                            const std::vector<std::string>& notes);

}  // namespace gmpsim
