// Clients that give up, and try again.
#include "analysis/explain/explanation.hpp"
#include "analysis/explain/path.hpp"
#include "analysis/explain/recorder.hpp"
#include "tests/support/real_runs.hpp"
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

const std::string kTooSlow = R"({
  "programs": {"main": [{"serve": "api", "with": "handle"}],
               "handle": [{"repeat": "forever", "do": [{"read": 64}, {"sleep": "20ms"}, {"write": 64}]}]},
  "clients": {"users": {"to": "api", "arrivals": ["2ms"], "timeout": "5ms"}}})";

TEST_CASE("a client that times out fails with its own error, and closes its connection") {
  const Run run(kTooSlow);
  const Event done = run.all<ev::RequestDone>().at(0);
  CHECK(done.as<ev::RequestDone>().error == IoError::Timeout);
  CHECK(done.t == 7 * kMillisecond);
  CHECK(run.summary.clients[0].connections[ConnPhase::Closed] == 1);
  const History history = historyOf(run.trace);
  CHECK(partsOf(history, history.requests[0])[Cause::Sleep] > 4 * kMillisecond);
}

TEST_CASE("retries back off by doubling, on new connections, and count as one request") {
  const Run run(kTooSlow, {"clients.users.retries=3", "clients.users.backoff=1ms"});
  std::vector<Time> sent;
  for (const Event& event : run.all<ev::RequestStart>()) sent.push_back(event.t / kMillisecond);
  CHECK(sent == std::vector<Time>{2, 8, 15, 24});
  CHECK(run.all<ev::RequestDone>().at(0).as<ev::RequestDone>().latency == 27 * kMillisecond);
  const Summary::Client& client = run.summary.clients[0];
  CHECK(client.latency.begun() == 1);
  CHECK(client.retries == 3);
  CHECK(client.timeouts == 4);
  CHECK(client.connections[ConnPhase::Connected] == 4);
}

TEST_CASE("a request that is backing off at the end is unfinished") {
  const Run run(kTooSlow, {"clients.users.retries=1", "clients.users.backoff=1s", "duration=50ms"});
  CHECK(run.summary.clients[0].latency.unfinished() == 1);
  CHECK(run.latencyMs(1) == within(0.01, 48));
}

TEST_CASE("the time in the client's queue counts towards the timeout") {
  const Run run(kTooSlow, {"clients.users.start=20ms", "clients.users.retries=1"});
  CHECK(run.all<ev::RequestStart>().empty());
  CHECK(run.all<ev::RequestDone>().at(0).t == 12 * kMillisecond);
  CHECK(run.summary.reason == EndReason::ClientsDone);
}

TEST_CASE("retries mend lost connections, in open and closed loops") {
  for (const std::string rate : {"3000", "null"}) {
    const Run run(kTooSlow, {"programs.handle.0.do.1.sleep=0", "machine.faults.reset=0.05",
                             "clients.users.retries=9", "clients.users.arrivals=null",
                             "clients.users.rate=" + rate, "clients.users.requests=200"});
    CHECK(run.summary.clients[0].latency.count() == 200);
    CHECK(run.summary.clients[0].retries > 10);
  }
}

TEST_CASE("a server that accepts late is not misled by connections that were given up") {
  const Run run(kTooSlow, {R"(programs.main=[{"go": "busy"}, {"serve": "api", "with": "handle"}])",
                           R"(programs.busy=[{"cpu": "13ms", "preemptible": false}])", "runtime.gomaxprocs=1",
                           R"(programs.handle.0.do=[{"read": 64}, {"write": {"uniform": [1, 500]}}])",
                           "clients.users.retries=9"});
  CHECK(run.summary.clients[0].retries == 2);
  CHECK(run.summary.clients[0].latency.count() == 1);
}

TEST_CASE("real clients time out and try again, and the run replays") {
  const Trace trace = test::realRun(
      parseScenario(kTooSlow, "test", {"programs.handle.0.do.1.sleep=10s", "clients.users.retries=2"}));
  const Summary::Client client = summarize(trace).clients[0];
  CHECK(client.latency.failed() == 1);
  CHECK(client.timeouts == 3);
  CHECK(test::Replayed(trace).complaint() == "");
}

}  // namespace
}  // namespace gmpsim
