// When requests arrive, and which connection each takes.
#include <cmath>

#include "analysis/explain/explanation.hpp"
#include "analysis/explain/populations.hpp"
#include "analysis/explain/recorder.hpp"
#include "tests/support/real_runs.hpp"
#include "tests/support/run.hpp"
#include "tests/support/scratch.hpp"

namespace gmpsim {
namespace {

const std::string kSleepyServer = R"({
  "programs": {"main": [{"serve": "api", "with": "handle"}],
               "handle": [{"repeat": "forever", "do": [{"read": 64}, {"sleep": "10ms"}, {"write": 64}]}]},
  "clients": {"users": {"to": "api", "connections": 2, "arrivals": ["5ms"]}}})";

std::vector<Time> dueTimes(const Run& run) {
  std::vector<Time> times;
  for (const Event& event : run.all<ev::RequestDone>())
    times.push_back(event.t - event.as<ev::RequestDone>().latency);
  std::sort(times.begin(), times.end());
  return times;
}

TEST_CASE("listed arrivals come at their times, even before a connection, and then the run ends") {
  const Run run(kSleepyServer, {R"(clients.users.arrivals=["30ms", 7, 4000000, "4ms"])"});
  CHECK(dueTimes(run) == std::vector<Time>{7, 4'000'000, 4'000'000, 30'000'000});
  CHECK(run.summary.clients[0].queued == 1);
  CHECK(run.summary.reason == EndReason::ClientsDone);
  CHECK(Run(kSleepyServer, {"clients.users.arrivals=[]"}).summary.reason == EndReason::ClientsDone);
}

TEST_CASE("a file of arrivals becomes part of the scenario, and its mistakes are shown in it") {
  test::Scratch scratch;
  const auto load = [&](const std::string& content) {
    scratch.write("times.json", content);
    return parseScenario(kSleepyServer, scratch.path("scenario.json"), {"clients.users.arrivals=times.json"});
  };
  const Scenario scenario = load(R"([3, "2us"])");
  CHECK(scenario.files == std::vector{scratch.path("times.json")});
  CHECK(parseScenario(scenario.json, "elsewhere", {}).clients[0].arrivals == std::vector<Time>{3, 2000});
  CHECK_THROWS_WITH(load("[3,\n -1]"), doctest::Contains("times.json:2:2"));
}

TEST_CASE("a rate follows its steps and ramps") {
  const Run run(kSleepyServer,
                {"programs.handle.0.do.1.sleep=0", "clients.users.arrivals=null",
                 R"(clients.users.rate=[{"at": "100ms", "rate": 10000}, {"at": "200ms", "rate": 0},
      {"at": "400ms", "rate": 20000, "ramp": true}, {"at": "600ms", "rate": 0, "ramp": true}])"});
  std::vector<double> counts(6);
  for (const Time time : dueTimes(run)) ++counts.at(static_cast<std::size_t>(time / (100 * kMillisecond)));
  const std::vector<double> expected{0, 1000, 500, 1500, 1500, 500};
  for (std::size_t i = 0; i < counts.size(); ++i)
    CHECK(std::abs(counts[i] - expected[i]) <= 4 * std::sqrt(expected[i]));
  CHECK(run.summary.reason == EndReason::ClientsDone);
}

TEST_CASE("an arrival takes the connection that has been idle longest, or queues at the client") {
  const std::vector<std::string> settings{R"(clients.users.arrivals=["2ms", "3ms", "4ms", "40ms", "60ms"])",
                                          "clients.users.pick=idle"};
  const Run run(kSleepyServer, settings);
  std::string taken;
  for (const Event& event : run.all<ev::RequestStart>())
    taken += std::to_string(event.as<ev::RequestStart>().connection);
  CHECK(taken == "01010");
  CHECK(run.all<ev::RequestArrive>().at(2).t > run.all<ev::RequestDone>().at(0).t - 1);
  CHECK(run.latencyMs(1) == within(0.05, 18.5));
  CHECK(run.summary.clients[0].late.empty());
  CHECK(populationsOf(historyOf(run.trace)).at(0).tail.mean[Cause::Client] > 8 * kMillisecond);
}

TEST_CASE("what is still queued at the client is unfinished") {
  const Run run(kSleepyServer, {"clients.users.arrivals=null", "clients.users.rate=5000",
                                "clients.users.pick=idle", "duration=100ms"});
  const Run inTurn(kSleepyServer,
                   {"clients.users.arrivals=null", "clients.users.rate=5000", "duration=100ms"});
  const Durations& latency = run.summary.clients[0].latency;
  CHECK(latency.begun() == inTurn.summary.clients[0].latency.begun());
  CHECK(latency.count() == 18);
  CHECK(populationsOf(historyOf(run.trace)).at(0).unfinished == latency.begun() - 18);
}

TEST_CASE("a pool makes `requests` for each connection, in a real run too") {
  const Trace trace = test::realRun(parseScenario(kSleepyServer, "test",
                                                  {"clients.users.arrivals=null", "clients.users.rate=2000",
                                                   "clients.users.pick=idle", "clients.users.requests=4"}));
  CHECK(summarize(trace).clients[0].latency.count() == 8);
  CHECK(test::Replayed(trace).complaint() == "");
}

}  // namespace
}  // namespace gmpsim
