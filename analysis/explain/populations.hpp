// Sorts requests and spans into their groups, and splits the median and the tail of each by cause.
#pragma once

#include "analysis/explain/explanation.hpp"

namespace gmpsim {

// Client groups or handlers, then labels.
std::vector<Population> populationsOf(const History& history);
// All requests together, if there are any.
std::optional<Population> allRequestsOf(const History& history);

}  // namespace gmpsim
