// Runs one schedule after another under the validator, and makes a race of one that fails.
#pragma once

#include "analysis/validate/validator.hpp"
#include "sim/choice_world.hpp"
#include "study/explore/explore.hpp"
#include "workload/run/scenario_workload.hpp"

namespace gmpsim::study {

class ScheduleRunner {
 public:
  explicit ScheduleRunner(const Scenario& scenario);

  // The rule that the run breaks, if any.
  std::optional<Rule> run(sim::Strategy& strategy);
  [[nodiscard]] const sim::RunRecord& record() const { return record_; }

  // From the switches of a run that broke a rule.
  Race makeRace(sim::Schedule schedule);

 private:
  sim::Schedule shrink(sim::Schedule schedule);
  sim::Schedule dropSwitches(sim::Schedule schedule, Rule rule);
  bool breaks(sim::Strategy& strategy, Rule rule);

  const Scenario& scenario_;
  rt::ScenarioWorkload workload_;
  const TraceHeader header_;
  Validator validator_;
  sim::RunRecord record_;
  std::int64_t stepsLeft_ = 0;  // for shrinking
};

// About a dozen lines: what led up to the finding, and where threads were held up.
std::vector<StoryLine> chooseStory(const Trace& trace, const Finding& finding, const sim::RunRecord& record);

}  // namespace gmpsim::study
