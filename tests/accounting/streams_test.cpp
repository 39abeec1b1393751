// With streams, a reply goes to the request that led to it.
#include "analysis/explain/explanation.hpp"
#include "analysis/explain/populations.hpp"
#include "analysis/explain/recorder.hpp"
#include "tests/support/real_runs.hpp"
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

// One call in twenty is slow. A writer sends the replies, as in gRPC.
const std::string kMultiplexer = R"({"channels": {"out": 1000, "jobs": 1000, "slots": 50},
  "programs": {
    "main": [{"serve": "api", "with": "read"}],
    "read": [{"go": "write"}, {"repeat": "forever", "do": [{"read": 100}, {"go": "call"}]}],
    "call": [{"choose": [{"weight": 19, "do": [{"cpu": "20us"}]},
                         {"do": [{"span": "slow", "do": [{"sleep": "30ms"}]}]}]}, {"send": "out"}],
    "write": [{"repeat": "forever", "do": [{"recv": "out"}, {"write": 300}]}]},
  "clients": {"users": {"to": "api", "rate": 2000, "requests": 400, "send": 100, "streams": 64}}})";

// Each slow call, and no other, shows in its own request's latency.
void checkSlowCallsShow(const Trace& trace) {
  const Summary summary = summarize(trace);
  const auto slow = std::count_if(trace.events.begin(), trace.events.end(), [](const Event& event) {
    return event.is<ev::RequestDone>() && event.as<ev::RequestDone>().latency >= 30 * kMillisecond;
  });
  CHECK(summary.clients[0].latency.count() == 400);
  CHECK(slow > 10);
  CHECK(slow >= summary.spans.at("slow").count());
  if (summary.source == Source::Simulated) CHECK(slow == summary.spans.at("slow").count());
}

TEST_CASE("a reply follows `go` and a channel") {
  const Run run(kMultiplexer);
  checkSlowCallsShow(run.trace);
  CHECK(run.latencyMs(0.5) < 0.3);
  checkSlowCallsShow(Run(kMultiplexer, {"clients.users.receive=300"}).trace);
  checkSlowCallsShow(Run(kMultiplexer, {R"(clients.users.delay={"uniform": ["10us", "900us"]})"}).trace);
  // In order, each reply is taken for that of the oldest request.
  CHECK(Run(kMultiplexer, {"clients.users.streams=null"}).latencyMs(1) < 30);
}

TEST_CASE("a reply follows workers that select, and a reply of several writes") {
  checkSlowCallsShow(Run(kMultiplexer, {R"(programs.read=[{"go": "write"}, {"go": "work", "count": 20},
      {"repeat": "forever", "do": [{"read": 40}, {"read": 60}, {"send": "jobs"}]}])",
                                        R"(programs.work=[{"repeat": "forever", "do": [
      {"select": [{"recv": "jobs", "do": [{"go": "call"}, "wait"]}, {"after": "1s"}]}]}])",
                                        R"(programs.write.0.do.2={"write": 50})"})
                         .trace);
}

TEST_CASE("a reply follows a job to its worker") {
  checkSlowCallsShow(Run(kMultiplexer, {R"(programs.read=[{"go": "write"}, {"go": "work", "count": 20},
      {"repeat": "forever", "do": [{"read": 100}, {"submit": "jobs", "with": "call"}]}])",
                                        R"(programs.work=[{"repeat": "forever", "do": [{"work": "jobs"}]}])"})
                         .trace);
}

TEST_CASE("a channel that is a semaphore does not swap the requests of its users") {
  checkSlowCallsShow(Run(kMultiplexer, {R"(programs.call=[{"send": "slots"},
      {"choose": [{"weight": 19, "do": [{"cpu": "20us"}]}, {"do": [{"span": "slow", "do": [{"sleep": "30ms"}]}]}]},
      {"recv": "slots"}, {"lock": "out", "do": [{"write": 300}]}])"})
                         .trace);
}

TEST_CASE("replies that reach the writer of another connection still answer every request") {
  const Run run(kMultiplexer,
                {"clients.users.connections=2", "clients.users.requests=null", "duration=100ms"});
  const Durations& latency = run.summary.clients[0].latency;
  CHECK(latency.count() > 150);
  CHECK(latency.failed() == 0);
}

TEST_CASE("no more calls are in flight than there are streams") {
  for (const std::string rate : {"2000", "null"}) {
    const Run run(kMultiplexer, {"clients.users.streams=3", "clients.users.rate=" + rate});
    int open = 0;
    int most = 0;
    for (const Event& event : run.trace.events) {
      open += int{event.is<ev::RequestStart>()} - int{event.is<ev::RequestDone>()};
      most = std::max(most, open);
    }
    CHECK(most == 3);
    CHECK(run.summary.clients[0].latency.count() == 400);
  }
}

TEST_CASE("a stream that times out leaves the connection to the others") {
  const Run run(kMultiplexer, {"clients.users.timeout=10ms", "clients.users.retries=3"});
  const Summary::Client& client = run.summary.clients[0];
  CHECK(client.connections[ConnPhase::Connected] == 1);
  CHECK(client.latency.count() == 400);
  CHECK(client.timeouts == run.summary.spans.at("slow").begun());
  CHECK(run.latencyMs(0.97) == within(0.05, 10));
}

TEST_CASE("`explain` follows a slow stream to its own handler") {
  const Population calls = populationsOf(historyOf(Run(kMultiplexer).trace)).at(0);
  CHECK(calls.tail.mean[Cause::Sleep] > 29 * kMillisecond);
  CHECK(calls.median.mean[Cause::Sleep] == 0);
}

TEST_CASE("streams work over real sockets, and the run replays") {
  const Trace trace = test::realRun(parseScenario(kMultiplexer, "test", {}));
  checkSlowCallsShow(trace);
  CHECK(test::Replayed(trace).complaint() == "");
}

}  // namespace
}  // namespace gmpsim
