// `validate --against`: whether two runs of one workload did the same, actor by actor.
//
// The problem. A simulated and a real run never agree event for event: threads interleave differently, and
// goroutines get other numbers. Yet a real run that loses a request or reads the wrong bytes must be caught.
//
// The protocol. Each goroutine of a scenario is an actor, whose id is the same in every run of that workload
// and seed. So its steps, with their outcomes, are compared with those of its twin in the other run, and the
// order between actors is ignored. Where two outcomes differ, the TimingModel says whether timing may decide
// that one, as it does a deadline or a select. If so, that actor and those that it starts later are compared
// no further; if not, it is a finding. An actor with fewer steps than its twin may have been cut off by the
// end of the run, which the HangDetector tells from a hang. Since each of these excuses compares less, a
// match also needs a tenth of all steps to have been compared.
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
