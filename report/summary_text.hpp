// A summary as text for people.
#pragma once

#include <string>

#include "analysis/summary/summary.hpp"

namespace gmpsim {

// "simulated", "Go trace".
std::string sourceText(Source source);
// "GOMAXPROCS 2 on 4 CPUs", without the CPUs if they are not known.
std::string procsText(const Summary& summary);
// Aligned lines, with a histogram of request latency.
std::string summaryText(const Summary& summary);

}  // namespace gmpsim
