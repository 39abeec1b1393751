// Keeps the fuzz targets working without libFuzzer, and tries each on a few seeded changes.
#include <doctest/doctest.h>

#include <ostream>

#include "core/base/random.hpp"
#include "tests/fuzz/targets.hpp"

namespace gmpsim::fuzz {
namespace {

void exercise(const Target& target, int turns = 60) {
  const std::vector<std::string> seeds = target.seeds();
  REQUIRE_FALSE(seeds.empty());
  for (const std::string& seed : seeds) CHECK(target.run(seed));
  Random random(1);
  int refused = 0;
  for (int turn = 0; turn < turns; ++turn) {
    std::string input = seeds[random.below(seeds.size())];
    const std::size_t at = random.below(input.size());
    input[at] = static_cast<char>(random.next());
    CAPTURE(turn);
    refused += target.run(input) ? 0 : 1;
  }
  CHECK(refused > 0);
}

}  // namespace

TEST_CASE("a changed scenario is loaded or refused") { exercise(scenarioTarget()); }
TEST_CASE("a changed scenario is run or refused") { exercise(runTarget()); }
TEST_CASE("a changed .gmpt is read or refused, even with right checksums") { exercise(gmptTarget()); }
TEST_CASE("a changed .jsonl is read or refused") { exercise(jsonlTarget()); }
TEST_CASE("a changed Go trace is read or refused") { exercise(goTarget()); }
TEST_CASE("a changed Go trace with requests gives a scenario that loads, or is refused") {
  exercise(modelTarget(), 30);
}

#ifdef GMPSIM_FUZZ_WINDOW
TEST_CASE("a changed guide or translation is laid out or refused") { exercise(guideTarget(), 20); }
TEST_CASE("a changed link is followed or refused") { exercise(linkTarget(), 30); }
#endif

}  // namespace gmpsim::fuzz
