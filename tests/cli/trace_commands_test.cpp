// run, stats, convert and dump.
#include "tests/cli/fixture.hpp"

namespace gmpsim::test {

TEST_CASE_FIXTURE(CommandFixture, "stats gives the summary of run, through every conversion") {
  const nlohmann::json summary = json("gmpsim run echo.json -o a.gmpt");
  CHECK(summary.at("clients").at("users").at("requests") > 100);
  CHECK(json("gmpsim convert a.gmpt b.jsonl").at("events") == summary.at("events"));
  REQUIRE(run("gmpsim convert b.jsonl c.gmpt && gmpsim run echo.json -o d.jsonl").status == 0);
  for (const std::string name : {"a.gmpt", "b.jsonl", "c.gmpt"})
    CHECK(json("gmpsim stats " + name) == summary);
  CHECK((read("d.jsonl") == read("b.jsonl")));
  CHECK(run("gmpsim stats a.gmpt").out == run("gmpsim run echo.json").out);
}

TEST_CASE_FIXTURE(CommandFixture, "a file's name is escaped for a terminal, and is itself in JSON") {
  REQUIRE(run("gmpsim run echo.json -o $'a\\e.gmpt'").status == 0);
  CHECK(json("gmpsim diff a?.gmpt a?.gmpt").at("a").at("file") == "a\x1b.gmpt");
  CHECK(contains(run("gmpsim diff a?.gmpt a?.gmpt").out, "a\\x1b.gmpt"));
}

TEST_CASE_FIXTURE(CommandFixture, "a .gmpt takes at most 6 bytes an event") {
  const nlohmann::json summary = json("gmpsim run echo.json --set duration=300ms -o a.gmpt");
  CHECK(read("a.gmpt").size() <= 6 * summary.at("events").get<std::size_t>());
}

TEST_CASE_FIXTURE(CommandFixture, "--seed and --set change the run") {
  const nlohmann::json seeded =
      json("gmpsim run --seed 9 --set runtime.gomaxprocs=3 echo.json --set duration=5ms");
  CHECK(seeded.at("seed") == 9);
  CHECK(seeded.at("gomaxprocs") == 3);
  CHECK(seeded.at("elapsed_ns") == 5'000'000);
  CHECK(json("gmpsim run echo.json --seed 9").at("digest") != json("gmpsim run echo.json").at("digest"));
}

TEST_CASE_FIXTURE(CommandFixture, "a failed expectation and a deadlock are findings") {
  const std::string script =
      R"(gmpsim run echo.json --set 'expect={"outcome": "finished", "gc.cycles": {"min": 1}}')";
  CHECK(contains(run(script).out, "FAILED  gc.cycles  0 (expected at least 1)"));
  CHECK(json(script, 1).at("failed_expectations").size() == 1);
  CHECK(json("gmpsim run deadlock.json", 1).at("outcome") == "deadlock");
}

TEST_CASE_FIXTURE(CommandFixture, "dump keeps the events that pass every filter") {
  REQUIRE(run("gmpsim run echo.json --set duration=8ms -o a.gmpt").status == 0);
  const nlohmann::json all = json("gmpsim dump a.gmpt").at("events");
  CHECK(all.size() == json("gmpsim stats a.gmpt").at("events"));
  using Json = nlohmann::json;
  const auto check = [&](const std::string& filter, bool (*passes)(const Json&)) {
    Json expected = Json::array();
    std::copy_if(all.begin(), all.end(), std::back_inserter(expected), passes);
    INFO(filter);
    CHECK_FALSE(expected.empty());
    CHECK((json("gmpsim dump a.gmpt " + filter).at("events") == expected));
  };
  check("--from 2ms --to 3ms",
        [](const Json& event) { return event["t"] >= 2'000'000 && event["t"] <= 3'000'000; });
  check("--fd fd7", [](const Json& event) { return event.contains("fd") && event["fd"] == 7; });
  check("--kind g_run,g_park -m 0", [](const Json& event) {
    return (event["kind"] == "g_run" || event["kind"] == "g_park") && event["m"] == 0;
  });
  check("--kind g_run --g G1 --p 0",
        [](const Json& event) { return event["kind"] == "g_run" && event["g"] == 1 && event["p"] == 0; });
  check("--limit 3", [](const Json& event) { return event["event"] < 3; });
  CHECK(contains(run("gmpsim dump a.gmpt --kind pd_word --functions").out, " wakes  [netpollunblock]\n"));
  refused("gmpsim dump a.gmpt --kind pd_wrod", "did you mean \"pd_word\"?");
  refused("gmpsim dump a.gmpt --from 5", "--from: ");
}

TEST_CASE_FIXTURE(CommandFixture,
                  "a damaged trace is reported by position, and converting it keeps the old output") {
  REQUIRE(run("gmpsim run echo.json -o a.gmpt").status == 0);
  std::string bytes = read("a.gmpt");
  bytes[bytes.size() / 2] ^= 1;
  write("bad.gmpt", bytes);
  write("old.jsonl", "good");
  refused("gmpsim stats bad.gmpt", "bad.gmpt: byte ");
  refused("gmpsim convert bad.gmpt old.jsonl", "bad.gmpt: byte ");
  refused("gmpsim convert a.gmpt out.txt", "give --to");
  CHECK(read("old.jsonl") == "good");
  const nlohmann::json dump = json("gmpsim dump bad.gmpt", 2);
  CHECK(contains(dump.at("error"), "checksum"));
  CHECK_FALSE(dump.at("events").empty());
}

}  // namespace gmpsim::test
