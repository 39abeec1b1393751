// Durations that may be known only from below, and how one compares with another.
#pragma once

#include <cstdint>
#include <string>

#include "analysis/summary/durations.hpp"

namespace gmpsim {

// "10.4 ms", or "≥ 10.4 ms" for a lower bound.
std::string formatEstimate(Estimate estimate);
// The sentence that explains that sign.
std::string lowerBoundLegend();
// For a table, in which "-" stands for no time at all.
std::string durationCell(Duration time);

// "12 failed, 3 unfinished", without what is zero.
std::string formatShortfall(std::int64_t failed, std::int64_t unfinished);
// "+12%", "x3.4", "/20"; "≥ x3.4" or "?" if a side is only known from below.
std::string changeText(Estimate from, Estimate to);

}  // namespace gmpsim
