// Says who was responsible for a delay. Users' names appear as they are: see printable().
#pragma once

#include <string>

#include "analysis/explain/blame.hpp"

namespace gmpsim {

// "ready for 9.80 ms before sysmon polled, because P0 kept finding `busy` on the global run queue; then 20.3
// ms behind G5 `hog`".
std::string blameText(const Names& names, const std::vector<Reason>& reasons);
std::string blameText(const Names& names, const WaitBlame& blame);
std::string blameText(const Names& names, const std::optional<Straggler>& straggler);

// "G5 `hog`".
std::string goroutineText(const Names& names, NamedG g);
// What a goroutine waits for: "a value on `jobs`".
std::string awaitedText(const Names& names, WaitReason reason, NameId object);
// "GC mark termination".
std::string stopText(const Names& names, const WorldStop& stop);

}  // namespace gmpsim
