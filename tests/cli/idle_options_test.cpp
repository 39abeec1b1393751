// An option or a setting that could have no effect is refused, and not passed over in silence.
#include "tests/cli/fixture.hpp"

namespace gmpsim::test {

TEST_CASE_FIXTURE(CommandFixture, "a sweep does not vary an expectation") {
  refused("gmpsim sweep echo.json --vary expect.gc.cycles=0,1", "a sweep does not check expectations");
  refused("gmpsim sweep echo.json --vary 'expect_real={},{}'", "a sweep does not check expectations");
}

TEST_CASE_FIXTURE(CommandFixture, "run takes a format only for a trace that it writes") {
  refused("gmpsim run echo.json --to jsonl", "give -o TRACE too");
}

TEST_CASE_FIXTURE(CommandFixture, "the seed is given in one way") {
  for (const std::string command : {"run", "explore", "sweep --seeds 1"}) {
    refused("gmpsim " + command + " echo.json --seed 1 --set seed=2", "both by --seed and by --set");
    refused("gmpsim " + command + " echo.json --set seed=2 --seed 1", "both by --seed and by --set");
  }
  refused("gmpsim sweep echo.json --seed 1 --vary seed=2,3", "--vary seed would overwrite");
  CHECK(json("gmpsim run echo.json --set seed=2 --set seed=3").at("seed") == 3);
  CHECK(json("gmpsim sweep echo.json --seeds 1 --vary seed=2,3").at("cells").size() == 2);
}

TEST_CASE_FIXTURE(CommandFixture, "convert does not start past the end of the trace") {
  json("gmpsim run echo.json -o echo.gmpt");
  refused("gmpsim convert echo.gmpt late.json --from 1s",
          "echo.gmpt: --from 1000.000000 ms is past the end of the trace, which is at 30.");
  CHECK(run("test -e late.json").status == 1);
  CHECK(run("gmpsim convert echo.gmpt late.json --from 29ms").status == 0);
}

TEST_CASE_FIXTURE(CommandFixture,
                  "an expectation that this run does not check must still have a possible path") {
  const std::string expecting = "gmpsim run echo.json --set expect_real.";
  refused(
      expecting + "gc.cylces=1",
      R"(echo.json: expect_real: no run could give "gc.cylces", because "gc" has no "cylces"; did you mean "cycles"?)");
  refused(expecting + "clients.user.requests=1", R"(did you mean "users"?)");
  refused(expecting + "marks.3.lable=1", R"(did you mean "label"?)");
  refused(expecting + "cpus.count=1", R"("cpus" is a single value)");
  refused("gmpsim run echo.json --real --set expect.gc.cylces=1", "echo.json: expect: no run could give");
  for (const std::string path : {"marks.3.label", "notes.0", "spans.工作.errors", "clients.users.requests"})
    CHECK_MESSAGE(run(expecting + path + "=1").status == 0, path);
}

}  // namespace gmpsim::test
