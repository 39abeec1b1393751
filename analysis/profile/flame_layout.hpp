// A profile laid out as a flame graph, in units of time, for whoever draws it.
//
// Stacks that begin with the same functions share those boxes, whatever lines they are at. A box is as wide
// as the time of its stacks, and the boxes of its callees lie within that width, one level deeper.
#pragma once

#include "analysis/profile/stack_profile.hpp"

namespace gmpsim {

struct FlameBox {
  ProfileFrameId frame = 0;  // of the lines in that function, the one with the most time
  std::uint32_t depth = 0;   // 0 for an outermost frame
  Duration from = 0;         // its left edge
  Weight weight;             // its time is its width
  Duration self = 0;         // the part that no callee covers
};

struct FlameLayout {
  std::vector<FlameBox> boxes;  // each before its callees, and those from left to right, widest first
  std::uint32_t levels = 0;
  Duration width = 0;
};

// Boxes that are narrower than `narrowest` are left out.
FlameLayout flameLayout(const StackProfile& profile, Duration narrowest = 1);

}  // namespace gmpsim
