// Places where a command's words could mislead, though its figures are right.
#include "tests/cli/fixture.hpp"

namespace gmpsim::test {

TEST_CASE_FIXTURE(CommandFixture, "an output of - is called standard output") {
  REQUIRE(run("gmpsim run echo.json -o a.gmpt").status == 0);
  CHECK(contains(run("gmpsim convert a.gmpt - --to jsonl >a").err, " events to standard output as jsonl"));
  CHECK(contains(run("gmpsim profile a.gmpt -o - >a").err, "Wrote standard output."));
}

TEST_CASE_FIXTURE(CommandFixture, "a column of a sweep gives all its spreads in one form") {
  write("cycles.json", R"({"programs": {"main": [{"repeat": 1, "do": ["gc"]}]}})");
  const std::string sweep = "gmpsim sweep cycles.json --metric gc.cycles --vary programs.main.0.repeat=";
  const std::string withZero = run(sweep + "0,2").out;
  CHECK(contains(withZero, " 0   ±0\n"));
  CHECK(contains(withZero, " 2   ±0\n"));
  CHECK(contains(run(sweep + "1,2").out, " 2  ±0%\n"));
}

TEST_CASE_FIXTURE(CommandFixture, "a profile says so where it knows the goroutine but not the line") {
  const std::string unknown = "[somewhere on this goroutine]";
  CHECK(contains(run("gmpsim profile " GMPSIM_SOURCE_DIR "/tests/services/recorded/grpc.trace.zst").out,
                 unknown));
  REQUIRE(run("gmpsim run echo.json -o a.gmpt").status == 0);
  CHECK_FALSE(contains(run("gmpsim profile a.gmpt").out, unknown));
}

TEST_CASE_FIXTURE(CommandFixture, "a library's run that a signal ended is not called cancelled") {
  REQUIRE(run("gmpsim run echo.json -o a.jsonl").status == 0);
  REQUIRE(run(R"(sed -i -e '$s/"finished"/"interrupted"/' -e '$s/"duration"/"cancelled"/' a.jsonl)").status ==
          0);
  const std::string simulated = run("gmpsim stats a.jsonl").out;
  CHECK(contains(simulated, "it was cancelled"));
  CHECK(contains(simulated, "these figures are partial"));

  const std::string library = run(R"(sed '1s/"simulated"/"library"/' a.jsonl | gmpsim stats -)").out;
  CHECK(contains(library, "a signal ended it"));
  CHECK_FALSE(contains(library, "partial"));
}

TEST_CASE_FIXTURE(CommandFixture, "a finding about jobs names its goroutine as the others do") {
  write("jobs.json", R"({"runtime": {"gomaxprocs": 1}, "channels": {"jobs": 2}, "programs": {"job": [],
    "main": [{"submit": "jobs", "with": "job", "count": 2}, {"repeat": 2, "do": [{"work": "jobs"}]}]}})");
  REQUIRE(run("gmpsim run jobs.json -o a.jsonl").status == 0);
  CHECK(contains(run("grep -v job_end a.jsonl | gmpsim validate -").out, "G1 does not end each job"));
}

}  // namespace gmpsim::test
