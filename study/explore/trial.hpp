// Runs one schedule after another under the validator, and makes a race of one that fails.
#pragma once

#include "analysis/validate/validator.hpp"
#include "sim/choice_world.hpp"
#include "study/explore/explore.hpp"
#include "workload/run/scenario_workload.hpp"

namespace gmpsim::sim {

class Trial {
 public:
  explicit Trial(const Scenario& scenario);

  // The rule that the run breaks, if any.
  std::optional<Rule> run(Strategy& strategy);
  [[nodiscard]] const RunRecord& record() const { return record_; }

  // From the switches of a run that broke a rule.
  Race makeRace(Schedule schedule);

 private:
  Schedule shrink(Schedule schedule);
  Schedule dropSwitches(Schedule schedule, Rule rule);
  bool breaks(Strategy& strategy, Rule rule);

  const Scenario& scenario_;
  const rt::ScenarioWorkload workload_;
  const TraceHeader header_;
  Validator validator_;
  RunRecord record_;
  std::int64_t stepsLeft_ = 0;  // for shrinking
};

// About a dozen lines: what led up to the finding, and where threads were held up.
std::vector<std::string> tellStory(const Trace& trace, const Finding& finding, const RunRecord& record);

}  // namespace gmpsim::sim
