// The simulator against the latencies that real Go gave. `./dev fidelity --record` measures them again.
#include <doctest/doctest.h>

#include <sstream>

#include "tests/fidelity/tool/table.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim::fidelity {
namespace {

#ifdef NDEBUG
constexpr bool kOptimised = true;
#else
constexpr bool kOptimised = false;
#endif

std::string withSingleSpaces(const std::string& text) {
  std::istringstream words(text);
  std::string joined;
  for (std::string word; words >> word;) joined += word + ' ';
  return joined;
}

std::vector<Row> simulatedRows() {
  std::vector<Row> rows = workloadRows();
  readRecord(rows);
  for (Row& row : rows)
    addRun(row.simulator, simulated(row.load({"machine.cpus=" + std::to_string(kRecordedCpus)})));
  return rows;
}

TEST_CASE("latencies agree with Go's as often as the manual says" * doctest::skip(!kOptimised)) {
  const std::vector<Row> rows = simulatedRows();
  for (const Row& row : rows) CHECK_MESSAGE(row.go.cpu.size() >= 5, row.name(), " has not been measured");
  const std::string manual = withSingleSpaces(test::contentOf(GMPSIM_SOURCE_DIR "/docs/fidelity.md"));
  std::istringstream table(tableText(rows));
  for (std::string line; std::getline(table, line);) {
    CHECK_MESSAGE(manual.find(withSingleSpaces(line)) != std::string::npos,
                  "`./dev fidelity --recorded` gives a line that docs/fidelity.md lacks: ", line);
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
