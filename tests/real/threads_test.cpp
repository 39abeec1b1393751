// Scenarios on real threads. CI runs these under ThreadSanitizer, so nothing here may use fibers.
#include <doctest/doctest.h>
#include <pthread.h>

#include <algorithm>
#include <filesystem>

#include "core/base/cpus.hpp"
#include "core/sched/goroutine.hpp"
#include "real/linux_world.hpp"
#include "real/machine.hpp"
#include "real/run.hpp"
#include "real/workload_run.hpp"
#include "tests/support/descriptors.hpp"
#include "tests/support/racing_timeouts.hpp"
#include "tests/support/real_pollers.hpp"
#include "tests/support/scratch.hpp"
#include "workload/run/scenario_workload.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {
namespace {

Scenario onProcs(std::string_view text, int procs, std::vector<std::string> overrides = {}) {
  overrides.push_back("runtime.gomaxprocs=" + std::to_string(procs));
  return parseScenario(text, "test", overrides);
}

// With no trace, the threads take no turns.
real::RequestCounts runUnrecorded(const Scenario& scenario, Progress* progress = nullptr) {
  const rt::ScenarioWorkload workload(scenario);
  return real::WorkloadRun(scenario.machine, workload, {}, nullptr, progress).run();
}

real::RequestCounts runAndTidy(const Scenario& scenario) {
  const int before = openDescriptors();
  const real::RequestCounts tally = runUnrecorded(scenario);
  CHECK(openDescriptors() == before);
  return tally;
}

constexpr std::string_view kChurn = R"({
  "programs": {
    "main": [{"serve": "api", "with": "proxy"}],
    "proxy": [{"repeat": "forever", "do": [{"read": 64}, {"alloc": "16KiB"},
               {"dial": "db", "do": [{"write": 8}, {"read": 8}]}, {"write": 64}]}]},
  "backends": {"db": {"receive": 8, "send": 8}},
  "clients": {"users": {"to": "api", "connections": 200, "requests": 2, "start": {"uniform": [0, "40ms"]}}}})";

TEST_CASE("connections that come and go are all served") {
  for (const int procs : {1, 2, 8}) {
    const real::RequestCounts tally = runAndTidy(onProcs(kChurn, procs));
    CHECK(tally.outcome == Outcome::Finished);
    CHECK(tally.answered == 400);
    CHECK(tally.failed == 0);
  }
}

TEST_CASE("they are served while the world stops and GOMAXPROCS changes, and without the poller") {
  const std::string events = R"(events=[{"at": "1ms", "every": "7ms", "gomaxprocs": 1},
      {"at": "3ms", "every": "7ms", "gomaxprocs": 6}, {"at": 0, "every": "5ms", "stw": "100us"}])";
  CHECK(runAndTidy(onProcs(kChurn, 4, {events})).answered == 400);
  CHECK(runAndTidy(onProcs(kChurn, 4, {"runtime.policy.io_model=blocking"})).answered == 400);
}

TEST_CASE("they are served on poll and on io_uring, and Linux has no kqueue or IOCP") {
  for (const std::string& poller : otherRealPollers()) {
    CAPTURE(poller);
    CHECK(runAndTidy(onProcs(kChurn, 4, {poller})).answered == 400);
  }
  for (const char* poller : {"runtime.policy.poller=kqueue", "runtime.policy.poller=iocp"})
    CHECK_THROWS_WITH_AS(runAndTidy(onProcs(kChurn, 2, {poller})), doctest::Contains("can only be simulated"),
                         Error);
}

TEST_CASE("timeouts race with pools, jobs and sockets, and nothing is lost") {
  for (const int procs : {2, 8}) {
    const Scenario scenario =
        onProcs(kRacingTimeouts, procs, {"programs.main.1.count=6", "programs.caller.0.repeat=100"});
    CHECK(runAndTidy(scenario).outcome == Outcome::Finished);
  }
}

TEST_CASE("Close and deadlines race with reads, and every request gets an answer or an error") {
  constexpr std::string_view kRace = R"({
    "programs": {
      "main": [{"serve": "api", "with": "handle"}],
      "handle": [{"go": "echo", "count": 2}, {"go": "hurry"}, {"sleep": {"uniform": [0, "10ms"]}}, "close", "wait"],
      "echo": [{"repeat": 200, "do": [{"read": 1, "on_error": ["yield"]}, {"write": 1}]}],
      "hurry": [{"repeat": 20, "do": [{"deadline": {"exp": "100us"}, "for": "read"}, {"sleep": {"exp": "100us"}}]}]},
    "clients": {"users": {"to": "api", "connections": 100, "requests": 20, "rate": 50000, "send": 1, "receive": 1,
                          "start": 0}}})";
  std::vector<Scenario> scenarios{onProcs(kRace, 2), onProcs(kRace, 8)};
  for (const std::string& poller : otherRealPollers()) scenarios.push_back(onProcs(kRace, 4, {poller}));
  for (const Scenario& scenario : scenarios) {
    const real::RequestCounts tally = runAndTidy(scenario);
    CHECK(tally.outcome == Outcome::Finished);
    CHECK(tally.answered + tally.failed >= 100);
    CHECK(tally.failed > 0);
  }
}

TEST_CASE("a transfer larger than the buffers is whole") {
  CHECK(runAndTidy(onProcs(R"({
    "programs": {"main": [{"serve": "api", "with": "big"}], "big": [{"read": "9MiB"}, {"write": "9MiB"}]},
    "clients": {"users": {"to": "api", "connections": 2, "requests": 1, "send": "9MiB", "receive": "9MiB"}}})",
                           2))
            .answered == 2);
}

