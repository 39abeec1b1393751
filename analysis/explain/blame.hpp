// Says in words who was responsible for a delay. Users' names appear in it as they are: see printable().
#pragma once

#include <string>
#include <vector>

#include "analysis/explain/history.hpp"

namespace gmpsim {

// The largest parts of a path, in time order: "ready for 9.80 ms before sysmon polled, because P0 kept
// finding `busy` on the global queue; then 20.3 ms behind G5 `hog`".
std::string blame(const History& history, const std::vector<Segment>& path);
// Who held the Ps meanwhile.
std::string blame(const History& history, const SchedulerWait& wait);
std::string blame(const History& history, const WorldStop& stop);

// "G5 `hog`".
std::string goroutineText(const History& history, GId g, NameId name);
// "a receive on `jobs`".
std::string waitText(const History& history, WaitReason reason, NameId object);
// "GC mark termination".
std::string stopText(const History& history, const WorldStop& stop);

}  // namespace gmpsim
