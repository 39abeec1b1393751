// A program as groups of goroutines, each going round one typical cycle. A group is the goroutines of one
// entry function; what most often sets them going begins its cycle, and all else is averaged over cycles.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "study/derive/observation.hpp"
#include "study/derive/spread.hpp"

namespace gmpsim::derive {

using GroupId = std::uint32_t;
inline constexpr GroupId kNoGroup = 0xffffffff;

// What begins a cycle: a request, the end of a sleep, a wake-up by the group's source, a go statement of its
// source, or just the end of the cycle before.
enum class Drive : std::uint8_t { Network, Timer, Channel, Spawn, Itself };

// Something that happens in a cycle, after a burst of computing. Finish is the last burst, and Woken any
// wait too brief to be a sleep.
struct Habit {
  Deed deed = Deed::Finish;
  GroupId target = kNoGroup;  // of Go and Wake
  double perCycle = 0;        // on average
  double chance = 0;          // that a cycle has it at all
  double position = 0;        // from 0 to 1
  Spread burst;               // without the rare ones
  Spread length;
  double rareChance = 0;  // of a far longer burst
  double rareBurst = 0;   // its mean

  [[nodiscard]] double cpuPerCycle() const { return perCycle * (burst.mean() + rareChance * rareBurst); }
};

struct Group {
  std::string function;
  Drive drive = Drive::Itself;
  GroupId source = kNoGroup;  // for Channel and Spawn
  std::int64_t tokens = 0;    // for one group of a ring that wake each other: how many wake-ups go round
  std::int64_t slots = 0;     // for Spawn: the most at a time, if its source keeps a pool of them
  bool uneven = false;        // one cycle would hold much of its work, so the work is spread out instead

  std::int64_t lives = 0;
  std::int64_t population = 1;  // alive on average
  double cycles = 0;
  Time first = 0;  // the time in which it acts
  Time last = 0;
  double cpu = 0;  // in all, as are the next three
  double allocated = 0;
  double socketReading = 0;
  double socketWriting = 0;
  Spread pause;  // between cycles, for Network and Timer
  Duration mutexHold = 0;
  double afterWaking = 0;     // the usual burst after it has woken a goroutine
  std::vector<Habit> habits;  // in order
};

struct ObservedWorkload {
  std::vector<Group> groups;  // without those that do next to nothing
  std::int64_t leftOut = 0;   // goroutines
};

// Everything but the habits; `groupOf` gets the group of each life, or none. (groups.cpp)
ObservedWorkload findGroups(const Observation& observation, std::vector<GroupId>& groupOf);
// (habits.cpp)
ObservedWorkload modelWorkload(const Observation& observation);

}  // namespace gmpsim::derive
