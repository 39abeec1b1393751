// A search gives one result under every compiler.
#include <doctest/doctest.h>

#include <array>

#include "study/explore/strategies.hpp"

namespace gmpsim::study {

// The two strategies draw the same numbers only if a thread that drops gets its priority before its patience.
TEST_CASE("a thread that drops is treated alike whether or not it has been ranked before") {
  const std::array both{sim::partyOf(0), sim::partyOf(1)};
  const std::array outside{sim::kOutside};
  const std::span first = std::span(both).first(1);
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    CAPTURE(seed);
    const auto choices = [&](bool ranked) {
      RandomPriorities strategy;
      strategy.restart(seed, 0);  // every drop is due at once
      if (ranked) strategy.choose({.ready = first});
      std::vector<sim::Party> chosen;
      for (std::uint64_t step = 1; step <= 10; ++step) {
        chosen.push_back(strategy.choose(
            {.from = both[0], .step = step, .running = true, .ready = first, .later = outside}));
      }
      return chosen;
    };
    CHECK((choices(true) == choices(false)));
  }
}

}  // namespace gmpsim::study
