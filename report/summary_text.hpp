// A summary as text for people.
#pragma once

#include <string>

#include "analysis/summary/summary.hpp"

namespace gmpsim {

// " on 4 CPUs", or nothing if they are not known.
std::string cpusText(const Summary& summary);
// Aligned lines, with a histogram of request latency.
std::string summaryText(const Summary& summary);

}  // namespace gmpsim
