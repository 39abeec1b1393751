// Each cause gets the time that a scenario was built to give it, and the parts always add up.
#include <doctest/doctest.h>

#include <map>

#include "analysis/explain/explanation.hpp"
#include "analysis/explain/path.hpp"
#include "analysis/explain/populations.hpp"
#include "analysis/explain/recorder.hpp"
#include "analysis/open.hpp"
#include "analysis/summary/summary.hpp"
#include "report/blame_text.hpp"
#include "report/explain_text.hpp"
#include "report/verdict_text.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/program.hpp"
#include "tests/support/property.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

struct Slowest : Explained {
  std::string why;
};

// The slowest request, or else the slowest span.
Slowest slowestIn(const std::string& scenario, const std::vector<std::string>& overrides = {}) {
  const History history = historyOf(traceOf(scenario, overrides));
  const Explanation explanation = explain(history, 1);
  const Explained& slowest = explanation.requests.empty() ? explanation.spans.at(0) : explanation.requests[0];
  return {slowest, blameText(history.header.names, slowest.reasons)};
}

// One request to a server that does `steps` between its read and its write.
std::string serverThatDoes(const std::string& steps) {
  return R"({"programs": {"main": [{"serve": "api", "with": "handle"}],
                          "handle": [{"repeat": "forever", "do": [{"read": 64}, )" +
         steps + R"(, {"write": 64}]}]},
             "backends": {"db": {"delay": "7ms"}},
             "clients": {"users": {"to": "api", "requests": 1, "think": "1ms"}}})";
}

bool isAbout(Duration part, double milliseconds) {
  return std::abs(static_cast<double>(part) / kMillisecond - milliseconds) < 0.3;
}

TEST_CASE("the parts add up to the latency, and the path has no gap, on random scenarios") {
  std::size_t subjects = 0;
  forRandomScenarios(200, [&](const std::string& scenario, std::uint64_t /*seed*/) {
    const History history = historyOf(traceOf(scenario));
    for (const auto* list : {&history.requests, &history.spans}) {
      for (const Subject& subject : *list) {
        const Parts parts = partsOf(history, subject);
        RC_ASSERT(parts.total() == subject.latency);
        Parts fromPath;
        Time reached = subject.start;
        for (const Segment& segment : pathOf(history, subject)) {
          RC_ASSERT((segment.from == reached && segment.to > reached));
          reached = segment.to;
          fromPath[segment.cause] += segment.to - segment.from;
        }
        RC_ASSERT(fromPath.byCause == parts.byCause);
        ++subjects;
      }
    }
  });
  CHECK(subjects > 500);
}

TEST_CASE("the parts still add up on a scrambled trace") {
  forSeeds(100, [](std::uint64_t seed) {
    Trace trace = traceOf(randomScenario(seed));
    Random random(seed);
    scramble(trace, random, 200);
    const History history = historyOf(trace);
    const Explanation explanation = explain(history, 50);
    for (const auto* list : {&explanation.requests, &explanation.spans}) {
      for (const Explained& each : *list) CHECK(each.parts.total() == each.subject.latency);
    }
    for (const SchedulerWait& wait : history.longestWaits)
      CHECK(!blameText(history.header.names, blame(history, wait)).empty());
    for (const WorldStop& stop : longestStops(history, 50))
      CHECK(!blameText(history.header.names, blame(history, stop)).empty());
  });
}

TEST_CASE("a path does not go round in circles if goroutines end their own waits") {
  constexpr Time kWaits = 300;
  Trace trace;
  const auto add = [&](Time t, GId g, const auto& fields) {
    trace.events.push_back(Event::make(t, 0, 0, g, fields));
  };
  add(0, 1, ev::GCreate{});
  for (Time wait = 0; wait < kWaits; ++wait) {
    const auto child = static_cast<GId>(2 + wait);
    add(10 * wait, 1, ev::GRun{});
    add(10 * wait + 1, 1, ev::GPark{WaitReason::WaitGroup, kNoFd});
    add(10 * wait + 2, child, ev::GCreate{GRole::User, 1});
    add(10 * wait + 5, 1, ev::GReady{ReadyCause::WaitGroup, PollSite::None, wait % 2 == 0 ? 1 : child});
  }
  add(10 * kWaits, 1, ev::SpanEnd{0, true, 10 * kWaits});
  const History history = historyOf(trace);
  std::int64_t steps = 0;
  CHECK(partsOf(history, history.spans[0], &steps).total() == 10 * kWaits);
  CHECK(steps < 10 * kWaits);
}

