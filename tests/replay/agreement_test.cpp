// A real run is valid, does the same steps as a simulated one, and replays. tests/soak makes many such runs.
#include <doctest/doctest.h>

#include <cstdlib>

#include "analysis/open.hpp"
#include "analysis/validate/against.hpp"
#include "analysis/validate/validator.hpp"
#include "core/trace/digest.hpp"
#include "core/trace/files.hpp"
#include "tests/replay/runs.hpp"
#include "tests/support/random_scenario.hpp"

namespace gmpsim::test {
namespace {

std::string told(const Finding& finding) {
  return nameOf(finding.rule) + " at event " + std::to_string(finding.at.index) + ": " + finding.message +
         '\n';
}

// Empty if all is well. A random scenario may end before any step does.
std::string faultsOf(const Trace& real, const Trace& reference, bool mayBeEmpty) {
  std::string faults;
  for (const Trace* trace : {&real, &reference}) {
    for (const Finding& finding : validate(*trace)) faults += told(finding);
  }
  const std::optional<Finding> finding = compareSteps(real, reference).finding;
  if (finding && !(mayBeEmpty && finding->rule == Rule::SomethingCompared)) faults += told(*finding);
  const Replayed replayed(real);
  if (digestOf(replayed.trace) != digestOf(real)) faults += "the replay parts at " + replayed.complaint();
  return faults;
}

// An example that has a duration is given this one.
Scenario shortForm(const std::string& path, Duration length, std::vector<std::string> overrides = {}) {
  const Duration duration = loadScenario(path).duration;
  if (duration != kForever) overrides.push_back("duration=" + std::to_string(length) + "ns");
  return loadScenario(path, overrides);
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoull(text, nullptr, 10) : otherwise;
}

TEST_CASE("each example, run for real, agrees with its trace in traces/") {
  for (const std::string& path : exampleScenarios()) {
    INFO(path, "; traces/record records the traces again");
    Trace recorded;
    readTrace(GMPSIM_SOURCE_DIR "/traces/" + std::filesystem::path(path).stem().string() + ".gmpt", recorded);
    CHECK(faultsOf(realRun(shortForm(path, 300 * kMillisecond)), recorded, false) == "");
  }
}

// Run N is on 1, 2, 4 or 8 Ps, and is of an example or of a random scenario.
Scenario soakScenario(std::uint64_t run) {
  constexpr std::uint64_t kExampleEvery = 5;
  const std::vector<std::string> overrides{"runtime.gomaxprocs=" + std::to_string(1 << run % 4),
                                           "seed=" + std::to_string(run)};
  if (run % kExampleEvery != 0) return parseScenario(randomScenario(run), "random", overrides);
  const std::vector<std::string> examples = exampleScenarios();
  return shortForm(examples[run / kExampleEvery / 4 % examples.size()], 50 * kMillisecond, overrides);
}

TEST_CASE("soak") {
  const std::uint64_t first = setting("SOAK_FIRST", 1);
  const char* keep = std::getenv("SOAK_FOLDER");
  for (std::uint64_t run = first; run < first + setting("SOAK_RUNS", 20); ++run) {
    CAPTURE(run);
    const Scenario scenario = soakScenario(run);
    const Trace real = realRun(scenario);
    const Trace simulated = simulatedRun(scenario);
    const std::string faults = faultsOf(real, simulated, true);
    CHECK(faults == "");
    if (faults.empty() || keep == nullptr) continue;
    for (const Trace* trace : {&real, &simulated}) {
      TraceFile file(keep + ('/' + std::to_string(run)) + '-' + nameOf(trace->header.source) + ".gmpt");
      trace->sendTo(file);
    }
  }
}

}  // namespace
}  // namespace gmpsim::test
