// The words for each check of findRunnable. The views reach them through find_pass.hpp.
#pragma once

#include <optional>

#include "ui/model/find_pass.hpp"

namespace gmpsim::ui {

// A check that the pass of that Find event went through.
CheckResult passedCheck(CheckRow row, const Event& event, const Policy& policy, std::uint32_t procs);
// How the pass ended, in a few words. `steal` is its Steal event, if it is known.
std::string endingSummary(const Event& event, const std::optional<Event>& steal);

}  // namespace gmpsim::ui
