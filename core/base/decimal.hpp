// Reads a number with a fraction, which std::from_chars does not yet do in every standard library.
#pragma once

#include <optional>
#include <string_view>

namespace gmpsim {

// All of the text, such as "2", ".5" or "1e-3", whatever the locale. Nothing if it is anything else.
std::optional<double> parseDecimal(std::string_view text);

}  // namespace gmpsim
