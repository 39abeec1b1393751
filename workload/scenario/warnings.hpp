// Finds what is written in a scenario but can never run, as `go vet` finds unreachable code. These are
// warnings, since the scenario runs all the same.
#pragma once

#include <vector>

#include "core/json/field.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim {

// Adds it to the scenario's `warnings` and `notes`.
void addWarning(Scenario& scenario, const InputError& warning);

// For whoever is shown times of a run with kqueue or IOCP. There is none with the other pollers.
std::vector<std::string> notesOnAssumedCosts(const Policy& policy);

// `sources` has the step that each instruction came from. A count or a weight of 0 is taken for a switch that
// is off on purpose.
void warnOfWhatNeverRuns(const Field& root, Scenario& scenario, const std::vector<Field>& sources);

}  // namespace gmpsim