TEST_CASE("a handler's own steps each get their cause") {
  const Slowest request = slowestIn(
      serverThatDoes(
          R"({"cpu": "2ms"}, {"sleep": "3ms"}, {"syscall": "5ms"}, {"dial": "db", "do": [{"write": 64}, {"read": 64}]})"),
      {"clients.users.delay=500us"});
  CHECK(isAbout(request.parts[Cause::Running], 2));
  CHECK(isAbout(request.parts[Cause::Sleep], 3));
  CHECK(isAbout(request.parts[Cause::Syscall], 5));
  CHECK(isAbout(request.parts[Cause::Network], 7 + 2 * 0.5));
  CHECK(request.parts[Cause::TimerLate] > 0);
  CHECK(contains(request.why, "waiting for a backend"));
}

TEST_CASE("a socket that no P polls is unpolled until sysmon does") {
  const Slowest request =
      slowestIn(serverThatDoes(R"({"cpu": "1us"})"),
                {"runtime.gomaxprocs=1", "clients.users.requests=3", "duration=100ms",
                 R"(programs.busy=[{"repeat": "forever", "do": [{"cpu": "100us"}, "yield"]}])",
                 R"(programs.main=[{"go": "busy"}, {"serve": "api", "with": "handle"}])"});
  CHECK(request.parts[Cause::Unpolled] > 8 * kMillisecond);
  CHECK(
      contains(request.why, "before sysmon polled, because P0 kept finding `busy` on the global run queue"));
}

TEST_CASE("a wait for a P names who held it") {
  const Slowest span = slowestIn(R"({"runtime": {"gomaxprocs": 1},
      "programs": {"main": [{"go": "hog"}, {"span": "turn", "do": ["yield"]}], "hog": [{"cpu": "4ms"}]}})");
  CHECK(isAbout(span.parts[Cause::Runnable], 4));
  CHECK(contains(span.why, "behind G2 `hog`"));
}

TEST_CASE("a scheduler wait through several stops of the world names the longest") {
  Trace trace;
  const auto add = [&](Time t, GId g, const auto& fields) {
    trace.events.push_back(Event::make(t, 0, 0, g, fields));
  };
  add(0, 2, ev::GCreate{});
  add(1, 1, ev::Stw{StwPhase::Requested, StwReason::SweepTermination});
  add(2, 1, ev::Stw{StwPhase::Restarted});
  add(3, 1, ev::Stw{StwPhase::Requested, StwReason::MarkTermination});
  add(99, 1, ev::Stw{StwPhase::Restarted});
  add(100, 2, ev::GRun{});
  const History history = historyOf(trace);
  CHECK(blameText(history.header.names, blame(history, history.longestWaits.at(0))) ==
        "the world was stopped for GC mark termination");
}

TEST_CASE("a stop of the world and the quota lie over what they delay") {
  // The sleep lasts from 2 to 5 ms, and the stop from 4 to 10 ms.
  const Slowest stopped =
      slowestIn(serverThatDoes(R"({"sleep": "3ms"})"), {R"(events=[{"at": "4ms", "stw": "6ms"}])"});
  CHECK(isAbout(stopped.parts[Cause::Sleep], 3));
  CHECK(isAbout(stopped.parts[Cause::Stw], 5.2));
  const Slowest frozen =
      slowestIn(serverThatDoes(R"({"cpu": "10ms"})"),
                {"machine.quota=0.2", "machine.quota_period=20ms", "machine.quota_phase=0"});
  CHECK(frozen.parts[Cause::Throttled] > 9 * kMillisecond);
  CHECK(isAbout(frozen.parts[Cause::Running], 10));
}

TEST_CASE("threads that outnumber the CPUs are descheduled") {
  const Slowest span = slowestIn(R"({"runtime": {"gomaxprocs": 3}, "machine": {"cpus": 1},
      "programs": {"main": [{"go": "hog", "count": 2}, {"span": "work", "do": [{"cpu": "8ms"}]}], "hog": [{"cpu": "50ms"}]}})");
  CHECK(isAbout(span.parts[Cause::Running], 8));
  CHECK(span.parts[Cause::Descheduled] > 8 * kMillisecond);
}

TEST_CASE("a WaitGroup leads to the child that ended last") {
  const Slowest span =
      slowestIn(R"({"programs": {"main": [{"span": "all", "do": [{"go": "quick"}, {"go": "slow"}, "wait"]}],
      "quick": [{"cpu": "1ms"}], "slow": [{"syscall": "6ms"}]}})");
  CHECK(isAbout(span.parts[Cause::Syscall], 6));
  CHECK(span.parts[Cause::Sync] == 0);
  CHECK(contains(span.why, "`slow` in a system call"));
}

