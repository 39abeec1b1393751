// The cost table as JSON, in the form of `machine.costs` and of the file that `gmpsim calibrate` writes.
#pragma once

#include <string>

#include "core/config/costs.hpp"

namespace gmpsim {

class Field;

// An object of every key to its TIME, one a line.
std::string costsToJson(const Costs& costs);

// Overrides the entries that the object gives. A cost of 0 is raised to 1 ns.
void readCosts(const Field& object, Costs& costs);

}  // namespace gmpsim
