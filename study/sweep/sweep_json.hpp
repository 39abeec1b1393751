// The stored form of a sweep, from which shards are merged.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "study/sweep/sweep.hpp"

namespace gmpsim::study {

nlohmann::ordered_json sweepJson(const Sweep& sweep);
// Joins what sweepJson() gave for each shard; a file may hold several, one after another. Throws Error unless
// they are all the parts of one sweep.
Sweep mergeSweeps(const std::vector<std::string>& paths);

// How files spell the outcome of a run: "deadlock", or "error" for none.
std::string outcomeKey(std::optional<Outcome> outcome);

}  // namespace gmpsim::study
