// Any text as a JSON string.
#pragma once

#include <string>
#include <string_view>

namespace gmpsim {

// The text in quotes and escaped. Bytes that are not UTF-8 become U+FFFD.
std::string jsonString(std::string_view text);

}  // namespace gmpsim
