// Two runs side by side, and where they part.
#include "study/diff/diff.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

constexpr const char* kBesideHog = R"({
  "duration": "80ms", "runtime": {"gomaxprocs": 1},
  "programs": {"main": [{"go": "hog"}, {"serve": "api", "with": "echo"}], "hog": [{"cpu": "forever"}],
               "echo": [{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}]},
  "clients": {"users": {"to": "api", "connections": 4, "rate": 500}}})";

TEST_CASE("a run does not part from itself") {
  const Trace trace = traceOf(kBesideHog);
  const RunDiff diff = diffRuns(trace, trace);
  CHECK(diff.identical());
  CHECK(!diff.divergence.found());
  CHECK(diff.settings.empty());
  for (const FigurePair& figure : diff.figures) CHECK(figure.gap() == 0);
}

TEST_CASE("a second P shows in the settings, the percentiles and the causes, and is the first decision") {
  const RunDiff diff = diffRuns(traceOf(kBesideHog), traceOf(kBesideHog, {"runtime.gomaxprocs=2"}));
  REQUIRE(diff.settings.size() == 1);
  CHECK(diff.settings[0].path == "runtime.gomaxprocs");
  const auto p99 = std::find_if(diff.figures.begin(), diff.figures.end(), [](const FigurePair& figure) {
    return figure.path == "clients.users.latency_ns.p99";
  });
  REQUIRE(p99 != diff.figures.end());
  CHECK(p99->gap() > 0.9);
  const auto tail = [&](std::size_t side) {
    return diff.populations.at(0)[side].value_or(Population{}).tail.mean;
  };
  CHECK(tail(0)[Cause::Runnable] > 5 * kMillisecond);
  CHECK(tail(1)[Cause::Runnable] < kMillisecond);
  CHECK(diff.divergence.next[1].value_or(IndexedEvent{}).event.is<ev::MStart>());
}

TEST_CASE("time alone is no decision, and a run that ends sooner parts where it ends") {
  const std::string scenario =
      R"({"runtime": {"gomaxprocs": 1}, "programs": {"main": [{"repeat": 9, "do": [{"cpu": "10us"}, "yield"]}]}})";
  const Trace trace = traceOf(scenario);
  const RunDiff slower = diffRuns(trace, traceOf(scenario, {"machine.costs.gosched=200ns"}));
  CHECK(!slower.identical());
  CHECK(!slower.divergence.found());
  const RunDiff shorter = diffRuns(traceOf(scenario, {"duration=35us"}), trace);
  CHECK(!shorter.divergence.next[0]);
  CHECK(shorter.divergence.next[1].value_or(IndexedEvent{}).event.t > 35 * kMicrosecond);
}

TEST_CASE("the commands print what scripts rely on") {
  Shell shell;
  shell.write("s.json", kBesideHog);
  REQUIRE(shell.run("gmpsim run s.json -o a.gmpt && gmpsim run s.json --set runtime.gomaxprocs=2 -o b.jsonl")
              .status == 0);
  const auto requests =
      nlohmann::json::parse(shell.run("gmpsim explain a.gmpt --slowest 7 --json").out).at("requests");
  CHECK(requests.size() == 7);
  Duration previous = kForever;
  for (const auto& request : requests) {
    const Duration latency = request.at("latency_ns");
    Duration sum = 0;
    for (const auto& part : request.at("parts_ns")) sum += part.get<Duration>();
    CHECK(sum == latency);
    CHECK(latency <= std::exchange(previous, latency));
  }
  CHECK(contains(shell.run("gmpsim explain a.gmpt").out, "`hog`"));
  CHECK(contains(shell.run("gmpsim diff a.gmpt b.jsonl").out, "the runs diverge after"));
  CHECK(nlohmann::json::parse(shell.run("gmpsim diff a.gmpt a.gmpt --json").out).at("parting").is_null());
  const Printed missing = shell.run("gmpsim diff a.gmpt absent.gmpt");
  CHECK(missing.status == 2);
  CHECK(contains(missing.err, "absent.gmpt"));
}

}  // namespace
}  // namespace gmpsim::test
