// The simulator against the latencies that real Go gave. `./dev fidelity --record` measures them again.
#include <doctest/doctest.h>

#include <algorithm>

#include "tests/fidelity/tool/publication.hpp"
#include "tests/support/build_type.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::fidelity {
namespace {

TEST_CASE("the table, the manual's counts and its plot are what the simulator gives" *
          doctest::skip(!test::kOptimised)) {
  std::vector<Row> rows = workloadRows();
  readRecord(rows);
  for (const Row& row : rows)
    REQUIRE_MESSAGE(row.go.cpu.size() == kRuns, row.name(), " has not been measured");
  simulateRows(rows, onMachine({}, kRecordedCpus));
  for (const PublishedFile& file : publication(rows)) {
    const bool current = test::contentOf(file.path) == file.content;
    CHECK_MESSAGE(current, file.path, " is out of date; run `./dev fidelity --publish`");
  }
  const std::vector<Comparison> all = compare(rows);
  const auto wrong = std::count_if(all.begin(), all.end(), [](const Comparison& each) {
    return each.verdict == Verdict::Misses || each.verdict == Verdict::BeyondRuns;
  });
  CHECK(test::contentOf(GMPSIM_SOURCE_DIR "/README.md").find(std::to_string(wrong) + " are wrong") !=
        std::string::npos);
}

TEST_CASE("a figure misses only where Go's own runs repeat") {
  CHECK(judge(109, {100, 95, 105}, 0.1) == Verdict::Agrees);
  CHECK(judge(111, {100, 95, 105}, 0.1) == Verdict::Misses);
  CHECK(judge(120, {100, 95, 130}, 0.1) == Verdict::AmongRuns);
  CHECK(judge(80, {100, 95, 130}, 0.1) == Verdict::BeyondRuns);
}

}  // namespace
}  // namespace gmpsim::fidelity
