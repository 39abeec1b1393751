// What `gmpsim explain` prints.
#pragma once

#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"

namespace gmpsim {

std::string explanationText(const History& history, const Explanation& explanation);
// What to bear in mind about this kind of trace, after the trace's own notes.
std::vector<std::string> explanationNotes(const History& history);

}  // namespace gmpsim
