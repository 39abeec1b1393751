// A search gives one result under every compiler.
#include <doctest/doctest.h>

#include <array>

#include "study/explore/strategies.hpp"
#include "tests/support/program.hpp"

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

TEST_CASE("the comparison of builds fails when only a search differs, or gives no result") {
  // The second build answers with `otherwise` when its arguments match the pattern.
  const auto compare = [](const std::string& pattern, const std::string& otherwise) {
    test::Shell shell;
    const std::string usual = R"(echo '{"digest": 1, "choice_points": 5}')";
    shell.write("a", "#!/bin/sh\n" + usual + '\n');
    shell.write("b", "#!/bin/sh\ncase $* in " + pattern + ") " + otherwise + ";; *) " + usual + ";; esac\n");
    return shell
        .run(R"sh(
      mkdir -p tools scenarios/races; cp "$ROOT/tools/same-digests" tools/; touch scenarios/races/guard.json
      chmod +x a b; tools/same-digests ./a ./b)sh")
        .status;
  };
  const std::string other = R"(echo '{"digest": 1, "choice_points": 6}')";
  CHECK(compare("run*", other) == 0);
  CHECK(compare("explore*200?--json", other) != 0);
  CHECK(compare("explore*--preemptions*", other) != 0);
  CHECK(compare("explore*policy.guard=false*", other) != 0);
  CHECK(compare("explore*", "true") != 0);
}

}  // namespace gmpsim::study
