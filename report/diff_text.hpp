// Two runs side by side, as text.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "study/diff/diff.hpp"

namespace gmpsim {

// A table with those two headings, and the change from a to b.
std::string figuresText(const std::vector<FigurePair>& figures, const std::string& a, const std::string& b);
// `paths` are the files that the two runs came from.
std::string diffText(const RunDiff& diff, const std::array<std::string, 2>& paths);

}  // namespace gmpsim
