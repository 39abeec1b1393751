// The results of a sweep as a table, as CSV and as a plot.
#pragma once

#include <string>

#include "study/sweep/sweep.hpp"

namespace gmpsim {

std::string sweepText(const study::Sweep& sweep);
// After Ctrl-C: where the runs that had finished were written.
std::string keptRunsText(const study::Sweep& sweep, const std::string& path);
// A row for each cell, with the median, the least and the most of each metric.
std::string sweepCsv(const study::Sweep& sweep);
// A panel for each metric, along the first axis, with a line for each setting of the others.
std::string sweepSvg(const study::Sweep& sweep);

// "clients.users.latency_ns.p99" is "users p99".
std::string metricTitle(const std::string& path);
// To three digits or so, with its unit.
std::string metricText(const std::string& path, double value);

}  // namespace gmpsim
