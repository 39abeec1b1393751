// Properties of every scenario, tried on seeded random ones. When one fails, RapidCheck cuts its scenario
// down for as long as it fails in the same way, so that what is printed is small enough to read.
#pragma once

#include <rapidcheck/Assertions.h>

#include <functional>
#include <optional>
#include <string>

#include "tests/support/random_scenario.hpp"

namespace gmpsim::test {

// It fails by RC_ASSERT or by any exception, since doctest's checks would report every trial. `seed` is for
// choices of its own.
using Property = std::function<void(const std::string& scenario, std::uint64_t seed)>;

struct Counterexample {
  std::string scenario;
  std::string failure;
};

// Nothing if the property holds for the scenario.
std::optional<Counterexample> smallestCounterexample(const Property& property, const std::string& scenario,
                                                     std::uint64_t seed);

// Tries the seeds of forSeeds(), and fails the test at the first counterexample.
void forRandomScenarios(
    std::uint64_t usual, const Property& property,
    const std::function<ScenarioMix(std::uint64_t seed)>& mixOf = [](std::uint64_t) {
      return ScenarioMix();
    });

}  // namespace gmpsim::test
