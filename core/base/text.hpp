// Quantities and users' text as they are shown to people.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/time.hpp"

namespace gmpsim {

// Three significant digits: "950 ns", "71.3 us", "10.4 ms", "2.00 s".
std::string formatDuration(Duration duration);
// A moment, to the nanosecond: "1.204311 ms".
std::string formatInstant(Time time);
// "9,200".
std::string formatCount(std::int64_t count);
// "512 B", "16.0 MiB".
std::string formatBytes(std::int64_t bytes);
// The text with control characters and invalid UTF-8 escaped, safe to write to a terminal.
std::string printable(std::string_view text);
// The text with only invalid UTF-8 escaped.
std::string asUtf8(std::string_view text);

}  // namespace gmpsim
