// A replay arrives at the recorded events, and says where it cannot.
#include <doctest/doctest.h>

#include <array>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "tests/support/digest.hpp"
#include "tests/support/program.hpp"
#include "tests/support/real_runs.hpp"

namespace gmpsim::test {
namespace {

constexpr std::string_view kProxy = R"({
  "runtime": {"gomaxprocs": 3},
  "programs": {
    "main": [{"serve": "api", "with": "proxy"}],
    "proxy": [{"repeat": "forever", "do": [{"read": 64}, {"cpu": "20us"}, {"mark": "served"},
               {"dial": "db", "do": [{"write": 8}, {"read": 8}]}, {"write": 64}]}]},
  "backends": {"db": {"receive": 8, "send": 8}},
  "clients": {"users": {"to": "api", "connections": 4, "requests": 5}}})";

const Trace& proxyTrace(Source source) {
  static const Trace real = realRun(parseScenario(kProxy, "proxy"));
  static const Trace simulated = simulatedRun(parseScenario(kProxy, "proxy"));
  return source == Source::Real ? real : simulated;
}

TEST_CASE("a replay has the digest of the run, and of any part of it") {
  for (const Source source : {Source::Real, Source::Simulated}) {
    const std::size_t all = proxyTrace(source).events.size();
    for (std::size_t step = 0; step <= 100; ++step) {
      Trace part = proxyTrace(source);
      part.events.resize(all * step / 100);
      const Replayed replayed(part);
      CHECK(replayed.complaint() == "");
      CHECK(digestOf(replayed.trace) == digestOf(part));
    }
  }
}

TEST_CASE("a run that was cancelled replays to its end") {
  const Scenario endless =
      parseScenario(R"({"duration": "1h", "programs": {"main": [{"cpu": "forever"}]}})", "test");
  for (const bool forReal : {true, false}) {
    Progress progress;
    progress.cancel = true;
    Trace trace;
    forReal ? real::run(endless, trace, &progress) : sim::simulate(endless, trace, &progress);
    REQUIRE(trace.events.back().as<ev::RunEnd>().outcome == Outcome::Interrupted);
    CHECK(Replayed(trace).trace.events == trace.events);
  }
}

TEST_CASE("a changed, dropped or added event is where the replay parts") {
  for (const Source source : {Source::Real, Source::Simulated}) {
    const Trace& whole = proxyTrace(source);
    const std::size_t mark = indexOf<ev::Mark>(whole);
    const auto partsAt = [&](auto damage) {
      Trace trace = whole;
      damage(trace.events, trace.events.begin() + static_cast<std::ptrdiff_t>(mark));
      return Replayed(trace).divergence.value_or(sim::Divergence()).place;
    };
    CHECK(partsAt([](auto& /*events*/, auto at) { ++at->g; }) == mark);
    CHECK(partsAt([](auto& events, auto at) { events.erase(at); }) == mark);
    CHECK(partsAt([](auto& events, auto at) { events.insert(at, Event(*at)); }) == mark + 1);
    CHECK(partsAt([](auto& events, auto at) { events.push_back(Event(*at)); }) == whole.events.size());
  }
}

TEST_CASE("a tape does not fit a runtime that decides otherwise, nor a program with other names") {
  Trace trace = proxyTrace(Source::Real);
  SUBCASE("policy") { trace.header.policy.pollCacheBlock += 1; }
  SUBCASE("name") { trace.header.scenario.replace(trace.header.scenario.find("served"), 6, "server"); }
  CHECK(Replayed(trace).divergence.has_value());
}

TEST_CASE("a tape with any input at all ends in an answer, and what agrees is a prefix") {
  Random random(7);
  int parted = 0;
  for (int round = 0; round < 400; ++round) {
    Trace trace = proxyTrace(Source::Real);
    std::size_t place = random.below(trace.events.size());
    while (!trace.events[place].is<ev::Tape>()) place = random.below(trace.events.size());
    Event& event = trace.events[place];
    auto input = event.as<ev::Tape>();
    const std::uint64_t value = random.next() >> random.below(64);
    *std::array{&input.value, &input.extra, &input.sharedOps}[round % 3] = value;
    event = Event::make(event.t, round % 7 == 0 ? static_cast<MId>(value) : event.m, event.p, event.g, input);
    const Replayed replayed(trace);
    parted += replayed.divergence ? 1 : 0;
    CHECK(std::equal(replayed.trace.events.begin(), replayed.trace.events.end(), trace.events.begin()));
  }
  CHECK(parted > 200);
}

TEST_CASE("traces of Go and of C++ programs are refused with the reason") {
  Trace trace;
  trace.header.source = Source::Go;
  CHECK_THROWS_WITH_AS(Replayed{trace}, doctest::Contains("of a Go program"), Error);
  trace.header.source = Source::Library;
  CHECK_THROWS_WITH_AS(Replayed{trace}, doctest::Contains("of a C++ program"), Error);
}

TEST_CASE("run --real checks expect_real, and replay prints the same summary or the place where it parts") {
  Shell shell;
  shell.write("proxy.json", kProxy);
  const Printed ran = shell.run(
      R"(gmpsim run proxy.json --real --json -o t.jsonl --set 'expect={"gc.cycles": 9}' \
         --set 'expect_real={"clients.users.requests": 20}')");
  CHECK(ran.status == 0);
  CHECK(contains(ran.err, "actual machine"));
  CHECK(shell.run("gmpsim replay t.jsonl --json").out == ran.out);
  CHECK(shell.run("gmpsim convert t.jsonl t.gmpt >&2 && gmpsim replay - --json <t.gmpt").out == ran.out);
  CHECK(shell.run(R"(gmpsim run proxy.json --real --set 'expect_real={"gc.cycles": 9}')").status == 1);

  const Printed parted = shell.run(R"sh(line=$(grep -n -m1 '"kind":"mark"' t.jsonl | cut -d: -f1)
      sed "${line}d" t.jsonl >cut.jsonl; echo "at event $((line - 2))" >&2; gmpsim replay cut.jsonl)sh");
  CHECK(parted.status == 1);
  CHECK(contains(parted.out, parted.err));
  CHECK(shell.run("sed '100s/.*/nonsense/' t.jsonl >bad.jsonl; gmpsim replay bad.jsonl").status == 2);
}

TEST_CASE("a real run raises the soft limit on descriptors, and reports the hard one") {
  Shell shell;
  shell.write("proxy.json", kProxy);
  const std::string run = "gmpsim run proxy.json --real --set clients.users.connections=100";
  CHECK(shell.run("ulimit -Sn 50; " + run).status == 0);
  const Printed refused = shell.run("ulimit -n 50; " + run + " -o t.gmpt");
  CHECK(refused.status == 2);
  CHECK(contains(refused.err, "50 file descriptors"));
  CHECK(contains(shell.run("gmpsim replay t.gmpt").err, "agrees"));
}

}  // namespace
}  // namespace gmpsim::test
