// gmpsim calibrate. What it measures depends on the machine and its load, so only the form is checked.
#include "tests/cli/fixture.hpp"

namespace gmpsim::test {
namespace {

TEST_CASE_FIXTURE(CommandFixture,
                  "calibrate writes a table that scenarios can use, and says where each cost is from") {
  const auto costs = json("gmpsim calibrate -o costs.json").at("costs");
  const auto file = nlohmann::json::parse(read("costs.json"));
  CHECK(file.size() == costs.size());
  for (const auto& entry : file.items()) CHECK(costs.at(entry.key()).at("cost_ns") >= 1);
  CHECK(costs["write"]["basis"] == "measured");
  CHECK(costs["gosched"]["basis"] == "scaled");
  CHECK(costs["sleep_slack"]["cost_ns"] > costs["syscall"]["cost_ns"]);
  CHECK(json("gmpsim run echo.json --set machine.costs=costs.json")["digest"] !=
        json("gmpsim run echo.json")["digest"]);
}

TEST_CASE_FIXTURE(CommandFixture, "on one CPU, calibrate keeps the costs of waking another") {
  const auto costs = json("taskset -c \"$(taskset -pc $$ | grep -oP ': \\K\\d+')\" gmpsim calibrate")
                         .at("costs")
                         .at("futex_wake_delay");
  CHECK(costs["basis"] == "kept");
  CHECK(costs["cost_ns"] == costs["default_ns"]);
}

TEST_CASE_FIXTURE(CommandFixture, "calibrate refuses an output that it cannot write") {
  refused("gmpsim calibrate -o missing/costs.json", "missing/costs.json");
}

}  // namespace
}  // namespace gmpsim::test
