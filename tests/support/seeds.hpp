// The seeds of a randomised test: always the same, and more on request.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <ostream>

#include "tests/support/environment.hpp"

namespace gmpsim::test {

// Calls `test` with the seeds from 1 to `usual`, or to GMPSIM_SEEDS if that is set.
template <class Test>
void forSeeds(std::uint64_t usual, Test test) {
  const std::uint64_t last = numberInEnvironment("GMPSIM_SEEDS").value_or(usual);
  for (std::uint64_t seed = 1; seed <= last; ++seed) {
    CAPTURE(seed);
    test(seed);
  }
}

}  // namespace gmpsim::test
