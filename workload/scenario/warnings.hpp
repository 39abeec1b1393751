// Finds what is written in a scenario but can never run, as `go vet` finds unreachable code. These are
// warnings, since the scenario runs all the same.
#pragma once

#include <string>
#include <vector>

#include "core/json/field.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim {

// Each is worded like a ScenarioError. `sources` has the step that each instruction came from. A count or a
// weight of 0 is taken for a switch that is off on purpose.
std::vector<std::string> findWarnings(const Field& root, const Scenario& scenario,
                                      const std::vector<Field>& sources);

}  // namespace gmpsim
