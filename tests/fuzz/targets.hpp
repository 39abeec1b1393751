// What the fuzzers drive. `./dev fuzz` runs them under libFuzzer; the test suite runs them on their seeds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gmpsim::fuzz {

struct Target {
  // Whether the input was accepted. Any bytes may come; an exception that leaves it is a fault.
  bool (*run)(std::string_view input);
  // Inputs that it accepts, to start from.
  std::vector<std::string> (*seeds)();
};

Target scenarioTarget();
Target runTarget();
Target gmptTarget();
Target jsonlTarget();
Target goTarget();
Target modelTarget();
// These two are built only with the window.
Target guideTarget();
Target linkTarget();

}  // namespace gmpsim::fuzz
