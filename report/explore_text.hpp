// The result of a search for races, as text.
#pragma once

#include <string>
#include <vector>

#include "study/explore/explore.hpp"

namespace gmpsim {

// A sentence for each line of the race's story.
std::vector<std::string> storyLines(const study::Race& race);
// `output` is the file that has the trace of a race, or empty.
std::string explorationText(const study::Exploration& result, const study::Search& search,
                            const std::string& output);

}  // namespace gmpsim
