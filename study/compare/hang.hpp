// Tells a run that hangs from one that is merely slower than another. Both end with steps undone, but a slow
// run is late by about as much at its end as it was along the way, while a hung one has stopped.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "study/compare/actors.hpp"

namespace gmpsim {

// The first thing that a goroutine has not done by the end of its run, although it has in the other run.
struct Undone {
  const ProgramActor* actor = nullptr;  // null if it never began
  const ProgramActor* twin = nullptr;   // the same actor in the other run
  Time due = 0;
  bool waitsForOthers = false;

  [[nodiscard]] std::size_t stepsDone() const { return actor == nullptr ? 0 : actor->steps.size(); }
};

// When `actor` should complete that step: no sooner than `twin` did, and given as long for it as `twin` took.
Time dueTime(const ProgramActor& actor, const ProgramActor& twin, std::size_t step);

// Gathers what one of the two runs did late, or not at all.
class HangDetector {
 public:
  explicit HangDetector(const ActorLog& log) : log_(log) {}

  void noteDone(Time due, Time done) { longestDelay_ = std::max(longestDelay_, done - due); }
  void noteUndone(const Undone& undone) { undone_.push_back(undone); }
  // A goroutine of that program has completed more steps than its twin.
  void noteAhead(NameId program, std::int64_t steps) { ahead_[program] += steps; }

  // What has been overdue for longest, if the run hangs. `allSteps` counts the goroutines' steps.
  [[nodiscard]] std::optional<Undone> find(std::int64_t allSteps) const;

 private:
  [[nodiscard]] Duration patience() const;

  const ActorLog& log_;
  Duration longestDelay_ = 0;
  std::vector<Undone> undone_;
  std::map<NameId, std::int64_t> ahead_;
};

}  // namespace gmpsim
