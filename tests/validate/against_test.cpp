// What `validate --against` accepts as the same work, and what it refuses.
#include "analysis/validate/against.hpp"

#include <doctest/doctest.h>

#include "tests/support/program.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

constexpr const char* kServer = R"({
  "runtime": {"gomaxprocs": 4},
  "programs": {"main": [{"serve": "api", "with": "echo"}],
               "echo": [{"mark": "open"}, {"repeat": "forever", "do": [{"read": 64}, {"cpu": {"exp": "50us"}}, {"write": 64}]}]},
  "clients": {"users": {"to": "api", "connections": 6, "requests": 10, "start": {"uniform": ["1ms", "2ms"]}}}})";

// With one P the producer is held up, and the select times out.
constexpr const char* kRace = R"({
  "channels": {"reply": 1},
  "programs": {"main": [{"mark": "begin"}, {"go": "producer"}, {"go": "hog"},
                        {"select": [{"recv": "reply", "do": [{"go": "fast"}]}, {"after": "2ms", "do": [{"go": "slow"}]}]}, "wait"],
               "producer": [{"send": "reply"}], "hog": [{"cpu": "5ms"}],
               "fast": [{"cpu": "1us"}], "slow": [{"sleep": "1ms"}]}})";

std::optional<Rule> ruleBroken(const Trace& trace, const Trace& recorded) {
  const StepComparison result = compareSteps(trace, recorded);
  return result.finding ? std::optional(result.finding->rule) : std::nullopt;
}

std::size_t stepOf(const Trace& trace, Op op) {
  return indexOf<ev::Step>(
      trace, [&](auto step) { return step.op == op; }, trace.events.size() / 2);
}

TEST_CASE("another GOMAXPROCS and profile give the same steps") {
  const StepComparison result =
      compareSteps(traceOf(kServer, {"runtime.gomaxprocs=1", "runtime.profile=go1.17"}), traceOf(kServer));
  CHECK(!result.finding);
  CHECK(result.actors == 13);
  CHECK(result.compared >= 6 * (1 + 10 * 4));
  CHECK(result.share() > 0.95);
}

TEST_CASE("another workload or seed is refused") {
  const Trace recorded = traceOf(kServer);
  const StepComparison other = compareSteps(traceOf(kServer, {"clients.users.requests=11"}), recorded);
  CHECK(contains(other.finding.value_or(Finding{}).message, "clients.users.requests"));
  CHECK(ruleBroken(traceOf(kServer, {"seed=2"}), recorded) == Rule::SameWorkload);
  CHECK(ruleBroken(Trace{}, recorded) == Rule::SameWorkload);
}

TEST_CASE("a changed step is the first wrong event") {
  const Trace recorded = traceOf(kServer);
  Trace trace = recorded;
  std::size_t at = stepOf(trace, Op::Read);
  SUBCASE("other bytes") {
    rewrite<ev::Step>(trace.events[at], [](auto& step) { step.value = 63; });
  }
  SUBCASE("a deadline that nothing sets") {
    rewrite<ev::Step>(trace.events[at], [](auto& step) { step.error = IoError::Deadline; });
  }
  SUBCASE("a reset from a client that is still there") {
    rewrite<ev::Step>(trace.events[at], [](auto& step) { step.error = IoError::Reset; });
  }
  SUBCASE("another time drawn") {
    at = stepOf(trace, Op::Cpu);
    rewrite<ev::Step>(trace.events[at], [](auto& step) { ++step.value; });
  }
  SUBCASE("another mark") {
    at = indexOf<ev::Mark>(trace);
    rewrite<ev::Mark>(trace.events[at++], [](auto& mark) { mark.label = 0; });
  }
  SUBCASE("another request") {
    at = indexOf<ev::RequestArrive>(trace);
    rewrite<ev::RequestArrive>(trace.events[at], [](auto& request) { ++request.bytes; });
  }
  const Finding finding = compareSteps(trace, recorded).finding.value_or(Finding{});
  CHECK(finding.rule == Rule::SameSteps);
  CHECK(finding.at.index == at);
}

TEST_CASE("a dropped step is caught") {
  const Trace recorded = traceOf(kServer);
  Trace trace = recorded;
  trace.events.erase(trace.events.begin() + static_cast<std::ptrdiff_t>(stepOf(trace, Op::Cpu)));
  CHECK(ruleBroken(trace, recorded) == Rule::SameSteps);
}

TEST_CASE("a shorter run is accepted if its duration cut it off, and not if the trace is cut") {
  const Trace recorded = traceOf(kServer);
  Trace shorter = traceOf(kServer, {"duration=1800us"});
  const StepComparison result = compareSteps(shorter, recorded);
  CHECK(!result.finding);
  CHECK(result.cutOff > 0);
  CHECK(result.share() < 0.9);
  CHECK(!ruleBroken(recorded, shorter));
  rewrite<ev::RunEnd>(shorter.events.back(), [](auto& end) { end.outcome = Outcome::Stalled; });
  CHECK(ruleBroken(shorter, recorded) == Rule::SameSteps);
  shorter.events.pop_back();
  CHECK(ruleBroken(shorter, recorded) == Rule::SameSteps);
}

TEST_CASE("comparison stops at a select that went the other way, and leaves out what was started after it") {
  const StepComparison result = compareSteps(traceOf(kRace, {"runtime.gomaxprocs=1"}), traceOf(kRace));
  CHECK(!result.finding);
  CHECK(result.stopped == 1);
  CHECK(result.compared == 3 + 2 + 2);  // main up to the select, the producer and the hog
}

TEST_CASE("it fails if nothing could be compared") {
  const Trace trace = traceOf(R"({"duration": "1ms", "programs": {"main": [{"cpu": "forever"}]}})");
  CHECK(ruleBroken(trace, trace) == Rule::SomethingCompared);
}

TEST_CASE("the command names the wrong event, and holds figures to --tolerance only if asked") {
  Shell shell;
  shell.write("s.json", kServer);
  REQUIRE(shell.run("gmpsim run s.json -o a.jsonl && gmpsim run s.json --set runtime.gomaxprocs=1 -o b.gmpt")
              .status == 0);
  CHECK(contains(shell.run("gmpsim validate a.jsonl").out, "a.jsonl: valid"));

  const Printed matched = shell.run("gmpsim validate b.gmpt --against a.jsonl");
  CHECK(matched.status == 0);
  CHECK(contains(matched.out, "clients.users.latency_ns.p99"));
  const Printed strict = shell.run("gmpsim validate b.gmpt --against a.jsonl --tolerance 1% --json");
  CHECK(strict.status == 1);
  CHECK(contains(strict.out, "within_tolerance"));
  CHECK(shell.run("gmpsim validate a.jsonl --against a.jsonl --tolerance 0").status == 0);
  CHECK(shell.run("gmpsim validate a.jsonl --tolerance 0.5").status == 2);
  CHECK(shell.run("gmpsim validate a.jsonl --against a.jsonl --tolerance much").status == 2);

  const Printed damaged =
      shell.run("sed '0,/\"g_park\"/{/\"g_park\"/p}' a.jsonl >c.jsonl; gmpsim validate c.jsonl");
  CHECK(damaged.status == 1);
  CHECK(contains(damaged.out, "rule 1 (status_changes) is broken at event"));
  CHECK(contains(shell.run("gmpsim validate a.jsonl --against c.jsonl").out, "in c.jsonl:"));
}

}  // namespace
}  // namespace gmpsim::test