TEST_CASE("waiting for a mutex is sync, through every holder, but a stop that held the holder up is stw") {
  const std::string scenario = R"({"programs": {"main": [{"go": "user", "count": 4}, "wait"],
      "user": [{"span": "query", "do": [{"lock": "db", "do": [{"cpu": "2ms"}]}]}]}})";
  const Slowest span = slowestIn(scenario);
  CHECK(isAbout(span.parts[Cause::Sync], 6));
  CHECK(isAbout(span.parts[Cause::Running], 2));
  CHECK(contains(span.why, "waiting for mutex `db` while"));
  CHECK(isAbout(slowestIn(scenario, {R"(events=[{"at": "1ms", "stw": "5ms"}])"}).parts[Cause::Stw], 5));
}

TEST_CASE("in a worker pool, the job's own work is running and the jobs ahead of it are sync") {
  const Slowest span = slowestIn(R"({"channels": {"jobs": 8, "done": 0},
      "programs": {"main": [{"go": "worker"}, {"go": "user", "count": 3}, {"sleep": "20ms"}],
                   "user": [{"span": "job", "do": [{"send": "jobs"}, {"recv": "done"}]}],
                   "worker": [{"repeat": "forever", "do": [{"recv": "jobs"}, {"cpu": "3ms"}, {"send": "done"}]}]}})");
  CHECK(isAbout(span.parts[Cause::Running], 3));
  CHECK(isAbout(span.parts[Cause::Sync], 6));
  CHECK(contains(span.why, "queued in channel `jobs`"));
}

TEST_CASE("a request behind others on its connection takes on what they waited for") {
  const Slowest request = slowestIn(serverThatDoes(R"({"syscall": "2ms"})"),
                                    {R"(clients.users={"to": "api", "requests": 5, "rate": 1000000})"});
  CHECK(isAbout(request.parts[Cause::Syscall], 10));
  CHECK(contains(request.why, "for earlier requests on its connection"));
}

TEST_CASE("without the kernel's ready list, a socket counts as ready from the client's send") {
  Trace trace = traceOf(serverThatDoes(R"({"cpu": "1us"})"), {"machine.costs.epoll_wake_delay=400us"});
  const Parts simulated = explain(historyOf(trace), 1).requests.at(0).parts;
  std::erase_if(trace.events, [](const Event& event) { return event.is<ev::ReadyList>(); });
  trace.header.source = Source::Real;
  const Explanation real = explain(historyOf(trace), 1);
  CHECK(simulated.largest() == Cause::Unpolled);
  CHECK(real.requests.at(0).parts.byCause == simulated.byCause);
  CHECK(contains(explanationNotes(historyOf(trace)).at(0), "client's send time"));
}

TEST_CASE("the verdict on a scenario names the program that held the Ps, or the lock") {
  const auto firstCulprit = [](const std::string& background, const std::string& steps) {
    const History history = historyOf(
        traceOf(serverThatDoes(steps),
                {R"(programs.main=[{"go": "job"}, {"serve": "api", "with": "handle"}])",
                 "programs.job=" + background, "clients.users.requests=200", "runtime.gomaxprocs=1"}));
    const Verdict verdict = explain(history, 0).verdict;
    double total = 0;
    for (const Culprit& culprit : verdict.culprits) total += culprit.share;
    CHECK(total == doctest::Approx(1).epsilon(0.02));
    return culpritText(verdict.culprits.at(0));
  };
  CHECK(firstCulprit(R"([{"repeat": 9, "do": [{"sleep": "20ms"}, {"cpu": "5ms"}]}])", R"({"cpu": "1us"})") ==
        "job kept the Ps from other work while it computed");
  CHECK(
      firstCulprit(R"([{"repeat": 9, "do": [{"sleep": "20ms"}, {"lock": "db", "do": [{"sleep": "5ms"}]}]}])",
                   R"({"lock": "db", "do": []})") == "job held the mutex `db` while it slept");
}

TEST_CASE("a sleep of Go's that ends with a long stop of the world was held up by it") {
  Trace trace = traceOf(R"({"duration": "90ms", "events": [{"at": "20ms", "stw": "40ms"}],
      "programs": {"main": [{"repeat": "forever", "do": [{"span": "tick", "do": [{"sleep": "2ms"}]}]}]}})");
  trace.header.source = Source::Go;
  std::erase_if(trace.events, [](const Event& event) { return event.is<ev::Timer>(); });
  const Parts slowest = explain(historyOf(trace), 1).spans.at(0).parts;
  CHECK(slowest[Cause::Stw] > 37 * kMillisecond);
  CHECK(slowest[Cause::Sleep] < 3 * kMillisecond);
}

