// Writes the outline of a root kind as programs of a scenario, with the table that they draw from.
#pragma once

#include <string>

#include "study/derive/json_text.hpp"
#include "study/derive/labels.hpp"
#include "study/derive/outline.hpp"

namespace gmpsim::derive {

// The parts of a scenario that programs add to.
struct Sections {
  Lines programs, pools, backends;
  Lines tables;
};

// Gives the step that draws a row and runs it, and adds all that this step needs.
std::string writePrograms(const Model& model, Code& code, Labels& labels, Index rootKind, Sections& sections);

}  // namespace gmpsim::derive
