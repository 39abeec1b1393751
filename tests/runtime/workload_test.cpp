// What programs, clients and backends do, whatever the scheduler makes of them.
#include <map>

#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

std::string served(const std::string& handler, const std::string& client, const std::string& more = "") {
  return R"({"programs": {"main": [{"serve": "api", "with": "h"}], "h": )" + handler +
         R"(}, "clients": {"c": {"to": "api", )" + client + "}}" + more + "}";
}

const std::string kEcho = R"([{"repeat": "forever", "do": [{"read": 64}, {"write": 64}]}])";

}  // namespace

TEST_CASE("an error returns through open blocks as defers would") {
  const Run run(
      served(R"([{"lock": "m", "do": [{"span": "cut", "do": [{"dial": "db", "do": ["close", {"read": 1}]}]}]},
                           {"mark": "unreached"}])",
             R"("connections": 2, "requests": 1)", R"(, "backends": {"db": {}})"));
  CHECK(run.summary.marks.empty());
  CHECK(run.summary.spans.at("cut").count() == 0);
  CHECK(run.summary.clients[0].latency.failed() == 2);  // so the second handler got the mutex
  CHECK(run.all<ev::PdFree>().size() == 4);
}

TEST_CASE("a loop with nothing in it computes, however many turns it has") {
  const auto spanOf = [](const std::string& steps) {
    return Run(R"({"programs": {"main": [{"span": "s", "do": [)" + steps + "]}]}}")
        .summary.spans.at("s")
        .max()
        .value;
  };
  CHECK(spanOf(R"({"repeat": 10, "do": [{"repeat": 0, "do": ["gc"]}, {"repeat": 3, "do": []}]})") == 5 * 61);
  CHECK(spanOf(R"({"repeat": 10, "do": [{"repeat": 3, "do": []}, {"cpu": "1us"}]})") == 5 * 51 + 10'000);
  CHECK(static_cast<double>(spanOf(R"({"repeat": 1e5, "do": [{"repeat": 1e5, "do": []}]})")) ==
        within(0.01, 50e9));

  const auto beside = [](const std::string& hog) {
    return Run(served(kEcho, R"("connections": 8, "rate": 500)", R"(, "duration": "2s")"),
               {"runtime.gomaxprocs=2", "programs.hog=[" + hog + "]",
                R"(programs.main=[{"go": "hog", "count": 2}, {"serve": "api", "with": "h"}])"})
        .latencyMs(0.5);
  };
  CHECK(beside(R"({"repeat": "forever", "do": []})") == beside(R"({"cpu": "forever"})"));
}

TEST_CASE("a network delay is paid both ways, and a backend's once") {
  CHECK(Run(served(kEcho, R"("requests": 20, "delay": "5ms")")).latencyMs(0.5) == within(0.02, 10.05));
  CHECK(Run(served(kEcho,
                   R"("delay": "5ms", "script": [{"repeat": 9, "do": [{"send": 64}, {"receive": 64}]}])"))
            .latencyMs(0.5) == within(0.02, 10.05));
  const Run run(served(
      R"([{"read": 64}, {"dial": "db", "do": [{"repeat": 2, "do": [{"write": 8}, {"read": 100}]}]}, {"write": 64}])",
      R"("requests": 1)", R"(, "backends": {"db": {"receive": 8, "delay": "7ms", "send": 100}})"));
  CHECK(run.latencyMs(0.5) == within(0.03, 14.1));
}

TEST_CASE("an open loop sends behind unanswered requests, and counts latency from the planned arrival") {
  const Run run(served(R"([{"repeat": "forever", "do": [{"read": 64}, {"cpu": "1ms"}, {"write": 64}]}])",
                       R"("rate": 1e6, "requests": 100)"));
  CHECK(run.summary.clients[0].latency.count() == 100);
  CHECK(run.latencyMs(1) == within(0.03, 100));
}

TEST_CASE("clients that never pause are served in turn") {
  for (const char* client :
       {R"("requests": 50)", R"("script": [{"repeat": 50, "do": [{"send": 64}, {"receive": 64}]}])"}) {
    const Run run(served(R"([{"repeat": "forever", "do": [{"read": 64}, {"cpu": "100us"}, {"write": 64}]}])",
                         std::string(R"("connections": 20, )") + client),
                  {"runtime.gomaxprocs=1"});
    CHECK(run.latencyMs(0.5) == within(0.2, 20 * 0.105));
  }
}

TEST_CASE("a reply pays for waking the clients, unless another has just done so") {
  const auto medianWith = [](const std::string& client, const std::string& cost) {
    return Run(served(kEcho, client), {"runtime.gomaxprocs=1", "machine.costs.write_wake=" + cost})
        .latencyMs(0.5);
  };
  const std::string seldom = R"("requests": 20, "think": "1ms")";
  CHECK(medianWith(seldom, "100us") - medianWith(seldom, "0") == within(0.02, 0.1));
  const std::string always = R"("requests": 20, "connections": 100)";
  CHECK(medianWith(always, "100us") < medianWith(always, "0") + 0.1);  // not 100 us for each of the hundred
}

TEST_CASE("an echo larger than the buffers does not jam") {
  const Run run(served(R"([{"repeat": 2048, "do": [{"read": "16KiB"}, {"write": "16KiB"}]}])",
                       R"("requests": 1, "send": "32MiB", "receive": "32MiB")"));
  CHECK(run.summary.clients[0].latency.count() == 1);
}

TEST_CASE("clients wait for their listener, and for room in its backlog") {
  const Run run(served(kEcho, R"("connections": 50, "requests": 1)", R"(, "machine": {"backlog": 4})"),
                {R"(programs.main=[{"sleep": "10ms"}, {"serve": "api", "with": "h"}])"});
  CHECK(run.summary.clients[0].latency.count() == 50);
}

TEST_CASE("the server sees a client's shutdown, close and reset") {
  const auto errorAfter = [](const std::string& ending) {
    const Run run(served(R"([{"read": 1}])", R"("script": [{"sleep": "1ms"}, ")" + ending + R"("])",
                         R"(, "duration": "9ms")"));
    return run.find<ev::Step>([](const ev::Step& step) { return step.op == Op::Read; })
        .at(0)
        .as<ev::Step>()
        .error;
  };
  CHECK(errorAfter("shutdown") == IoError::Eof);
  CHECK(errorAfter("close") == IoError::Eof);
  CHECK(errorAfter("reset") == IoError::Reset);
}

TEST_CASE("interrupted calls and short writes are hidden from programs, and resets are not") {
  const std::string scenario = served(kEcho, R"("connections": 20, "requests": 20)");
  const auto failures = [](const Run& run, IoError error) {
    return run.find<ev::GSysret>([&](const ev::GSysret& call) { return call.error == error; }).size();
  };
  const Run hidden(scenario, {R"(machine.faults={"eintr": 0.3, "short_write": 0.5})"});
  CHECK(failures(hidden, IoError::Interrupted) > 100);
  CHECK(hidden.summary.clients[0].latency.count() == 400);
  const Run aborted(scenario, {"machine.faults.econnaborted=0.5"});
  CHECK(failures(aborted, IoError::Aborted) ==
        static_cast<std::size_t>(aborted.summary.clients[0].latency.failed()));
  CHECK(aborted.summary.clients[0].latency.failed() > 0);
  CHECK(Run(scenario, {"machine.faults.reset=0.2"}).summary.clients[0].latency.failed() == 20);
}

TEST_CASE("each actor draws the same workload on any number of Ps and under any I/O model") {
  const std::string scenario = served(
      R"([{"repeat": 10, "do": [{"read": 64}, {"cpu": {"exp": "80us"}},
          {"choose": [{"weight": 1, "do": [{"sleep": {"uniform": ["1us", "1ms"]}}]}, {"weight": 3, "do": []}]}, {"write": 64}]}])",
      R"("connections": 12, "requests": 10, "rate": 20000, "start": {"exp": "1ms"})");
  const auto workload = [&](const char* setting) {
    const Run run(scenario, {setting});
    std::map<GId, std::uint64_t> actors;
    std::map<std::uint64_t, std::vector<std::uint64_t>> drawn;
    for (const Event& event : run.trace.events) {
      if (event.is<ev::Actor>()) actors[event.g] = event.as<ev::Actor>().id;
      if (event.is<ev::Step>() && event.as<ev::Step>().op == Op::Cpu)
        drawn[actors[event.g]].push_back(event.as<ev::Step>().value);
      if (event.is<ev::RequestStart>())
        drawn[event.as<ev::RequestStart>().connection].push_back(static_cast<std::uint64_t>(event.t));
    }
    return drawn;
  };
  const auto reference = workload("runtime.gomaxprocs=1");
  CHECK(reference.size() == 24);
  for (const char* setting :
       {"runtime.gomaxprocs=7", "runtime.policy.io_model=blocking", "runtime.policy.io_model=busy_poll"}) {
    CHECK((workload(setting) == reference));
  }
  CHECK((workload("seed=2") != reference));
}

}  // namespace gmpsim
