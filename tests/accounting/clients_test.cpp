// Every arrival is accounted for, on a machine that is large enough.
#include "analysis/explain/explanation.hpp"
#include "analysis/explain/populations.hpp"
#include "analysis/explain/recorder.hpp"
#include "tests/support/real_runs.hpp"
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

const std::string kOneAnswerEach = R"({"duration": "400ms",
  "programs": {"main": [{"serve": "api", "with": "once"}],
               "once": [{"read": 64}, {"span": "work", "do": [{"syscall": {"uniform": ["100us", "300us"]}}]}, {"write": 64}]},
  "clients": {"users": {"to": "api", "connections": 40, "rate": 1000}}})";
const std::string kKeepOpen = R"(programs.once=[{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}])";

TEST_CASE("an open loop connects again, and sees the arrivals that it would on lasting connections") {
  for (const std::string delay : {"0", "200us"}) {
    const std::string setDelay = "clients.users.delay=" + delay;
    const Run run(kOneAnswerEach, {setDelay});
    const Durations& latency = run.summary.clients[0].latency;
    CHECK(latency.begun() == Run(kOneAnswerEach, {setDelay, kKeepOpen}).summary.clients[0].latency.begun());
    CHECK(latency.count() > 350);
    CHECK(latency.failed() == 0);
    CHECK(populationsOf(historyOf(run.trace)).at(0).median.mean[Cause::Syscall] > 100 * kMicrosecond);
  }
}

TEST_CASE("each visit of a connection draws its own times") {
  const Run run(kOneAnswerEach, {"clients.users.connections=1", "clients.users.rate=100"});
  CHECK(run.spanMs("work", 1) - run.spanMs("work", 0) > 0.1);
}

TEST_CASE("requests that are lost with their connection fail, and later ones are served") {
  const Run run(kOneAnswerEach, {kKeepOpen, "machine.faults.reset=0.05", "machine.faults.econnaborted=0.2"});
  const Durations& latency = run.summary.clients[0].latency;
  CHECK(latency.begun() == Run(kOneAnswerEach).summary.clients[0].latency.begun());
  CHECK(latency.failed() > 10);
  CHECK(latency.count() > 300);
}

TEST_CASE("an open loop that only its server can end still ends") {
  CHECK(Run(kOneAnswerEach, {"duration=null"}).summary.reason == EndReason::ClientsDone);
  const Run counted(kOneAnswerEach, {"duration=null", "clients.users.requests=3"});
  CHECK(counted.summary.clients[0].latency.count() == 120);
}

TEST_CASE("real clients connect again, and the run replays") {
  const Trace trace = test::realRun(parseScenario(
      kOneAnswerEach, "test", {"duration=null", "clients.users.requests=3", "clients.users.rate=400"}));
  const Summary::Client client = summarize(trace).clients[0];
  CHECK(client.latency.count() + client.latency.failed() == 120);
  CHECK(client.connections[ConnPhase::Connected] > 40);
  CHECK(test::Replayed(trace).complaint() == "");
}

TEST_CASE("a real run plans every arrival that was due, and shows how late its clients were") {
  // No thread can send a million requests a second.
  const Scenario scenario =
      parseScenario(kOneAnswerEach, "test", {kKeepOpen, "duration=40ms", "clients.users.rate=1e6"});
  const Summary::Client real = summarize(test::realRun(scenario)).clients[0];
  const Summary::Client simulated = summarize(test::simulatedRun(scenario)).clients[0];
  CHECK(real.latency.begun() == simulated.latency.begun());
  CHECK(real.late.count() == real.latency.begun());
  CHECK(real.late.max().value > kMillisecond);
  CHECK(simulated.late.empty());
}

TEST_CASE("with no `machine.cpus`, there are as many as the Ps and the quota need") {
  const std::string busy =
      R"({"programs": {"main": [{"go": "work", "count": 12}, "wait"], "work": [{"cpu": "8ms"}]}})";
  const auto check = [&](const std::vector<std::string>& overrides, int cpus, int procs) {
    const Run run(busy, overrides);
    CHECK(run.summary.cpus == cpus);
    CHECK(run.all<ev::Procs>().front().as<ev::Procs>().count == procs);
    return run.summary.elapsed;
  };
  CHECK(check({}, 4, 4) > 24 * kMillisecond);
  CHECK(check({"runtime.gomaxprocs=2"}, 4, 2) > 48 * kMillisecond);
  CHECK(check({"runtime.gomaxprocs=12"}, 12, 12) < 10 * kMillisecond);
  CHECK(check({"machine.quota=11.5"}, 12, 12) < 10 * kMillisecond);
  CHECK(check({R"(events=[{"at": 0, "gomaxprocs": 12}])"}, 12, 4) < 20 * kMillisecond);
  CHECK(check({"runtime.gomaxprocs=12", "machine.cpus=3"}, 3, 12) > 32 * kMillisecond);
}

}  // namespace
}  // namespace gmpsim
