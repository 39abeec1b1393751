// Whether a scenario's `holds` are keeping a thread at a step of the runtime. A trace says only when a hold
// begins and how long it is, so the answer depends on the cursor's time and is no part of the fold.
#pragma once

#include <optional>

#include "ui/model/player.hpp"

namespace gmpsim::ui {

struct ActiveHold {
  std::size_t event = 0;  // at which it began
  Point point = Point::BeforeWait;
  Duration left = 0;
};

std::optional<ActiveHold> holdOn(const Player& player, MId m);

}  // namespace gmpsim::ui
