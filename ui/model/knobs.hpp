// The policy of a scenario, as a list of values that can be shown and changed.
#pragma once

#include <string>
#include <vector>

#include "workload/scenario/scenario.hpp"

namespace gmpsim::ui {

// One constant or switch of the policy.
struct Knob {
  std::string key;
  std::string description;
  std::string value;                 // as typed: "true", "61", "10ms", "edge"
  std::vector<std::string> choices;  // empty for a number or a time
  bool changed = false;              // from the profile
};
std::vector<Knob> knobsOf(const Scenario& scenario);

}  // namespace gmpsim::ui
