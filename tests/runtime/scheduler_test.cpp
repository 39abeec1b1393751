// System calls, preemption, stops of the world, locked threads, and the ways in which a run ends.
#include "tests/support/run.hpp"

namespace gmpsim {

TEST_CASE("sysmon hands the P of a long system call to another thread") {
  const Run run(R"({"runtime": {"gomaxprocs": 1}, "programs": {
    "main": [{"go": "w"}, {"syscall": "5ms"}, {"mark": "back"}], "w": [{"mark": "other"}]}})");
  CHECK(run.labels() == "other back");
  CHECK(run.summary.marks[0].at < kMillisecond);
  CHECK(run.summary.scheduler.retakes == 1);
  CHECK(run.summary.threads.created == 3);
}

TEST_CASE("a system call that returns to find no P queues on the global queue") {
  const Run run(R"({"runtime": {"gomaxprocs": 1}, "programs": {
    "main": [{"go": "w"}, {"syscall": "1ms"}, {"mark": "back"}], "w": [{"cpu": "5ms"}, {"mark": "other"}]}})");
  CHECK(run.labels() == "other back");
  CHECK(run.find<ev::GYield>([](const ev::GYield& yield) { return yield.cause == YieldCause::SyscallExit; })
            .size() == 1);
}

TEST_CASE("a computing goroutine is preempted after its slice, if it can be") {
  const std::string scenario = R"({"runtime": {"gomaxprocs": 1}, "programs": {
    "main": [{"go": "hog"}, {"span": "s", "do": ["yield"]}], "hog": [{"cpu": "100ms"}]}})";
  CHECK(Run(scenario).spanMs("s") == within(0.4, 15));
  CHECK(Run(scenario, {"runtime.policy.time_slice=1ms"}).spanMs("s") < 2);
  CHECK(Run(scenario, {"runtime.policy.async_preemption=false"}).spanMs("s") == within(0.01, 100));
  CHECK(Run(scenario, {"programs.hog.0.preemptible=false"}).spanMs("s") == within(0.01, 100));
}

TEST_CASE("a stop of the world waits for a goroutine that cannot be preempted, and names it") {
  const Run run(R"({"runtime": {"gomaxprocs": 2}, "events": [{"at": "2ms", "stw": "1ms"}], "programs": {
    "main": [{"go": "hog"}, {"sleep": "30ms"}], "hog": [{"cpu": "12ms", "preemptible": false}]}})");
  CHECK(run.summary.gc.stopping.max().value > 9 * kMillisecond);
  CHECK(static_cast<double>(run.summary.gc.stopped.max().value) == within(0.05, 1e6));
  CHECK(run.summary.gc.stragglerName == "hog");
}

TEST_CASE("removed Ps hand their goroutines and timers over, and more Ps share the work again") {
  const std::string scenario =
      R"({"runtime": {"gomaxprocs": 4}, "events": [{"at": "5ms", "gomaxprocs": 1}], "programs": {
    "main": [{"span": "all", "do": [{"go": "w", "count": 16}, "wait"]}],
    "w": [{"repeat": 10, "do": [{"cpu": "1ms"}, {"sleep": "100us"}]}, {"mark": "done"}]}})";
  const Run shrunk(scenario);
  CHECK(shrunk.summary.marks.size() == 16);
  CHECK(shrunk.spanMs("all") > 100);
  CHECK(Run(scenario, {"runtime.gomaxprocs=1", "events.0.gomaxprocs=4"}).spanMs("all") < 60);
}

TEST_CASE("a locked goroutine runs only on its thread, which exits with it") {
  const Run run(R"({"runtime": {"gomaxprocs": 2}, "programs": {
    "main": [{"repeat": 3, "do": [{"go": "w"}, "wait"]}],
    "w": ["lock_os_thread", {"repeat": 5, "do": [{"sleep": "1ms"}, "yield", {"syscall": "1ms"}]}]}})");
  REQUIRE(!run.all<ev::GLockThread>().empty());
  for (const Event& locked : run.all<ev::GLockThread>()) {
    for (const Event& ran : run.all<ev::GRun>())
      CHECK((ran.g != locked.g || ran.t < locked.t || ran.m == locked.m));
  }
  CHECK(run.find<ev::MState>([](const ev::MState& state) { return state.to == MStatus::Exited; }).size() >=
        2);
  CHECK(run.summary.outcome == Outcome::Finished);
}

TEST_CASE("too many threads are a panic") {
  const Run run(R"({"runtime": {"policy": {"thread_limit": 10}}, "programs": {
    "main": [{"go": "w", "count": 20}, "wait"], "w": [{"syscall": "1s"}]}})");
  CHECK(run.summary.outcome == Outcome::Panic);
  CHECK(run.summary.reason == EndReason::ThreadLimit);
}

