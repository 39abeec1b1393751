// The words for what a goroutine, a thread or a P is doing.
#pragma once

#include <string>

#include "analysis/activity/activity.hpp"
#include "report/poller_words.hpp"

namespace gmpsim {

// A word or two: "spinning", "network wait".
std::string activityText(Activity activity);
// Of an M or a P, whose wait in the poller is named after that poller's call.
std::string activityText(Activity activity, PollerKind poller);

}  // namespace gmpsim
