// The places that a run can come from.
#pragma once

#include <memory>
#include <string>

#include "ui/model/review.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::ui {

Producer fromFile(std::string path, TimeRange range);
Producer fromSimulator(std::shared_ptr<const Scenario> scenario);

struct SearchOutcome {
  Producer run;  // the schedule that breaks an invariant, or else an ordinary run
  std::vector<Remark> remarks;
};
SearchOutcome searchInterleavings(const std::shared_ptr<const Scenario>& scenario, Progress& progress);

}  // namespace gmpsim::ui
