// The results of a sweep as a table, as CSV, as a plot, and as the JSON from which shards are merged.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "study/sweep/sweep.hpp"

namespace gmpsim::sim {

std::string sweepText(const Sweep& sweep);
// A row for each cell, with the median, the least and the most of each metric.
std::string sweepCsv(const Sweep& sweep);
// A panel for each metric, along the first axis, with a line for each setting of the others.
std::string sweepSvg(const Sweep& sweep);

nlohmann::ordered_json sweepJson(const Sweep& sweep);
// Joins what sweepJson() gave for each shard; a file may hold several, one after another. Throws Error unless
// they are all the parts of one sweep.
Sweep mergeSweeps(const std::vector<std::string>& paths);

// "clients.users.latency_ns.p99" is "users p99".
std::string metricTitle(const std::string& path);
// To three digits or so, with its unit.
std::string metricText(const std::string& path, double value);

}  // namespace gmpsim::sim
