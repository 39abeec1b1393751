// The bundled scenarios: each meets its expectations, and loses them once its effect is taken away.
#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <ostream>

#include "analysis/validate/validator.hpp"
#include "report/expectation_text.hpp"
#include "report/finding_text.hpp"
#include "sim/simulate.hpp"
#include "study/expectations.hpp"
#include "tests/support/build_type.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim {
namespace {

const std::string kFolder = GMPSIM_SOURCE_DIR "/scenarios/";

Summary summaryOf(const Scenario& scenario) {
  Summarizer summarizer;
  sim::simulate(scenario, summarizer);
  return summarizer.summary();
}

Summary caseWith(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return summaryOf(loadScenario(kFolder + "cases/" + name + ".json", overrides));
}

Duration latency(const Summary& summary, double share) {
  return summary.clients.at(0).latency.percentile(share).value;
}

}  // namespace

TEST_CASE("every bundled scenario runs, validates and meets its expectations") {
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(kFolder)) {
    if (entry.path().extension() != ".json") continue;
    const std::string path = entry.path().string();
    CAPTURE(path);
    const Scenario scenario = loadScenario(path);
    Summarizer summarizer;
    Validator validator;
    TeeSink sinks({&summarizer, &validator});
    sim::simulate(scenario, sinks);
    CHECK(!scenario.description.empty());
    CHECK(!scenario.expect.empty());
    for (const std::string& warning : scenario.warnings) FAIL_CHECK(warning);
    CHECK(summarizer.summary().outcome == Outcome::Finished);
    const auto results = checkExpectations(scenario.expect, summarizer.summary());
    CHECK_MESSAGE(allMet(results), expectationsText(results));
    for (const Finding& finding : validator.findings()) FAIL_CHECK(findingMessage(finding));
    ++count;
  }
  CHECK(count > 40);
}

TEST_CASE("a lesson's expectations fail without the mechanism that it shows") {
  const std::vector<std::pair<std::string, std::string>> changes{
      {"02-wait", "runtime.policy.io_model=blocking"},
      {"03-ready-before-the-wait", "holds=[]"},
      {"04-refused-park", "holds=[]"},
      {"06-full-write-buffer", "machine.send_buffer=1MiB"},
      {"07-deadline", "programs.handle.0.deadline=none"},
      {"09-poll-in-find-runnable", "programs.work=[]"},
      {"11-poll-in-sysmon", "runtime.gomaxprocs=3"},
      {"12-poll-in-gc-worker", "runtime.policy.poll_work=false"},
      {"13-poll-at-world-start", "events=[]"},
      {"14-breaking-the-poller", "runtime.policy.break_poller_for_timer=false"},
      {"15-batch-of-128", "runtime.policy.poll_batch=512"},
      {"17-edge-triggered", "runtime.policy.trigger=level"},
      {"18-level-triggered", "runtime.policy.trigger=edge"},
      {"19-io-blocking-threads", "runtime.policy.io_model=netpoll"},
      {"20-io-busy-polling", "runtime.policy.io_model=netpoll"},
      {"21-io-netpoll", "runtime.policy.io_model=busy_poll"},
      {"23-goroutine-leak-cured", "programs.handle.0.do.0.deadline=none"},
      {"24-run-queues", "runtime.policy.ring_size=256"},
      {"25-stealing", "runtime.gomaxprocs=1"},
      {"00-g-m-p", "runtime.gomaxprocs=4"},
      {"27-preemption", "runtime.policy.async_preemption=false"},
      {"28-channels", "channels.ch=2"},
      {"29-buffered-channels", "channels.jobs=5"},
      {"30-mutex", "programs.hog.0.repeat=1"},
      {"31-gc-cycle", "gc.gogc=off"},
      {"32-gc-assists", "programs.churn.0.do.0.do.1.cpu=3ms"},
      {"33-cpu-limit", "machine.quota=none"},
      {"26-syscall-handoff", "runtime.gomaxprocs=2"},
  };
  for (const auto& change : changes) {
    CAPTURE(change.first);
    const Scenario scenario = loadScenario(kFolder + "lessons/" + change.first + ".json", {change.second});
    CHECK(!allMet(checkExpectations(scenario.expect, summaryOf(scenario))));
  }
}

