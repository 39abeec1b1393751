// What a goroutine, P or M is shown to be doing. A slice of an export lasts as long as that stays the same.
#pragma once

#include <cstdint>
#include <string_view>

#include "analysis/state/state.hpp"

namespace gmpsim {

// Names that chrome://tracing reserves for its colours.
namespace chrome_colour {
inline constexpr std::string_view kRunning = "thread_state_running";
inline constexpr std::string_view kSyscall = "thread_state_iowait";
inline constexpr std::string_view kWaiting = "thread_state_sleeping";
inline constexpr std::string_view kPolling = "thread_state_runnable";
inline constexpr std::string_view kCollector = "rail_animation";
inline constexpr std::string_view kScheduler = "grey";
inline constexpr std::string_view kPending = "yellow";
inline constexpr std::string_view kWasted = "bad";
inline constexpr std::string_view kHalted = "terrible";
}  // namespace chrome_colour

struct Activity {
  std::string_view what;  // empty for nothing; for a P or M with a goroutine, only if it is not plain running
  std::string_view detail;  // the reason of a wait, the call, or the role in the collector
  std::string_view colour;
  GId g = kNoG;  // on a P or an M
  NameId name = 0;
  bool inferred = false;

  [[nodiscard]] bool idle() const { return what.empty() && g == kNoG; }
  bool operator==(const Activity&) const = default;
};

Activity activityOf(const GInfo& g);
Activity activityOf(const PInfo& p, const State& state);
Activity activityOf(const MInfo& m, const State& state);

}  // namespace gmpsim
