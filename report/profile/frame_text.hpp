// The words for a profile and its frames. Users' names appear as they are: see printable().
#pragma once

#include <string>

#include "analysis/profile/flame_layout.hpp"
#include "analysis/profile/goroutine_groups.hpp"

namespace gmpsim {

// A function's or a goroutine's name, or else words in brackets: "[sync: holder of the mutex]".
std::string profileFrameText(const ProfileFrame& frame);
// "api/main.go:63", or nothing.
std::string frameSourceText(const ProfileFrame& frame);
// "Time blocked on channels and locks: 1.20 s (waits: 3,400)".
std::string profileHeadline(const StackProfile& profile);
// Sentences on what the profile leaves out or assumes. For an empty one, why it is empty.
std::vector<std::string> profileRemarks(const StackProfile& profile);
// The lines of a tooltip.
std::vector<std::string> flameBoxLines(const StackProfile& profile, const FlameBox& box);
std::string goroutineGroupText(const GoroutineGroup& group);
// "12.5%".
std::string shareText(Duration part, Duration whole);

}  // namespace gmpsim
