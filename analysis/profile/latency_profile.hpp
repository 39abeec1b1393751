// The profile of the slow requests' critical paths: the verdict of `explain`, with whole stacks.
//
// Each sample begins with the stack at which the request stood. The cause follows as a frame, and then the
// stack of whoever held what the request needed. Its count is of pieces of paths.
#pragma once

#include "analysis/explain/explanation.hpp"
#include "analysis/profile/stack_profile.hpp"

namespace gmpsim {

// It is about the same subjects as the verdict.
StackProfile latencyProfile(const History& history, const Verdict& verdict);

}  // namespace gmpsim
