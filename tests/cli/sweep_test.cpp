// gmpsim sweep: its cells, its shards and its outputs.
#include "tests/cli/fixture.hpp"

namespace gmpsim::test {
namespace {

const std::string kGrid =
    "gmpsim sweep echo.json --vary runtime.gomaxprocs=1,2 --vary clients.users.rate=2000,9000 --seeds 3";

}  // namespace

TEST_CASE_FIXTURE(CommandFixture, "each run of a sweep is the run that its settings and seed give") {
  const nlohmann::json cells = json(kGrid + " --seed 5").at("cells");
  REQUIRE(cells.size() == 4);
  CHECK(cells[1].at("settings").dump() == R"({"clients.users.rate":9000,"runtime.gomaxprocs":1})");
  std::vector<std::int64_t> tails;
  for (const int seed : {5, 6, 7}) {
    const nlohmann::json alone =
        json("gmpsim run echo.json --set runtime.gomaxprocs=1 --set clients.users.rate=9000 --seed " +
             std::to_string(seed));
    CHECK(cells[1].at("runs").at(seed - 5).at("digest") == alone.at("digest"));
    tails.push_back(alone.at("clients").at("users").at("latency_ns").at("p99"));
  }
  std::sort(tails.begin(), tails.end());
  CHECK(cells[1].at("metrics").at("clients.users.latency_ns.p99") ==
        nlohmann::json({{"min", tails[0]}, {"median", tails[1]}, {"max", tails[2]}, {"lower_bound", false}}));
}

TEST_CASE_FIXTURE(CommandFixture, "a sweep is the same on one core, on several, and in shards") {
  const std::string alone = run(kGrid + " -j 1 --json --csv 1.csv --svg 1.svg").out;
  CHECK(run(kGrid + " -j 5 --json").out == alone);
  CHECK(run("for i in 3 1 2 5 4; do " + kGrid +
            " --shard $i/5 -o part$i.json; done >/dev/null\n"
            "gmpsim sweep --merge part*.json --json --csv 2.csv -o 2.svg")
            .out == alone);
  CHECK(read("2.csv") == read("1.csv"));
  CHECK(read("2.svg") == read("1.svg"));
  CHECK(run("for i in {0..12}; do " + kGrid + " --shard $i/13 --json; done | gmpsim sweep --merge - --json")
            .out == alone);

  refused("gmpsim sweep --merge part[1-4].json", "a shard is missing");
  refused(kGrid +
              " --set duration=9ms --shard 5/5 -o other.json >/dev/null; gmpsim sweep --merge part[1-4].json "
              "other.json",
          "other.json: this is part of another sweep");
  refused("gmpsim sweep --merge echo.json", "echo.json: this is not the JSON");
  refused("head -c 300 part1.json | gmpsim sweep --merge -", "not the JSON of a sweep");
}

TEST_CASE_FIXTURE(CommandFixture, "values may hold commas, and stay text in CSV and SVG") {
  const Printed printed = run(
      "gmpsim sweep echo.json --seeds 1 --metric gc.cycles --metric gc.pause_ns.max --csv a.csv --svg a.svg "
      R"(--vary 'description=<a&b>,=1+1' --vary 'clients.users.delay={"uniform":["1us","2us"]}')");
  REQUIRE(printed.status == 0);
  CHECK(contains(read("a.csv"), R"('=1+1,"{""uniform"":[""1us"",""2us""]}",1,,0,0,0,,,)"));
  CHECK(contains(read("a.svg"), ">&lt;a&amp;b&gt;</text>"));
}

TEST_CASE_FIXTURE(CommandFixture, "a sweep that cannot work is refused before any run") {
  const std::string sweep = "gmpsim sweep endless.json ";
  refused(sweep, "nothing to sweep");
  refused(sweep + "--vary runtime.gomaxprocs=1,many", "runtime.gomaxprocs");
  refused(sweep + "--vary runtime.gomaxprocs=1,,2", "empty value");
  refused(sweep + "--vary seed=1 --vary seed=2", "varied twice");
  refused(sweep + "--vary seed=1,2 --seeds 100000", "100,000 runs");
  refused(sweep + "--seeds 2 --metric threads.made", R"("threads" has no "made"; choose from created)");
  refused(sweep + "--seeds 2 --shard 3/2", "is not a shard");
  refused(sweep + "--seeds 2 --svg no/such.svg", "cannot write");
}

TEST_CASE_FIXTURE(CommandFixture, "a deadlock in a sweep is a finding") {
  const Printed printed = run("gmpsim sweep deadlock.json --vary runtime.gomaxprocs=1,2");
  CHECK(printed.status == 1);
  CHECK(contains(printed.out, "3 deadlock"));
}

TEST_CASE_FIXTURE(CommandFixture, "Ctrl-C stops the runs of a sweep, and keeps the old output") {
  write("old.csv", "good");
  const Printed printed = run(R"(gmpsim sweep endless.json --seeds 4 --csv old.csv &
      until (($(ls /proc/$!/task | wc -l) != 1)); do sleep 0.01; done; kill -INT $!; wait $!)");
  CHECK(printed.status == 2);
  CHECK(read("old.csv") == "good");
  CHECK(run("ls *.partial").out.empty());
}

}  // namespace gmpsim::test