TEST_CASE("a run that cannot go on is a deadlock where Go would say so, and otherwise a stall") {
  const std::string stuck =
      R"({"channels": {"c": 0}, "programs": {"main": [{"sleep": "1ms"}, {"recv": "c"}]}})";
  CHECK(Run(stuck).summary.outcome == Outcome::Deadlock);
  CHECK(Run(stuck, {R"(events=[{"at": "0s", "every": "5ms", "gc": true}])"}).summary.outcome ==
        Outcome::Stalled);

  const std::string unanswered =
      R"({"programs": {"main": [{"serve": "api", "with": "h"}], "h": [{"read": 100}]},
    "clients": {"c": {"to": "api", "requests": 1}}})";
  for (const char* model : {"netpoll", "blocking"}) {
    const Run run(unanswered, {std::string("runtime.policy.io_model=") + model});
    CHECK(run.summary.outcome == Outcome::Stalled);
    CHECK(run.summary.clients[0].latency.unfinished() == 1);
  }
}

TEST_CASE("an endless computation is no progress") {
  const std::string scenario = R"({"channels": {"c": 0}, "runtime": {"gomaxprocs": 2}, "programs": {
    "main": [{"go": "hog"}, {"sleep": "2s"}, {"recv": "c"}], "hog": [{"cpu": "forever"}]}})";
  const Run waiting(scenario);
  CHECK(waiting.summary.outcome == Outcome::Stalled);
  CHECK(waiting.summary.elapsed > 2 * kSecond);
  const std::string rigid = "programs.hog.0.preemptible=false";
  CHECK(Run(scenario, {rigid, "programs.main.2=yield"}).summary.outcome == Outcome::Finished);
  CHECK(Run(scenario, {rigid, "programs.main.2=yield", "runtime.gomaxprocs=1"}).summary.outcome ==
        Outcome::Stalled);
  CHECK(Run(scenario, {rigid, "programs.main.2=gc"}).summary.outcome == Outcome::Stalled);
}

TEST_CASE("a long silence is no stall") {
  const Run run(
      R"({"programs": {"main": [{"serve": "api", "with": "h"}], "h": [{"read": 64}, {"sleep": "1m"}, {"write": 64}]},
    "clients": {"c": {"to": "api", "requests": 1, "think": "1h"}}})");
  CHECK(run.summary.reason == EndReason::ClientsDone);
  CHECK(run.summary.events < 2000);
}

TEST_CASE("threads share the CPUs, and a quota freezes them") {
  const std::string scenario = R"({"runtime": {"gomaxprocs": 8}, "machine": {"cpus": 8}, "programs": {
    "main": [{"span": "all", "do": [{"go": "w", "count": 8}, "wait"]}], "w": [{"cpu": "60ms"}]}})";
  CHECK(Run(scenario).spanMs("all") == within(0.03, 60));
  CHECK(Run(scenario, {"machine.cpus=2"}).spanMs("all") == within(0.03, 240));
  // 25 ms of each period, so 10 ms are left for the third.
  const Run limited(scenario, {"machine.quota=2", "machine.quota_phase=0"});
  CHECK(limited.spanMs("all") == within(0.03, 210));
  CHECK(static_cast<double>(limited.summary.cpu) == within(0.01, 480e6));
  CHECK(static_cast<double>(limited.summary.throttled) == within(0.1, 150e6));
}

TEST_CASE("a thread's sleeps count as CPU time, but never as more than the machine has") {
  const std::string sleeper = R"({"runtime": {"gomaxprocs": 1}, "machine": {"cpus": 1},
    "programs": {"main": [{"repeat": 100, "do": [{"syscall": "5ms"}]}]}})";
  const Duration free = Run(sleeper, {"machine.costs.thread_sleep=0"}).summary.cpu;
  CHECK(Run(sleeper, {"machine.costs.thread_sleep=10us"}).summary.cpu > free + 100 * 10 * kMicrosecond);
  const Summary dear = Run(sleeper, {"machine.costs.thread_sleep=1s"}).summary;
  CHECK(dear.cpu <= dear.elapsed);
}

TEST_CASE("the default GOMAXPROCS follows the quota in Go 1.26 only") {
  const std::string scenario = R"({"machine": {"cpus": 16, "quota": 2.5}, "programs": {"main": []}})";
  CHECK(Run(scenario).summary.gomaxprocs == 3);
  CHECK(Run(scenario, {"machine.quota=0.5"}).summary.gomaxprocs == 2);
  CHECK(Run(scenario, {"runtime.profile=go1.17"}).summary.gomaxprocs == 16);
}

}  // namespace gmpsim
