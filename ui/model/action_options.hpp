// The options of gmpsim-ui that act once the file is open, such as --at.
#pragma once

#include <span>

#include "ui/model/option_info.hpp"
#include "ui/model/session.hpp"

namespace gmpsim::ui {

struct ActionOption {
  OptionInfo info;
  // Throws Error for a malformed value at once. What depends on the run is checked when the action is taken.
  StartupAction (*read)(const std::string& value);
};

// In the order of --help.
std::span<const ActionOption> actionOptions();

}  // namespace gmpsim::ui
