#include "study/compare/hang.hpp"

#include <algorithm>

namespace gmpsim {

Time dueTime(const ProgramActor& actor, const ProgramActor& twin, std::size_t step) {
  const auto startIn = [step](const ProgramActor& each) {
    return step == 0 ? each.begun.event.t : each.steps[step - 1].t;
  };
  return after(twin.steps[step].t, std::max<Duration>(0, startIn(actor) - startIn(twin)));
}

Duration HangDetector::patience() const {
  // A healthy Go runtime may leave a ready socket unpolled for 10 ms, and then its goroutine queued for a
  // slice of 10 ms. Linux may keep a healthy process off the CPUs for one period of a cgroup's quota.
  constexpr Duration kRuntimeDelay = 20 * kMillisecond;
  constexpr Duration kKernelDelay = 100 * kMillisecond;
  const Duration healthyDelay = log_.header.source == Source::Real ? kKernelDelay : kRuntimeDelay;
  // The end of a run always finds some steps under way, and one of them may be the slowest so far.
  const Duration lastStretch = std::min(log_.last.event.t / 10, kSecond);
  return std::max({healthyDelay, lastStretch, multiplied(longestDelay_, 2)});
}

std::optional<Undone> HangDetector::find(std::int64_t allSteps) const {
  const Time latestDue = log_.last.event.t - patience();
  // Workers that share a channel may share its values out differently, so only their sum tells.
  std::map<NameId, std::int64_t> missed;
  for (const auto& [program, steps] : ahead_) missed[program] = -steps;
  for (const Undone& each : undone_) {
    if (each.due >= latestDue) continue;
    missed[each.twin->program] += static_cast<std::int64_t>(each.twin->steps.size() - each.stepsDone());
  }
  std::optional<Undone> oldest;
  for (const Undone& each : undone_) {
    if (each.due >= (oldest ? oldest->due : latestDue)) continue;
    // One that waits for the result of slow work is overdue too, but holds up little.
    if (each.waitsForOthers && missed[each.twin->program] * 10 <= allSteps) continue;
    oldest = each;
  }
  return oldest;
}

}  // namespace gmpsim
