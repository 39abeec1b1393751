// Beside each sentence, --json has the values that it was made from.
#include "tests/cli/fixture.hpp"

namespace gmpsim::test {

TEST_CASE_FIXTURE(CommandFixture, "a finding has its violation and its values") {
  json("gmpsim run echo.json --seed 1 -o a.gmpt");
  json("gmpsim run echo.json --seed 2 -o b.gmpt");
  const nlohmann::json finding = json("gmpsim validate a.gmpt --against b.gmpt", 1).at("findings").at(0);
  CHECK(finding.at("message") == "the seed is 1, but 2 in the recorded trace");
  CHECK(finding.at("violation") == "seeds_differ");
  CHECK(finding.at("values") == nlohmann::json{{"seed", 1}, {"recorded_seed", 2}});
}

TEST_CASE_FIXTURE(CommandFixture, "a race has its violation, and the event of each line of its story") {
  const nlohmann::json race = json(
                                  "gmpsim explore $ROOT/scenarios/races/recheck_after_spinning.json "
                                  "--runs 2000 --set runtime.policy.recheck_after_spinning=false",
                                  1)
                                  .at("race");
  CHECK(race.at("violation") == "work_beside_idle_p");
  CHECK(contains(race.at("message"), "G" + race.at("values").at("g").dump()));
  CHECK(race.at("story_events").size() == race.at("story").size());
}

TEST_CASE_FIXTURE(CommandFixture, "a failed expectation has its bounds and the value that was found") {
  const nlohmann::json summary = json(R"(gmpsim run echo.json --set 'expect.elapsed_ns={"max": "1ms"}')", 1);
  const nlohmann::json& failed = summary.at("failed_expectations").at(0);
  CHECK(failed.at("max") == 1'000'000);
  CHECK(failed.at("value") == summary.at("elapsed_ns"));
}

}  // namespace gmpsim::test
