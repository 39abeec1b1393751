// Time by activity for each group of goroutines. A group is those with one name: in a Go trace the function
// that they were started with, and in a scenario their program.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "analysis/activity/g_spans.hpp"
#include "core/trace/names.hpp"

namespace gmpsim {

// All that a goroutine can do, in the order of a table's columns.
inline constexpr std::array kGoroutineActivities{
    Activity::Running,  Activity::GcWork, Activity::Runnable, Activity::Syscall,   Activity::NetworkWait,
    Activity::SyncWait, Activity::Sleep,  Activity::GcWait,   Activity::OtherWait, Activity::Idle};

class ActivityTimes {
 public:
  void add(Activity activity, Duration time) {
    Duration& sum = times_[static_cast<std::size_t>(activity)];
    sum = after(sum, time);
  }
  void add(const ActivityTimes& more);
  Duration operator[](Activity activity) const { return times_[static_cast<std::size_t>(activity)]; }
  [[nodiscard]] Duration total() const;
  [[nodiscard]] Duration onCpu() const {
    return after((*this)[Activity::Running], (*this)[Activity::GcWork]);
  }

 private:
  std::array<Duration, static_cast<std::size_t>(Activity::Idle) + 1> times_{};
};

struct GoroutineGroup {
  std::string name;  // empty for the goroutines whose code the trace never shows
  GRole role = GRole::User;
  std::int64_t count = 0;
  ActivityTimes times;  // they add up to the goroutines' lives, as far as the trace shows them
};

class GroupMeter {
 public:
  void addSpan(const GSpan& span, Duration length);
  // Once for each goroutine, after its last span.
  void addGoroutine(const GSpan& last);

  // The program's own first, and within that by their time on a CPU.
  [[nodiscard]] std::vector<GoroutineGroup> groups(const Names& names) const;

 private:
  IdMap<GoroutineGroup> byName_;
  IdMap<ActivityTimes> unnamed_;  // by goroutine, since it may yet get a name
};

}  // namespace gmpsim
