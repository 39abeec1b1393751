// A real run is valid, does the same steps as a simulated one, and replays. tests/soak makes many such runs.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "analysis/open.hpp"
#include "analysis/validate/validator.hpp"
#include "core/trace/files.hpp"
#include "report/finding_text.hpp"
#include "study/compare/against.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/digest.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/real_pollers.hpp"
#include "tests/support/real_runs.hpp"

namespace gmpsim::test {
namespace {

std::string told(const Finding& finding) {
  return nameOf(finding.rule) + " at event " + std::to_string(finding.at.index) + ": " +
         findingMessage(finding) + '\n';
}

// The paths of scenarios/*.json.
std::vector<std::string> exampleScenarios() {
  std::vector<std::string> paths = checkoutFiles("scenarios", ".json");
  std::erase_if(paths, [](const std::string& path) {
    return std::filesystem::path(path).parent_path().filename() != "scenarios";
  });
  return paths;
}

Scenario withDuration(const Scenario& scenario, Duration length) {
  if (scenario.duration == kForever) return scenario;
  return parseScenario(scenario.json, "scenario", {"duration=" + std::to_string(length) + "ns"});
}

// A real run, held to a reference.
struct Attempt {
  Attempt(const Scenario& scenario, const Trace& reference)
      : real(realRun(scenario)), steps(compareSteps(real, reference)) {
    for (const Finding& finding : validate(real)) faults += told(finding);
    const Replayed replayed(real);
    if (digestOf(replayed.trace) != digestOf(real)) faults += "the replay parts at " + replayed.complaint();
    if (!steps.finding) return;
    const Rule rule = steps.finding->rule;
    (rule == Rule::SomethingCompared || rule == Rule::NoHang ? unsettled : faults) += told(*steps.finding);
  }

  Trace real;
  StepComparison steps;
  std::string faults;     // what no load on the machine excuses
  std::string unsettled;  // why there is no match, although nothing is wrong
};

enum class Extent : std::uint8_t { AMatch, EveryStep };

// A loaded machine does less in a given time, so the real run is made again, with its duration fitted to the
// work of the reference. A fault is never tried again.
Attempt fittedRun(const Scenario& scenario, const Trace& reference, Extent extent, int tries = 12) {
  constexpr Duration kLongest = 4 * kSecond;
  Duration length = std::max(reference.events.back().t, kMillisecond);
  for (;; --tries) {
    Attempt attempt(withDuration(scenario, length), reference);
    const bool behind = countOf<ev::Step>(attempt.real) < countOf<ev::Step>(reference);
    const bool cutByClock = scenario.duration != kForever && behind && attempt.steps.cutOff > 0;
    if (extent == Extent::EveryStep && cutByClock)
      attempt.unsettled += "the real run ended before it had made every step\n";
    if (!attempt.faults.empty() || attempt.unsettled.empty() || tries == 1) return attempt;
    length = behind ? std::min(length * 2, kLongest) : length * 2 / 3;
  }
}

TEST_CASE("each example, run for real, agrees with its trace in traces/") {
  for (const std::string& path : exampleScenarios()) {
    INFO(path, "; traces/record records the traces again");
    Trace recorded;
    readTrace(GMPSIM_SOURCE_DIR "/traces/" + std::filesystem::path(path).stem().string() + ".gmpt", recorded);
    CHECK(validate(recorded).empty());
    const Attempt attempt = fittedRun(loadScenario(path), recorded, Extent::AMatch);
    CHECK(attempt.faults + attempt.unsettled == "");
  }
}

TEST_CASE("each lesson, run for real, matches its simulated run, with no step lost to the clock") {
  const std::vector<std::string> lessons = checkoutFiles("scenarios/lessons", ".json");
  CHECK(lessons.size() >= 34);
  for (const std::string& path : lessons) {
    CAPTURE(path);
    const Scenario scenario = loadScenario(path);
    const PollerKind poller = scenario.policy.poller;
    if (isSimulatedOnly(poller) || (poller == PollerKind::IoUring && !hasUring())) continue;
    const Attempt attempt = fittedRun(scenario, simulatedRun(scenario), Extent::EveryStep);
    CHECK(attempt.faults + attempt.unsettled == "");
  }
}

TEST_CASE("real runs on poll and on io_uring match their simulations, and replay") {
  for (const std::string& poller : otherRealPollers()) {
    for (const char* name :
         {"read-deadline", "tour", "lessons/06-full-write-buffer", "lessons/08-close-while-parked"}) {
      CAPTURE(poller);
      CAPTURE(std::string(name));
      const Scenario scenario =
          loadScenario(GMPSIM_SOURCE_DIR "/scenarios/" + std::string(name) + ".json", {poller});
      const Attempt attempt = fittedRun(scenario, simulatedRun(scenario), Extent::AMatch);
      CHECK(attempt.faults + attempt.unsettled == "");
    }
  }
}

// Run N is on 1, 2, 4 or 8 Ps, and is of an example or of a random scenario. Each `draw` gives another.
Scenario soakScenario(std::uint64_t run, std::uint64_t draw) {
  constexpr std::uint64_t kExampleEvery = 5;
  const std::uint64_t seed = run + (draw << 32);
  const std::vector<std::string> overrides{"runtime.gomaxprocs=" + std::to_string(1 << run % 4),
                                           "seed=" + std::to_string(seed)};
  if (run % kExampleEvery != 0) return parseScenario(randomRealScenario(seed), "random", overrides);
  const std::vector<std::string> examples = exampleScenarios();
  return withDuration(loadScenario(examples[run / kExampleEvery / 4 % examples.size()], overrides),
                      50 * kMillisecond);
}

void keepTrace(const Trace& trace, std::uint64_t run) {
  const char* folder = std::getenv("SOAK_FOLDER");
  if (folder == nullptr) return;
  TraceFile file(folder + ('/' + std::to_string(run)) + '-' + nameOf(trace.header.source) + ".gmpt");
  trace.sendTo(file);
}

// Timing decides nearly all of some random scenarios, and others have no step to compare. Such a one proves
// nothing, so another is drawn: a run passes only by a match.
void soakOnce(std::uint64_t run) {
  constexpr std::uint64_t kMostDraws = 10;
  constexpr int kTries = 5;
  std::string unsettled;
  for (std::uint64_t draw = 0; draw < kMostDraws; ++draw) {
    const Scenario scenario = soakScenario(run, draw);
    const Trace simulated = simulatedRun(scenario);
    Attempt attempt = fittedRun(scenario, simulated, Extent::AMatch, kTries);
    for (const Finding& finding : validate(simulated)) attempt.faults += told(finding);
    if (!attempt.faults.empty()) {
      keepTrace(attempt.real, run);
      keepTrace(simulated, run);
      FAIL_CHECK(attempt.faults);
      return;
    }
    unsettled += attempt.unsettled;
    if (!attempt.unsettled.empty()) continue;
    // tests/soak adds these up.
    if (std::getenv("SOAK_FOLDER") != nullptr)
      std::cout << "matched " << attempt.steps.compared << ' ' << attempt.steps.steps << ' ' << draw << '\n';
    return;
  }
  FAIL_CHECK("no scenario gave a match:\n", unsettled);
}

TEST_CASE("soak") {
  const std::uint64_t first = numberInEnvironment("SOAK_FIRST").value_or(1);
  const std::uint64_t runs = numberInEnvironment("SOAK_RUNS").value_or(20);
  for (std::uint64_t run = first; run < first + runs; ++run) {
    CAPTURE(run);
    soakOnce(run);
  }
}

}  // namespace
}  // namespace gmpsim::test
