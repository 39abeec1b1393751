// `validate --against`: whether two runs of one workload did the same, actor by actor.
#pragma once

#include <cstdint>
#include <optional>

#include "study/compare/actors.hpp"

namespace gmpsim {

struct StepComparison {
  std::int64_t actors = 0;
  std::int64_t steps = 0;  // of each actor, in the trace in which it has more
  std::int64_t compared = 0;
  std::int64_t stopped = 0;  // actors, at an outcome that timing changed
  std::int64_t cutOff = 0;   // actors, by the end of one of the runs
  // Its events are those of the trace, not of the recorded one.
  std::optional<Finding> finding;

  [[nodiscard]] double share() const {
    return steps == 0 ? 0 : static_cast<double>(compared) / static_cast<double>(steps);
  }
};

// Throws Error if the scenario in a header cannot be loaded.
StepComparison compareSteps(const ActorLog& trace, const ActorLog& recorded);
// Of two traces in memory. It does not check their invariants: see validate().
StepComparison compareSteps(const Trace& trace, const Trace& recorded);

}  // namespace gmpsim
