// Where a reply ends, and what becomes of sizes that cannot match.
#include "analysis/explain/explanation.hpp"
#include "analysis/explain/populations.hpp"
#include "analysis/explain/recorder.hpp"
#include "tests/support/real_runs.hpp"
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

// Each of four clients asks five times, 100 bytes at a time.
std::string served(const std::string& handler, const std::string& client = "", const std::string& more = "") {
  return R"({"runtime": {"gomaxprocs": 2}, "channels": {"out": 8},
    "programs": {"main": [{"serve": "api", "with": "handle"}], "handle": )" +
         handler + more + R"(},
    "clients": {"users": {"to": "api", "connections": 4, "requests": 5, "send": 100)" +
         client + "}}}";
}

std::string forever(const std::string& steps) { return R"([{"repeat": "forever", "do": [)" + steps + "]}]"; }

struct Server {
  const char* name;
  std::string handler;
  std::string more;
};

// Each has written its whole reply 5 ms after the request, and not before.
const std::vector<Server> kServers{
    {"one large write", forever(R"({"read": 100}, {"syscall": "5ms"}, {"write": "300KiB"})")},
    {"a header and a body",
     forever(R"({"read": 60}, {"read": 40}, {"write": 64}, {"syscall": "5ms"}, {"write": 9})")},
    {"sizes at random", forever(R"({"read": 100}, {"syscall": "5ms"}, {"write": {"uniform": [1, 9000]}})")},
    {"a size for each branch", forever(R"({"read": 100}, {"write": 7}, {"syscall": "5ms"},
                                          {"choose": [{"do": [{"write": 500}]}, {"do": [{"write": 3}]}]})")},
    {"chunks", forever(R"({"read": 100}, {"repeat": 5, "do": [{"syscall": "1ms"}, {"write": 64}]})")},
    {"a body that may be left out", forever(R"({"read": 100}, {"write": 64}, {"syscall": "5ms"},
                                               {"choose": [{"do": [{"write": 500}]}, {}]})")},
    {"a timeout's answer", forever(R"({"read": 100}, {"syscall": "5ms"}, {"select": [
                                      {"recv": "out", "do": [{"write": 4000}]}, {"default": true, "do": [{"write": 20}]}]})")},
    {"a greeting",
     R"([{"write": 200}, {"repeat": "forever", "do": [{"read": 100}, {"syscall": "5ms"}, {"write": 64}]}])"},
    {"a goroutine for each request", forever(R"({"read": 100}, {"go": "answer"})"),
     R"(, "answer": [{"write": 10}, {"syscall": "5ms"}, {"write": {"exp": 300}}])"},
};

TEST_CASE("with no `receive`, a reply is what the server writes before it reads again") {
  for (const Server& server : kServers) {
    CAPTURE(std::string(server.name));
    const Run run(served(server.handler, "", server.more), {"runtime.gomaxprocs=8"});
    const Durations& latency = run.summary.clients[0].latency;
    CHECK(latency.count() == 20);
    CHECK(latency.begun() == 20);
    CHECK(latency.completed().min() >= 5 * kMillisecond);
    CHECK(latency.percentile(0.5).value < 6 * kMillisecond);
    // A request may wait for one other call, if the poller's thread has gone into that.
    CHECK(latency.max().value < 11 * kMillisecond);
    const Population explained = populationsOf(historyOf(run.trace)).at(0);
    CHECK(explained.median.mean[Cause::Syscall] >= 5 * kMillisecond);
  }
}

TEST_CASE("real clients find the same ends of replies, and the run replays") {
  for (const Server& server : kServers) {
    CAPTURE(std::string(server.name));
    const Trace trace = test::realRun(parseScenario(served(server.handler, "", server.more), "test"));
    const Durations latency = summarize(trace).clients[0].latency;
    CHECK(latency.count() == 20);
    CHECK(latency.begun() == 20);
    CHECK(latency.completed().min() >= 5 * kMillisecond);
    CHECK(test::Replayed(trace).complaint() == "");
  }
}

TEST_CASE("what a server writes after a read has timed out answers no request") {
  const Run run(served(R"([{"deadline": "1ms", "for": "read"}, {"read": 100, "on_error": [{"write": 64}]},
                           {"sleep": "50ms"}])",
                       R"(, "receive": 64, "think": "10ms")"),
                {"clients.users.requests=1"});
  CHECK(run.summary.clients[0].latency.failed() == 4);
  CHECK(run.summary.clients[0].latency.count() == 0);
}

