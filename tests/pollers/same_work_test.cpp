// The poller changes when things happen, and not what a program does.
#include <doctest/doctest.h>

#include "report/narration/sentence.hpp"
#include "study/compare/against.hpp"
#include "study/explore/explore.hpp"
#include "tests/pollers/support.hpp"
#include "tests/support/build_type.hpp"
#include "tests/support/checkout.hpp"

namespace gmpsim::test {
namespace {

Trace bundledRun(const std::string& path, PollerKind poller, std::int64_t timesAsLong = 1) {
  // Go's poll serves the network only from an idle M. That is tested by itself, and would starve some of
  // these.
  Scenario scenario = loadScenario(path, {pollerIs(poller), "runtime.policy.scan_without_waiting=true"});
  if (scenario.duration < kForever) scenario.duration *= timesAsLong;
  return simulatedRun(scenario);
}

std::vector<std::string> scenariosToCompare() {
  if (kOptimised) return checkoutFiles("scenarios", ".json");
  std::vector<std::string> paths = checkoutFiles("scenarios/races", ".json");
  for (const char* name : {"read-deadline", "lessons/06-full-write-buffer", "lessons/08-close-while-parked",
                           "lessons/11-poll-in-sysmon"})
    paths.push_back(GMPSIM_SOURCE_DIR "/scenarios/" + std::string(name) + ".json");
  return paths;
}

TEST_CASE("a bundled scenario does the same steps under each poller, with a valid trace") {
  for (const std::string& path : scenariosToCompare()) {
    CAPTURE(path);
    const Trace reference = bundledRun(path, PollerKind::Epoll);
    const bool hasSteps = countOf<ev::Step>(reference) > 0;
    const bool isAboutEpoll = path.ends_with("many-ps-queue-for-epoll.json");
    for (const PollerKind poller : kOtherPollers) {
      CAPTURE(nameOf(poller));
      const Trace trace = bundledRun(path, poller);
      CHECK(findingsText(validate(trace), trace.header) == "");
      CHECK(trace.events.back().as<ev::RunEnd>().outcome == Outcome::Finished);
      if (!hasSteps || isAboutEpoll) continue;
      StepComparison steps = compareSteps(trace, reference);
      // On busy Ps, each operation of io_uring waits for sysmon's poll. It may be late, but must get there.
      if (steps.finding && poller == PollerKind::IoUring)
        steps = compareSteps(bundledRun(path, poller, 2), reference);
      if (steps.finding) FAIL_CHECK(findingMessage(*steps.finding));
    }
  }
}

TEST_CASE("no sentence speaks of epoll in a run that has none") {
  for (const PollerKind poller : kOtherPollers) {
    for (const char* name : {"tour", "races/fd_sequence", "races/break_poller_for_timer"}) {
      const Trace trace = bundledRun(GMPSIM_SOURCE_DIR "/scenarios/" + std::string(name) + ".json", poller);
      std::string wrong;
      for (const Event& event :
           std::span(trace.events).first(std::min<std::size_t>(trace.events.size(), 1500))) {
        const std::string text = sentence(event, trace.header) + ' ' + sentenceDetail(event, trace.header);
        for (const char* word : {"epoll", "EPOLL", "eventfd"}) {
          if (text.find(word) != std::string::npos) wrong = text;
        }
      }
      CHECK(wrong == "");
    }
  }
}

TEST_CASE("with the guards on, the explorer finds no race under any poller") {
  for (const std::string& path : checkoutFiles("scenarios/races", ".json")) {
    for (const PollerKind poller : kOtherPollers) {
      CAPTURE(path);
      CAPTURE(nameOf(poller));
      constexpr std::uint64_t kSchedules = kOptimised ? 500 : 10;
      const Scenario scenario = loadScenario(path, {pollerIs(poller), "holds=[]"});
      const study::Exploration result = study::explore(scenario, {.runs = kSchedules});
      if (result.race) FAIL_CHECK(findingMessage(result.race->finding));
      CHECK(result.coverage.schedules == kSchedules);
    }
  }
}

}  // namespace
}  // namespace gmpsim::test