TEST_CASE("the longest wait for a P is the one that the summary has") {
  forSeeds(30, [](std::uint64_t seed) {
    const Trace trace = traceOf(randomScenario(seed));
    CHECK(historyOf(trace).longestWaits.at(0).duration ==
          summarize(trace).goroutines.runnableWait.max().value);
  });
}

TEST_CASE("goroutines that are parked at the end are grouped by what they wait for") {
  const History history = historyOf(traceOf(R"({"channels": {"never": 0},
      "programs": {"main": [{"go": "leak", "count": 7}, "wait"], "leak": [{"recv": "never"}]}})"));
  REQUIRE(history.parked.size() == 2);
  CHECK(history.parked[0].count == 7);
  CHECK(awaitedText(history.header.names, history.parked[0].reason, history.parked[0].object) ==
        "a value on `never`");
}

TEST_CASE("the tail of each known case is mostly the cause that the case is about") {
  const std::map<std::string, Cause> cases{{"assists-dwarf-the-pauses.json", Cause::Assist},
                                           {"busy-ps-starve-the-poller.json", Cause::Unpolled},
                                           {"exhausted-pool.json", Cause::Sync},
                                           {"gc-on-one-p.json", Cause::Assist},
                                           {"gomaxprocs-above-quota.json", Cause::Throttled},
                                           {"gomaxprocs-at-quota-hurts-bursts.json", Cause::Runnable},
                                           {"idle-gc-workers-ignore-the-network.json", Cause::Unpolled},
                                           {"lock-os-thread-makes-switches-dear.json", Cause::Runnable},
                                           {"a-million-idle-goroutines.json", Cause::Gc},
                                           {"memory-limit-spiral.json", Cause::Assist},
                                           {"noisy-neighbour.json", Cause::Neighbour},
                                           {"hot-mutex-collapses.json", Cause::Runnable},
                                           // Its slowest requests wait for their connections to be accepted.
                                           {"many-ps-queue-for-epoll.json", Cause::Syscall},
                                           {"retry-storm.json", Cause::Client},
                                           {"short-sleeps-round-up.json", Cause::TimerLate},
                                           {"timers-on-a-busy-p.json", Cause::TimerLate},
                                           {"writer-stalls-readers.json", Cause::Sync},
                                           {"yielding-goroutine-captures-a-p.json", Cause::Runnable}};
  for (const std::string& path : checkoutFiles("scenarios/cases", ".json")) {
    const std::string name = path.substr(path.rfind('/') + 1);
    CAPTURE(name);
    REQUIRE(cases.contains(name));
    HistorySink sink;
    sim::simulate(loadScenario(path), sink);
    CHECK(nameOf(populationsOf(sink.history).at(0).tail.mean.largest()) == nameOf(cases.at(name)));
  }
}

TEST_CASE("busy goroutines are blamed for a late poll only while they hold every P") {
  const auto firstCulprit = [](int procs) {
    Shell shell;
    const Printed printed = shell.run(
        "gmpsim run $ROOT/scenarios/cases/busy-ps-starve-the-poller.json -o run.gmpt --set "
        "runtime.gomaxprocs=" +
        std::to_string(procs) + " >/dev/null; gmpsim explain run.gmpt");
    REQUIRE(printed.status == 0);
    return printed.out.substr(0, printed.out.find("the requests waited"));
  };
  CHECK(contains(firstCulprit(8), "busy kept the Ps"));
  CHECK_FALSE(contains(firstCulprit(9), "busy"));
  CHECK(contains(firstCulprit(9), "its thread had to wake"));
}

TEST_CASE("a Go trace gets its longest waits and stops, with who held the Ps") {
  Shell shell;
  const Printed printed = shell.run("gmpsim explain $ROOT/tests/gotrace/mixed.trace");
  CHECK(printed.status == 0);
  CHECK(contains(printed.out, "longest scheduler waits"));
  CHECK(contains(printed.out, "longest world stops"));
  HistorySink sink;
  readTrace(GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace", sink);
  const std::vector<SchedulerWait>& waits = sink.history.longestWaits;
  CHECK(std::is_sorted(waits.begin(), waits.end(), [](auto a, auto b) { return a.duration > b.duration; }));
  CHECK(contains(printed.out, blameText(sink.history.header.names, blame(sink.history, waits.at(0)))));
}

}  // namespace
}  // namespace gmpsim::test
