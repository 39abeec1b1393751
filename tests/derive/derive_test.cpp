// Most of these simulate a known program, pass its trace off as Go's, and see whether the draft finds it
// again.
#include "study/derive/derive.hpp"

#include <doctest/doctest.h>

#include "analysis/gotrace/import.hpp"
#include "core/base/error.hpp"
#include "sim/simulate.hpp"
#include "study/derive/draft.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {
namespace {

void simulateInto(const Scenario& scenario, TraceSink& sink) { sim::simulate(scenario, sink); }

Derivation deriveFrom(const Trace& trace) {
  return deriveScenario([&trace](TraceSink& sink) { trace.sendTo(sink); }, "x.trace", simulateInto);
}

Trace asGoTrace(const std::string& scenario) {
  Trace trace;
  sim::simulate(parseScenario(scenario, "the test"), trace);
  trace.header.source = Source::Go;
  return trace;
}

// Gives the draft, which has been checked to be close, short, and to hold each of `parts`.
Scenario checkDraft(const Trace& trace, std::initializer_list<const char*> parts) {
  const Derivation derivation = deriveFrom(trace);
  INFO(derivation.scenario);
  CHECK(derivation.isClose());
  CHECK(std::count(derivation.scenario.begin(), derivation.scenario.end(), '\n') < 150);
  for (const char* part : parts)
    CHECK_MESSAGE(derivation.scenario.find(part) != std::string::npos, std::string(part));
  return parseScenario(derivation.scenario, "the draft");
}

TEST_CASE("a server is found with its connections, its load and its blocking call") {
  const Scenario draft = checkDraft(asGoTrace(R"({"duration": "500ms", "runtime": {"gomaxprocs": 3},
      "programs": {"main": [{"serve": "api", "with": "handle"}],
                   "handle": [{"repeat": "forever", "do": [{"read": 9}, {"cpu": {"exp": "200us"}}, {"syscall": "2ms"}, {"write": 9}]}]},
      "clients": {"users": {"to": "api", "connections": 200, "rate": 4000, "send": 9, "receive": 9}}})"),
                                    {R"({"cpu": {"exp": )", R"({"syscall": "2)", "// Guessed"});
  CHECK(draft.gomaxprocs == 3);
  REQUIRE(draft.clients.size() == 1);
  CHECK(draft.clients[0].connections == doctest::Approx(200).epsilon(0.05));
  CHECK(draft.clients[0].rate == doctest::Approx(4000).epsilon(0.15));
}

TEST_CASE("goroutines that only compute are found though they are preempted") {
  checkDraft(asGoTrace(R"({"duration": "500ms", "runtime": {"gomaxprocs": 2},
      "programs": {"main": [{"go": "hog", "count": 5}, "wait"], "hog": [{"cpu": "forever"}]}})"),
             {R"({"go": "hog", "count": 5})"});
}

TEST_CASE("batches of short-lived goroutines are started and waited for") {
  checkDraft(asGoTrace(R"({"duration": "500ms", "runtime": {"gomaxprocs": 2},
      "programs": {"main": [{"repeat": "forever", "do": [{"go": "job", "count": 30}, "wait", {"sleep": "5ms"}]}],
                   "job": [{"cpu": {"exp": "200us"}}]}})"),
             {R"({"go": "job")", R"("wait")"});
}

TEST_CASE("a pool of workers is woken through a channel") {
  checkDraft(asGoTrace(R"({"duration": "500ms", "runtime": {"gomaxprocs": 2}, "channels": {"jobs": 0},
      "programs": {"main": [{"go": "worker", "count": 8}, {"repeat": "forever", "do": [{"repeat": 5, "do": [{"send": "jobs"}]}, {"sleep": "4ms"}]}],
                   "worker": [{"repeat": "forever", "do": [{"recv": "jobs"}, {"cpu": {"exp": "400us"}}]}]}})"),
             {R"({"send": "worker"})", R"({"recv": "worker"})"});
}

