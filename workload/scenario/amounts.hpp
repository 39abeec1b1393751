// Reads the values that only a scenario has: times and sizes that may be drawn at random, and turns.
#pragma once

#include <string_view>

#include "core/json/field.hpp"
#include "workload/scenario/distribution.hpp"

namespace gmpsim {

// `endless` is a word that stands for kForever.
Distribution readTimes(const Field& field, std::string_view endless = {});
Distribution readSizes(const Field& field, std::int64_t most = limits::kTransferBytes);

// A number of times, or kEndless for "forever".
std::int64_t readTurns(const Field& field);

}  // namespace gmpsim
