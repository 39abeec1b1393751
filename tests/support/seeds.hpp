// The seeds of a randomised test: always the same, and more on request.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <cstdlib>
#include <ostream>

namespace gmpsim::test {

// Calls `test` with the seeds from 1 to `usual`, or to GMPSIM_SEEDS if that is set.
template <class Test>
void forSeeds(std::uint64_t usual, Test test) {
  const char* asked = std::getenv("GMPSIM_SEEDS");
  const std::uint64_t last = asked != nullptr ? std::strtoull(asked, nullptr, 10) : usual;
  for (std::uint64_t seed = 1; seed <= last; ++seed) {
    CAPTURE(seed);
    test(seed);
  }
}

}  // namespace gmpsim::test
