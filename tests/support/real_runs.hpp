// Runs on real threads and their replays, in memory.
#pragma once

#include "real/run.hpp"
#include "report/replay_text.hpp"
#include "sim/replay.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {

inline Trace realRun(const Scenario& scenario) {
  Trace trace;
  real::run(scenario, trace);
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

}  // namespace gmpsim::test
