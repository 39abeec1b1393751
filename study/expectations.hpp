// Checks a scenario's `expect` block against the summary of a run.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "analysis/summary/summary.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim {

struct ExpectationResult {
  std::string path;
  bool met = false;
  std::string wanted;  // for people: "from 3.00 ms to 15.0 ms"
  std::string found;   // for people: "5.21 ms", or what is absent
};

std::vector<ExpectationResult> checkExpectations(const std::vector<Expectation>& expectations,
                                                 const Summary& summary);
bool allMet(const std::vector<ExpectationResult>& results);

// A line for each.
std::string expectationsText(const std::vector<ExpectationResult>& results);
// [{"path", "met", "wanted", "found"}, ...].
nlohmann::ordered_json expectationsJson(const std::vector<ExpectationResult>& results);

}  // namespace gmpsim