TEST_CASE("random scenarios end, recorded or not, and leave no descriptor") {
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    const Scenario scenario = onProcs(randomRealScenario(seed), 1 << seed % 4, {"duration=20ms"});
    CHECK(runAndTidy(scenario).outcome != Outcome::Interrupted);
    Trace trace;
    real::run(scenario, trace);
    CHECK(trace.events.back().is<ev::RunEnd>());
    CHECK(std::is_sorted(trace.events.begin(), trace.events.end(),
                         [](const Event& a, const Event& b) { return a.t < b.t; }));
  }
}

TEST_CASE("the end of a run reaches threads that would wait or work for an hour") {
  CHECK(runAndTidy(onProcs(R"({"duration": "30ms", "programs": {
    "main": [{"go": "call"}, {"go": "burn"}, {"go": "loop"}, {"go": "pin"}, {"serve": "api", "with": "call"}],
    "call": [{"syscall": "1h"}],
    "burn": [{"cpu": "1h", "preemptible": false}],
    "loop": [{"repeat": "forever", "do": [{"mark": "again"}]}],
    "pin": ["lock_os_thread", {"sleep": "1h"}]},
    "clients": {"users": {"to": "api"}}})",
                           4))
            .outcome == Outcome::Finished);
}

TEST_CASE("a run ends as a deadlock, as a stall, or when cancelled") {
  CHECK(runAndTidy(onProcs(R"({"channels": {"c": 0}, "programs": {"main": [{"recv": "c"}]}})", 2)).outcome ==
        Outcome::Deadlock);
  const Scenario mute =
      onProcs(R"({"programs": {"main": [{"serve": "api", "with": "h"}], "h": [{"read": 100}]},
                                   "clients": {"users": {"to": "api", "requests": 1}}})",
              2);
  CHECK(runAndTidy(mute).outcome == Outcome::Stalled);
  Progress progress;
  progress.cancel = true;
  CHECK(runUnrecorded(mute, &progress).outcome == Outcome::Interrupted);
}

TEST_CASE("goroutines that outnumber the CPUs each use all their CPU time") {
  const int procs = 4 * static_cast<int>(std::min(usableCpus(), 4U));
  const Time before = real::readClock(CLOCK_PROCESS_CPUTIME_ID);
  runAndTidy(onProcs(
      R"({"programs": {"main": [{"go": "burn", "count": 16}, "wait"], "burn": [{"cpu": "12ms"}]}})", procs));
  CHECK(real::readClock(CLOCK_PROCESS_CPUTIME_ID) - before >= kMillisecond * 16 * 12);
}

TEST_CASE("a sink that fails ends the run with its error") {
  struct Full : TraceSink {
    void write(std::span<const Event> /*events*/) override { throw Error("the disk is full"); }
  } full;
  CHECK_THROWS_WITH_AS(real::run(onProcs(R"({"programs": {"main": [{"sleep": "1h"}]}})", 1), full),
                       "the disk is full", Error);
}

void setDefaultStack(std::size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

rt::Task<> idleForAnHour(rt::G& g) { co_await rt::sleep(g, 3600 * kSecond); }

rt::Task<> askForAThreadInVain(rt::G& g) {
  setDefaultStack(std::size_t{1} << 60);
  rt::go(*g.m, {GRole::User, 0}, idleForAnHour);
  co_await idleForAnHour(g);
}

TEST_CASE("a thread that cannot be had ends the run with an error") {
  real::LinuxWorld world;
  rt::Runtime runtime(world.seams(), {.procs = 2}, nullptr, 0, askForAThreadInVain);
  world.threads.start(runtime.firstThread());
  world.threads.join();
  setDefaultStack(8 << 20);
  CHECK_THROWS_WITH_AS(runtime.rethrowFailure(), doctest::Contains("cannot start a thread"), Error);
}

TEST_CASE("the quota is that of the process's own cgroup") {
  Scratch root;
  for (const char* folder : {"proc/self", "v2/app", "v1"})
    std::filesystem::create_directories(root.path(folder));
  CHECK(real::cpuQuota(root.folder()) == 0);
  root.write("proc/self/mountinfo",
             "30 20 0:26 / /v2 rw shared:4 - cgroup2 cgroup2 rw\n"
             "31 20 0:27 /pod /other rw - cgroup cgroup rw,cpuset\n"
             "32 20 0:28 /pod /v1 rw - cgroup cgroup rw,cpu,cpuacct\n");
  root.write("proc/self/cgroup", "0::/app\n");
  root.write("v2/app/cpu.max", "max 100000\n");
  CHECK(real::cpuQuota(root.folder()) == 0);
  root.write("v2/app/cpu.max", "250000 100000\n");
  CHECK(real::cpuQuota(root.folder()) == 2.5);
  root.write("proc/self/cgroup", "3:cpuset:/pod\n2:cpu,cpuacct:/pod\n0::/app\n");
  root.write("v1/cpu.cfs_period_us", "100000\n");
  root.write("v1/cpu.cfs_quota_us", "-1\n");
  CHECK(real::cpuQuota(root.folder()) == 0);
  root.write("v1/cpu.cfs_quota_us", "50000\n");
  CHECK(real::cpuQuota(root.folder()) == 0.5);
}

}  // namespace
}  // namespace gmpsim::test
