// TIME and SIZE as people write them, in scenarios and on the command line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace gmpsim {

// Both throw an Error that gives the cause and a way to write it; the caller adds the place.
// "250us", "250µs", "1.5 ms", "1m30s", "0"; at most limits::kDuration.
Duration parseTime(std::string_view text);
// "64", "4KiB", "2 MB"; at most limits::kHeapBytes.
std::int64_t parseSize(std::string_view text);

// Exact, in the largest unit that leaves a whole number: "1500us", "16MiB". Parsing gives the value again.
std::string spellTime(Duration duration);
std::string spellSize(std::int64_t bytes);

}  // namespace gmpsim
