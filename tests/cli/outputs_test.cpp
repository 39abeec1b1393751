// Outputs destroy nothing but earlier outputs of their kind, and signals leave no temporary file.
#include <csignal>
#include <map>

#include "tests/cli/fixture.hpp"

namespace gmpsim::test {
namespace {

// Starts the command, with job control so that no signal is ignored, and waits for its temporary file.
std::string whileWriting(const std::string& command) {
  return "set -m; ulimit -c 0; env --default-signal " + command +
         " & until compgen -G '*.partial' >/dev/null; do kill -0 $! || break; sleep 0.01; done; ";
}

// Until the job has written that much, and so is well under way.
std::string untilGrown(int bytes) {
  return "until (($(cat *.partial | wc -c) > " + std::to_string(bytes) +
         ")); do kill -0 $! || break; sleep 0.01; done; ";
}

}  // namespace

TEST_CASE_FIXTURE(CommandFixture, "an output replaces a file of its own kind, and no other") {
  REQUIRE(run("gmpsim run echo.json -o source.gmpt").status == 0);
  const std::string sweep = "gmpsim sweep echo.json --seeds 1 --set duration=2ms ";
  const std::vector<std::pair<std::string, std::string>> writers{
      {"trace", "gmpsim run echo.json --set duration=2ms -o"},
      {"trace", "gmpsim convert --to jsonl source.gmpt"},
      {"chrome", "gmpsim convert --to chrome --until 2ms source.gmpt"},
      {"sweep", sweep + "-o"},
      {"csv", sweep + "--csv"},
      {"svg", sweep + "--svg"}};
  std::map<std::string, std::string> samples{{"scenario", "// mine\n" + read("echo.json")},
                                             {"broken scenario", R"({"programs": {"main": [)"},
                                             {"costs", R"({"read": "1us"})"},
                                             {"go trace", std::string("go 1.26 trace\0\0\0", 16)},
                                             {"other json", R"({"name": "app"})"},
                                             {"source code", "package main\n"}};
  for (const auto& [kind, command] : writers) {
    REQUIRE(run(": >out; " + command + " out").status == 0);
    samples[kind] = read("out");
  }
  for (const auto& writer : writers) {
    for (const auto& sample : samples) {
      INFO(writer.second, " over ", sample.first);
      write("out", sample.second);
      if (sample.first == writer.first) {
        CHECK(run(writer.second + " out").status == 0);
      } else {
        refused(writer.second + " out", "out: this file holds ");
        CHECK((read("out") == sample.second));
      }
    }
  }
}

TEST_CASE_FIXTURE(CommandFixture, "every command looks at what its output holds, whatever the name") {
  REQUIRE(
      run("gmpsim run echo.json -o a.gmpt && cp echo.json b.gmpt && ln -s deadlock.json link.json").status ==
      0);
  for (const std::string command : {"convert a.gmpt deadlock.json", "convert a.gmpt link.json",
                                    "calibrate -o deadlock.json", "explore echo.json -o b.gmpt"}) {
    refused("gmpsim " + command, "holds a scenario, which would be overwritten");
  }
  refused("gmpsim derive go.trace -o a.gmpt",
          "holds a gmpsim trace, which would be overwritten with a scenario");
  CHECK(run("echo damaged >c.gmpt; gmpsim convert a.gmpt c.gmpt").status == 0);
  // The same kind gets past the guard, to the next complaint.
  refused("gmpsim derive go.trace -o deadlock.json", "go.trace: cannot read");
}

TEST_CASE_FIXTURE(CommandFixture, "SIGHUP stops a run as Ctrl-C does, unless it is under nohup") {
  const std::string endless = "gmpsim run endless.json --json -o a.gmpt";
  REQUIRE(run("gmpsim run echo.json -o a.gmpt").status == 0);
  const Printed printed = run(whileWriting(endless) + untilGrown(20'000) + "kill -HUP $!; wait $!");
  CHECK(printed.status == 2);
  CHECK(nlohmann::json::parse(printed.out).at("outcome") == "interrupted");
  CHECK(run("ls *.partial").out.empty());

  const Printed kept =
      run(whileWriting("nohup " + endless) + untilGrown(20'000) + "kill -HUP $!; " +
          "size=$(cat *.partial | wc -c); until (($(cat *.partial | wc -c) > size + 200000)); " +
          "do kill -0 $! || break; sleep 0.01; done; kill -KILL $!; wait $!");
  CHECK(kept.status == 128 + SIGKILL);
}

TEST_CASE_FIXTURE(CommandFixture, "no signal that can be caught leaves a temporary file") {
  REQUIRE(run("gmpsim run echo.json -o a.gmpt && mkfifo silent unread").status == 0);
  const std::string before = read("a.gmpt");
  // The last two are blocked, so that only a repeated signal, or one before the job has begun, ends them.
  for (const std::string command :
       {"gmpsim sweep endless.json --seeds 1 --csv a.csv", "gmpsim convert silent a.gmpt",
        "gmpsim sweep echo.json --seeds 1 --csv a.csv --svg unread"}) {
    for (const std::string signal : {"HUP", "TERM", "QUIT"}) {
      INFO(command, ", ", signal);
      const Printed printed = run(whileWriting(command) + "while kill -" + signal +
                                  " $! 2>/dev/null; do sleep 0.05; done; wait $!");
      CHECK(printed.status >= 2);
      CHECK(run("ls *.partial a.csv").out.empty());
    }
  }
  CHECK((read("a.gmpt") == before));
}

}  // namespace gmpsim::test
