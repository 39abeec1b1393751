// Profiles as SVG pictures that need no script and no other file.
#pragma once

#include <string>

#include "analysis/profile/mutator_utilisation.hpp"
#include "analysis/profile/stack_profile.hpp"

namespace gmpsim {

// The outermost frames are at the top. Each box has a tooltip.
std::string flameGraphSvg(const StackProfile& profile);
// The minimum mutator utilisation, by the length of the window.
std::string utilisationSvg(const MutatorUtilisation& utilisation);

}  // namespace gmpsim
