// The words for what a goroutine, a thread or a P is doing.
#pragma once

#include <string>

#include "analysis/activity/activity.hpp"

namespace gmpsim {

// A word or two: "spinning", "network wait".
std::string activityText(Activity activity);

}  // namespace gmpsim
