// The simulated operating system's scheduler, with threads that are not Ms.
#include "sim/cpu_scheduler.hpp"

#include <doctest/doctest.h>

namespace gmpsim::sim {
namespace {

struct Bench {
  explicit Bench(const Machine& machine) : cpus(machine, log) {}

  // Wakes the thread at `when`, and sets it computing until `until`.
  void start(Thread& thread, Time when, Time until) {
    cpus.wake(thread, when);
    REQUIRE(cpus.step() == &thread);
    cpus.runUntil(thread, until);
  }
  // When the thread next acts.
  Time runUntilActs(const Thread& thread) {
    for (;;) {
      const Time now = cpus.nextDue();
      const Thread* acting = cpus.step();
      if (acting == nullptr) continue;
      REQUIRE(acting == &thread);
      return now;
    }
  }

  Trace trace;
  EventLog log{{}, trace, 1};
  CpuScheduler cpus;
};

TEST_CASE("a thread that wakes takes the CPU that has gone longest without a switch") {
  Bench bench({.cpus = 2});
  Thread first, second, third;
  bench.start(first, 0, kMillisecond);
  bench.start(second, 10, kSecond);
  CHECK(first.cpu->id == 0);
  CHECK(second.cpu->id == 1);

  bench.start(third, 100, 400);
  CHECK(third.cpu->id == 0);
  CHECK(first.state == Thread::State::Waiting);

  bench.cpus.block(third, bench.runUntilActs(third), kForever);
  CHECK(bench.runUntilActs(first) == kMillisecond + 300);
  CHECK(first.cpu->id == 0);
  CHECK(bench.trace.events.empty());
}

TEST_CASE("a spent quota holds a thread until the next period") {
  Machine machine{.cpus = 1, .quota = 0.25};
  Bench bench(machine);
  Thread thread;
  bench.start(thread, 0, 30 * kMillisecond);
  CHECK(bench.runUntilActs(thread) == 105 * kMillisecond);
  CHECK(bench.cpus.usedUntil(105 * kMillisecond) == 30 * kMillisecond);
}

}  // namespace
}  // namespace gmpsim::sim
