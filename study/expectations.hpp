// Checks a scenario's `expect` block against the summary of a run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/summary/summary_json.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim {

struct ExpectationResult {
  Expectation expectation;
  bool met = false;
  std::optional<std::string> found;  // as JSON; none if the summary has nothing at the path
  Certainty certainty = Certainty::Known;
  NearestValue nearest;  // if nothing is found
  // Of the client group or span whose time is expected. A latency says little without these beside it.
  std::int64_t failed = 0, unfinished = 0;
};

std::vector<ExpectationResult> checkExpectations(const std::vector<Expectation>& expectations,
                                                 const Summary& summary);
bool allMet(const std::vector<ExpectationResult>& results);

// A run checks only one of `expect` and `expect_real`, so a misspelt path in the other would go unseen.
// Throws Error if no summary of the scenario could have one of these paths. `place` begins the message.
void refuseImpossiblePaths(const std::vector<Expectation>& expectations, const Scenario& scenario,
                           const std::string& place);

}  // namespace gmpsim
