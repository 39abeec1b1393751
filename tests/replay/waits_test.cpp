// How a wait in epoll ends, in the simulated world and on Linux. tests/real/kernel_test.cpp has the rest.
#include <doctest/doctest.h>
#include <pthread.h>

#include <csignal>
#include <thread>

#include "core/sched/runtime.hpp"
#include "real/linux_world.hpp"
#include "tests/support/real_runs.hpp"

namespace gmpsim::test {
namespace {

constexpr std::string_view kNapper = R"({
  "runtime": {"gomaxprocs": 1},
  "programs": {
    "main": [{"go": "listen"}, {"repeat": 10, "do": [{"sleep": "3ms"}]}],
    "listen": [{"serve": "api", "with": "idle"}],
    "idle": ["yield"]}})";

TEST_CASE("K21: a timed wait is never early") {
  const Scenario scenario = parseScenario(kNapper, "test");
  for (const Trace& trace : {simulatedRun(scenario), realRun(scenario)}) {
    Duration timeout = 0;
    int timedOut = 0;
    for (const Event& event : trace.events) {
      if (event.is<ev::PollBlock>()) timeout = event.as<ev::PollBlock>().timeoutMs * kMillisecond;
      if (!event.is<ev::Poll>()) continue;
      const auto poll = event.as<ev::Poll>();
      if (poll.site != PollSite::Blocking || poll.events > 0 || poll.sawBreak || poll.interrupted) continue;
      CHECK(poll.took >= timeout);
      ++timedOut;
    }
    CHECK(timedOut > 0);
  }
}

TEST_CASE("K22: a simulated wait may end with EINTR, and the run goes on") {
  const Trace trace = simulatedRun(parseScenario(kNapper, "test", {"machine.faults.eintr=0.5"}));
  CHECK(std::any_of(trace.events.begin(), trace.events.end(), [](const Event& event) {
    return event.is<ev::Poll>() && event.as<ev::Poll>().interrupted;
  }));
  CHECK(trace.events.back().as<ev::RunEnd>().reason == EndReason::MainReturned);
}

TEST_CASE("K22: on Linux a handled signal ends the wait with EINTR, even with SA_RESTART") {
  struct sigaction handling {};
  handling.sa_handler = [](int /*signal*/) {};
  handling.sa_flags = SA_RESTART;
  sigaction(SIGURG, &handling, nullptr);

  real::LinuxWorld world;
  rt::Runtime runtime(world.seams(), {}, nullptr, 0, {});
  rt::IoResult result;
  world.threads.start(runtime.firstThread(), [&](rt::M& m) {
    std::thread signaller([&world, waiter = pthread_self()] {
      while (!world.threads.waitUntilFinished(kMillisecond)) pthread_kill(waiter, SIGURG);
    });
    rt::Readiness event;
    result = world.poller.wait(m, {&event, 1}, 60 * kSecond, {});
    world.threads.finish();
    signaller.join();
  });
  world.threads.join();
  CHECK(result.error == IoError::Interrupted);
}

}  // namespace
}  // namespace gmpsim::test
