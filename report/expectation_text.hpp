// What a scenario expected and what its run gave, as text and as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "study/expectations.hpp"

namespace gmpsim {

// "gc.cycles is 3 (expected at least 5)", made printable.
std::string expectationSentence(const ExpectationResult& result);
// What the run gave, rounded for a sentence: "5.21 ms", "≥ 40.0 ms", "204 MiB", "35,857".
std::string foundText(const ExpectationResult& result);
// A table with a line for each.
std::string expectationsText(const std::vector<ExpectationResult>& results);
// A list of objects, which have the words as "wanted" and "found", and the values beside them.
nlohmann::ordered_json expectationsJson(const std::vector<ExpectationResult>& results);

}  // namespace gmpsim
