// Helps with a misspelt name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gmpsim {

// The text in double quotes, safe for a terminal, and cut short if it is long.
std::string inQuotes(std::string_view text);

// The candidate that `word` is most likely a slip for, or an empty text if none is close.
std::string nearestSpelling(std::string_view word, const std::vector<std::string>& candidates);

// The end of a message about an unknown name: `; did you mean "x"?`, or else a list of the candidates.
std::string spellingHint(std::string_view word, const std::vector<std::string>& candidates);
// The text with ASCII's capitals made small, whatever the locale.
std::string lowerCase(std::string_view text);

}  // namespace gmpsim