TEST_CASE("work that follows a reply's last write is no part of its latency") {
  const Run run(
      served(forever(R"({"read": 100}, {"repeat": 2, "do": [{"write": {"exp": 90}}, {"sleep": "4ms"}]})"),
             R"(, "think": "20ms")"));
  CHECK(run.latencyMs(0) > 4);
  CHECK(run.latencyMs(1) < 7);
}

TEST_CASE("a goroutine that only writes answers a request with each turn") {
  const Run run(
      served(
          R"([{"go": "writer"}, {"repeat": "forever", "do": [{"read": 100}, {"send": "out"}]}])", "",
          R"(, "writer": )" + forever(R"({"recv": "out"}, {"write": 5}, {"syscall": "5ms"}, {"write": 80})")),
      {"clients.users.connections=1"});
  CHECK(run.summary.clients[0].latency.count() == 5);
  CHECK(run.latencyMs(0) >= 5);
}

TEST_CASE("with `receive`, a server may stream a request") {
  const Run run(served(forever(R"({"read": 25}, {"syscall": "1ms"}, {"write": 10})"), R"(, "receive": 40)"));
  CHECK(run.summary.clients[0].latency.count() == 20);
  CHECK(run.latencyMs(0) >= 4);
}

TEST_CASE("sizes that cannot match are an error that names both") {
  struct Mismatch {
    std::string scenario, ours, theirs;
  };
  const std::string varying = R"({"choose": [{"do": [{"write": 700}]}, {"do": [{"write": 700}]}]})";
  for (const Mismatch& each :
       std::vector<Mismatch>{{served(forever(R"({"read": 25}, {"write": 10})")), "100 bytes", "reads 25"},
                             {served(forever(R"({"read": 150}, {"write": 10})")), "100 bytes", "reads 150"},
                             {served(forever(R"({"read": 100}, {"write": 700})"), R"(, "receive": 70)"),
                              "waits for 70", "writes 700"},
                             {served(forever(R"({"read": 100}, {"write": 7})"), R"(, "receive": 70)"),
                              "waits for 70", "writes 7;"},
                             // Only the run can tell of these.
                             {served(forever(R"({"read": 100},)" + varying), R"(, "receive": 70)"),
                              "reply of 70", "written 700"},
                             {served(forever(R"({"read": 100},)" + varying), R"(, "receive": 900)"),
                              "reply of 900", "writes 700"},
                             {served(forever(R"({"read": 25},)" + varying)), "request of 100", "700 bytes"},
                             {served(forever(R"({"read": 200},)" + varying), R"(, "rate": 1000)"),
                              "request is 100", "reads 200"}}) {
    CAPTURE(each.scenario);
    std::string message;
    try {
      const Run run(each.scenario);
    } catch (const InputError& error) {
      message = error.what();
    }
    CAPTURE(message);
    CHECK(message.starts_with("test"));
    for (const std::string& part : {std::string("clients.users"), each.ours, each.theirs})
      CHECK(message.find(part) != std::string::npos);
  }
}

TEST_CASE("a real run refuses left-over bytes too") {
  const std::string scenario = served(forever(R"({"read": 100}, {"write": {"samples": [700]}})"),
                                      R"(, "receive": 70, "think": "1ms")");
  CHECK_THROWS_WITH_AS(test::realRun(parseScenario(scenario, "test")), doctest::Contains("reply of 70"),
                       Error);
}

TEST_CASE("left-over bytes give a script a failure, and no latency") {
  const Run run(R"({"programs": {"main": [{"serve": "api", "with": "handle"}], "handle": )" +
                forever(R"({"read": 10}, {"sleep": "3ms"}, {"write": 1000})") + R"(},
    "clients": {"users": {"to": "api", "script": [{"repeat": 2, "do": [{"send": 10}, {"receive": 10}]}]}}})");
  CHECK(run.summary.clients[0].latency.count() == 1);
  CHECK(run.summary.clients[0].latency.failed() == 1);
  CHECK(run.latencyMs(0) > 3);
}

}  // namespace
}  // namespace gmpsim
