// What `validate --against` accepts as the same work, and what it refuses.
#include "study/compare/against.hpp"

#include <doctest/doctest.h>

#include "report/finding_text.hpp"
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

// The two spinners take both Ps at the time that `programs.spin.0.sleep` gives.
constexpr const char* kSpinners = R"({
  "duration": "600ms", "runtime": {"gomaxprocs": 2},
  "programs": {"main": [{"go": "spin", "count": 2}, {"serve": "shop", "with": "clerk"}],
               "spin": [{"sleep": "0"}, {"cpu": "forever"}],
               "clerk": [{"repeat": "forever", "do": [{"read": 16}, {"cpu": "30us"}, {"write": 16}]}]},
  "clients": {"buyers": {"to": "shop", "connections": 5, "rate": 400, "send": 16, "receive": 16}}})";

// With two Ps the rivals take the mutexes in opposite orders at once. With one, they take turns.
constexpr const char* kRivals = R"({
  "programs": {"main": [{"go": "left"}, {"go": "right"}, "wait"],
               "left": [{"repeat": 3, "do": [{"lock": "a", "do": [{"cpu": "1ms"}, {"lock": "b", "do": []}]}]}],
               "right": [{"repeat": 3, "do": [{"lock": "b", "do": [{"cpu": "1ms"}, {"lock": "a", "do": []}]}]}]}})";

std::string complaint(const Trace& trace, const Trace& recorded) {
  const std::optional<Finding> finding = compareSteps(trace, recorded).finding;
  return finding ? findingMessage(*finding) : "";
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
  CHECK(contains(findingMessage(other.finding.value_or(findingOf(Violation::NoSteps))),
                 "clients.users.requests"));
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

TEST_CASE("a somewhat shorter run is accepted if its duration cut it off, and not if the trace is cut") {
  const Trace recorded = traceOf(kServer);
  Trace shorter = traceOf(kServer, {"duration=2500us"});
  const StepComparison result = compareSteps(shorter, recorded);
  CHECK(!result.finding);
  CHECK(result.cutOff > 0);
  CHECK(result.share() < 1);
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

TEST_CASE("a run that ends before most of the other's work does not match it, either way round") {
  const Trace whole = traceOf(kSpinners, {"programs.spin.0.sleep=1h"});
  for (const std::string duration : {"2ms", "60ms", "240ms"}) {
    CAPTURE(duration);
    const Trace start = traceOf(kSpinners, {"programs.spin.0.sleep=1h", "duration=" + duration});
    CHECK(ruleBroken(start, whole) == Rule::SomethingCompared);
    CHECK(contains(complaint(start, whole), ": the trace ends at"));
    CHECK(contains(complaint(whole, start), ": the recorded trace ends at"));
  }
  CHECK(complaint(traceOf(kSpinners, {"programs.spin.0.sleep=1h", "duration=450ms"}), whole) == "");
}

TEST_CASE("runs that timing parts at their first step do not match") {
  const std::string after = R"(programs.main.4={"repeat": 200, "do": [{"cpu": "1us"}]})";
  const Trace parted = traceOf(kRace, {after, "runtime.gomaxprocs=1"});
  CHECK(ruleBroken(parted, traceOf(kRace, {after})) == Rule::SomethingCompared);
  CHECK(contains(complaint(parted, traceOf(kRace, {after})), "timing sent the runs different ways"));
}

TEST_CASE("a run that hangs does not match a healthy one, whenever it begins to and whichever is recorded") {
  for (const std::string from : {"0", "50ms", "300ms", "500ms"}) {
    CAPTURE(from);
    const std::string sleep = "programs.spin.0.sleep=" + from;
    const Trace healthy = traceOf(kSpinners, {sleep});
    const Trace hung = traceOf(kSpinners, {sleep, "runtime.policy.async_preemption=false"});
    CHECK(ruleBroken(hung, healthy) == Rule::NoHang);
    CHECK(complaint(hung, healthy).starts_with("the trace hangs: "));
    CHECK(complaint(healthy, hung).starts_with("the recorded trace hangs: "));
    CHECK(complaint(healthy, traceOf(kSpinners, {sleep, "runtime.gomaxprocs=4"})) == "");
  }
}

TEST_CASE("a deadlock in one run only is a hang, also while other goroutines go on") {
  const Trace healthy = traceOf(kRivals, {"runtime.gomaxprocs=1"});
  CHECK(contains(complaint(traceOf(kRivals), healthy), "the trace ends as deadlock"));
  CHECK(ruleBroken(healthy, traceOf(kRivals)) == Rule::NoHang);

  std::vector<std::string> ticking{"duration=100ms",
                                   R"(programs.main.2={"repeat": "forever", "do": [{"sleep": "1ms"}]})"};
  const Trace hung = traceOf(kRivals, ticking);
  ticking.emplace_back("runtime.gomaxprocs=1");
  CHECK(contains(complaint(hung, traceOf(kRivals, ticking)), "never completes lock"));
}

TEST_CASE("a run that is only slower matches, though a goroutine still waits for its result") {
  const std::string crunch = R"({"duration": "200ms", "channels": {"done": 0},
    "programs": {"main": [{"go": "crunch", "count": 4}, {"recv": "done"}, {"sleep": "1h"}],
                 "crunch": [{"repeat": 100, "do": [{"cpu": "1ms"}]}, {"send": "done"}]}})";
  const StepComparison result = compareSteps(traceOf(crunch, {"runtime.gomaxprocs=1"}), traceOf(crunch));
  CHECK(!result.finding);
  CHECK(result.share() < 0.6);
}

TEST_CASE("workers that share the jobs out differently, and then wait for more, do not hang") {
  const std::string pool = R"({"duration": "200ms", "channels": {"jobs": 40},
    "programs": {"main": [{"repeat": 40, "do": [{"send": "jobs"}]}, {"go": "work", "count": 4}, {"sleep": "1h"}],
                 "work": [{"repeat": "forever", "do": [{"recv": "jobs"}, {"cpu": "400us"}]}]}})";
  const StepComparison result = compareSteps(traceOf(pool, {"runtime.gomaxprocs=1"}), traceOf(pool));
  CHECK(!result.finding);
  CHECK(result.cutOff >= 3);
}

TEST_CASE("a tolerance that could never fail is refused") {
  Shell shell;
  const auto refusal = [&](const std::string& share) {
    const Printed printed = shell.run("gmpsim validate a.gmpt --against b.gmpt --tolerance " + share);
    CHECK(printed.status == 2);
    return printed.err;
  };
  CHECK(contains(refusal("25"), "did you mean 25%?"));
  CHECK(contains(refusal("1"), "did you mean 1%?"));
  for (const char* share : {"100%", "250%", "100", "1e9"}) CHECK(contains(refusal(share), "a factor of two"));
  for (const char* share : {"0.99", "99.9%"}) CHECK(contains(refusal(share), "a.gmpt: cannot read"));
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