TEST_CASE("two goroutines that wake each other keep going") {
  checkDraft(asGoTrace(R"({"duration": "100ms", "runtime": {"gomaxprocs": 1}, "channels": {"a": 1, "b": 1},
      "programs": {"main": [{"go": "ping"}, {"go": "pong"}, {"send": "a"}, "wait"],
                   "ping": [{"repeat": "forever", "do": [{"recv": "a"}, {"cpu": "20us"}, {"send": "b"}]}],
                   "pong": [{"repeat": "forever", "do": [{"recv": "b"}, {"cpu": "50us"}, {"send": "a"}]}]}})"),
             {"wake-ups go round"});
}

TEST_CASE("the collector keeps its rhythm") {
  const Trace trace =
      asGoTrace(R"({"duration": "1s", "runtime": {"gomaxprocs": 2}, "gc": {"live_heap": "10MiB", "gogc": 200},
      "programs": {"main": [{"go": "maker", "count": 3}, "wait"],
                   "maker": [{"repeat": "forever", "do": [{"cpu": "300us"}, {"alloc": "256KiB"}, {"sleep": "1ms"}]}]}})");
  const Derivation derivation = deriveFrom(trace);
  INFO(derivation.scenario);
  REQUIRE(derivation.trace.gcCycles > 10);
  CHECK(derivation.draft.gcCycles == doctest::Approx(derivation.trace.gcCycles).epsilon(0.3));
  CHECK(parseScenario(derivation.scenario, "the draft").gc.gogc == doctest::Approx(200).epsilon(0.1));
}

TEST_CASE("a trace too long to keep is drafted from its beginning, and fitted to its own pace") {
  // An idle poller makes these sleeps a little over 1 ms, and would round that up again if it were not
  // fitted.
  const Trace trace = asGoTrace(R"({"duration": "1s", "runtime": {"gomaxprocs": 1},
      "programs": {"main": [{"repeat": "forever", "do": [{"cpu": "200us"}, {"sleep": "100us"}]}]}})");
  const Derivation derivation =
      deriveScenario([&trace](TraceSink& sink) { trace.sendTo(sink); }, "x.trace", simulateInto, nullptr, 80);
  INFO(derivation.scenario);
  CHECK(derivation.cpuRatio() == doctest::Approx(1).epsilon(0.1));
  CHECK(derivation.scenario.find("Fitted to the number of cycles") != std::string::npos);
  CHECK(derivation.notes.at(0).find("drafted from its first") != std::string::npos);
}

TEST_CASE("what cannot be drafted is refused") {
  Trace trace;
  CHECK_THROWS_WITH_AS(deriveFrom(trace), doctest::Contains("takes a Go execution trace"), Error);
  trace.header.source = Source::Go;
  CHECK_THROWS_WITH_AS(deriveFrom(trace), doctest::Contains("nothing to draft"), Error);
}

TEST_CASE("any function gives a name that a scenario takes") {
  CHECK(derive::programName("net/http.(*conn).serve") == "http_conn_serve");
  CHECK(derive::programName("x/y.Map[go.shape.int/z].func1") == "y_Map");
  CHECK(derive::programName("\"\n.") == "goroutines");
}

TEST_CASE("a spread keeps the mean") {
  CHECK(derive::Spread({1000, 1000, 1000, 1000, 1000, 1000, 8000}).mean() == doctest::Approx(2000));
  CHECK(derive::Spread({1000, 1100}).text(2) == R"("2.1us")");
  CHECK(derive::Spread({5, 2.5e6}).text() == R"({"samples": ["5ns", "2.5ms"]})");
}

TEST_CASE("a recording gives the same draft each time") {
  Trace trace;
  importGoTrace(GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace", trace);
  const Derivation derivation = deriveFrom(trace);
  CHECK(derivation.scenario.find("main.answer") != std::string::npos);
  CHECK(derivation.scenario == deriveFrom(trace).scenario);
}

TEST_CASE("drafts of the recorded echo servers are close") {
  const std::string folder = GMPSIM_SOURCE_DIR "/tests/gotrace/";
  for (const char* name : {"quiet", "hogs", "syscalls", "garbage"}) {
    CAPTURE(std::string(name));
    Trace trace;
    importGoTrace(folder + name + ".trace", trace);
    checkDraft(trace, {R"("serve")"});
  }
}

}  // namespace
}  // namespace gmpsim::test
