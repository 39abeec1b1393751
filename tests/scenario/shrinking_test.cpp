// The property tests' way of cutting a failing scenario down.
#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>

#include "tests/support/property.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {

TEST_CASE("a scenario that breaks a property is cut down to the step that breaks it") {
  const Property neverLocks = [](const std::string& text, std::uint64_t /*seed*/) {
    const std::vector<Instruction> code = parseScenario(text, "t.json").code;
    RC_ASSERT(std::none_of(code.begin(), code.end(),
                           [](const Instruction& each) { return each.is<step::Lock>(); }));
  };
  const auto found = smallestCounterexample(neverLocks, R"({"seed": 7, "channels": {"c": 2}, "programs": {
    "main": [{"go": "w", "count": 3}, {"repeat": 4, "do": ["gc", {"lock": "m", "do": [{"send": "c"}]}]}, "wait"],
    "w": [{"recv": "c"}]}})",
                                            1);
  const Counterexample smallest = found.value_or(Counterexample());
  CHECK(smallest.scenario == R"({"duration":"100ms","programs":{"main":[{"do":[],"lock":"m"}]}})");
  CHECK(smallest.failure.find("none_of") != std::string::npos);
  CHECK_FALSE(smallestCounterexample(neverLocks, R"({"programs": {"main": ["gc"]}})", 1));
}

}  // namespace gmpsim::test
