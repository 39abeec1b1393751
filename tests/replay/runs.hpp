// Runs and replays, in memory.
#pragma once

#include "real/run.hpp"
#include "report/replay_text.hpp"
#include "sim/replay.hpp"
#include "sim/simulate.hpp"
#include "tests/support/checkout.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {

inline Trace realRun(const Scenario& scenario) {
  Trace trace;
  real::run(scenario, trace);
  return trace;
}

inline Trace simulatedRun(const Scenario& scenario) {
  Trace trace;
  sim::simulate(scenario, trace);
  return trace;
}

struct Replayed {
  explicit Replayed(const Trace& recorded)
      : divergence(sim::replay([&](TraceSink& sink) { recorded.sendTo(sink); }, "trace", trace)) {}

  // Empty if it agrees.
  [[nodiscard]] std::string complaint() const {
    return divergence ? divergenceText(*divergence, "trace") : "";
  }

  Trace trace;
  std::optional<sim::Divergence> divergence;
};

// The paths of scenarios/*.json.
inline std::vector<std::string> exampleScenarios() {
  std::vector<std::string> paths = checkoutFiles("scenarios", ".json");
  std::erase_if(paths, [](const std::string& path) {
    return std::filesystem::path(path).parent_path().filename() != "scenarios";
  });
  return paths;
}

}  // namespace gmpsim::test