TEST_CASE("each latency case is cured by a change of its settings") {
  CHECK(latency(caseWith("busy-ps-starve-the-poller", {"runtime.gomaxprocs=9"}), 0.99) < 500 * kMicrosecond);
  CHECK(latency(caseWith("idle-gc-workers-ignore-the-network", {"runtime.policy.poll_work=true"}), 0.99) <
        200 * kMicrosecond);
  CHECK(caseWith("timers-on-a-busy-p", {"runtime.policy.timer_stealing=true"}).spans.at("tick").max().value <
        2500 * kMicrosecond);
  CHECK(caseWith("gc-on-one-p").spans.at("tick").max().value >
        3 * caseWith("gc-on-one-p", {"runtime.gomaxprocs=4"}).spans.at("tick").max().value);

  CHECK(latency(caseWith("writer-stalls-readers", {"programs.main.1.count=0"}), 0.99) < kMillisecond);
  CHECK(latency(caseWith("exhausted-pool", {"pools.db.size=80"}), 0.99) < 6 * kMillisecond);

  const std::string locked = "lock-os-thread-makes-switches-dear";
  CHECK(caseWith(locked).spans.at("round_trip").mean().value >
        10 * caseWith(locked, {"programs.locked.0=yield"}).spans.at("round_trip").mean().value);
  const Summary assists = caseWith("assists-dwarf-the-pauses");
  CHECK(assists.gc.cpu[GcRole::Assist] > assists.gc.workerCpu());
}

TEST_CASE("retries keep a service down after the load has gone back") {
  const Summary storm = caseWith("retry-storm");
  const Summary calm = caseWith("retry-storm", {"clients.users.retries=0"});
  CHECK(calm.clients[0].latency.begun() == storm.clients[0].latency.begun());
  CHECK(calm.clients[0].latency.count() > 3 * storm.clients[0].latency.count());
}

// The report has 60 to 70 us an operation from about 28 workers on, and the work alone allows 7 us with 48.
TEST_CASE("a starving mutex that does not yield collapses with many workers") {
  const auto timeEach = [](const std::vector<std::string>& overrides) {
    const Summary summary = caseWith("hot-mutex-collapses", overrides);
    return summary.elapsed / summary.spans.at("update").count();
  };
  CHECK(timeEach({}) > 30 * kMicrosecond);
  CHECK(timeEach({}) < 140 * kMicrosecond);
  const Summary few = caseWith("hot-mutex-collapses", {"programs.main.0.count=8"});
  CHECK(few.spans.at("update").percentile(0.5).value < 5 * kMicrosecond);
  CHECK(timeEach({"runtime.policy.mutex_handoff_yields=true"}) < 12 * kMicrosecond);
}

// The report has 65% of the CPU time in epoll_wait, and a cure in eight processes.
TEST_CASE("the share of time in epoll_wait grows with the Ps") {
  const auto shareInEpoll = [](const std::vector<std::string>& overrides) {
    Trace trace;
    sim::simulate(loadScenario(kFolder + "cases/many-ps-queue-for-epoll.json", overrides), trace);
    Duration polling = 0;
    for (const Event& event : trace.events) {
      if (event.is<ev::Poll>() && event.as<ev::Poll>().site != PollSite::Blocking)
        polling += event.as<ev::Poll>().took;
    }
    return static_cast<double>(polling) / static_cast<double>(summarize(trace).cpu);
  };
  CHECK(shareInEpoll({}) == doctest::Approx(0.65).epsilon(0.3).scale(0));
  CHECK(shareInEpoll({"runtime.gomaxprocs=24", "clients.users.connections=312"}) < 0.1);
}

TEST_CASE("neighbours cost the tail more than the median") {
  const Summary noisy = caseWith("noisy-neighbour");
  const Summary alone = caseWith("noisy-neighbour", {"machine.neighbours=0"});
  CHECK(latency(noisy, 0.99) > 10 * latency(alone, 0.99));
  CHECK(latency(noisy, 0.5) < 6 * latency(alone, 0.5));
}

TEST_CASE("the memory limit's spiral ends with the limit") {
  CHECK(latency(caseWith("memory-limit-spiral", {"gc.memory_limit=off"}), 0.99) < 30 * kMillisecond);
}

TEST_CASE("a million goroutines cost twenty times 50,000" * doctest::skip(!test::kOptimised)) {
  const Summary million = caseWith("a-million-idle-goroutines", {"programs.main.0.count=1000000"});
  CHECK(million.gc.mark.max().value > 400 * kMillisecond);
  CHECK(million.gc.heap.peakMemory > 4'000'000'000);
}

TEST_CASE("one model gives both effects of GOMAXPROCS under a quota") {
  const Summary matched = caseWith("gomaxprocs-above-quota", {"runtime.gomaxprocs=2"});
  const Summary above = caseWith("gomaxprocs-above-quota");
  CHECK(above.clients[0].latency.count() < matched.clients[0].latency.count() * 70 / 100);
  CHECK(latency(above, 0.999) > 3 * latency(matched, 0.999));
  CHECK(static_cast<double>(above.cpu) == doctest::Approx(6e8).epsilon(0.1));
  CHECK(latency(above, 0.5) < latency(matched, 0.5));

  const Summary wide = caseWith("gomaxprocs-at-quota-hurts-bursts", {"runtime.gomaxprocs=10"});
  CHECK(wide.spans.at("request").percentile(0.5).value < 6 * kMillisecond);
  CHECK(wide.throttled == 0);
}

}  // namespace gmpsim
