#include "analysis/profile/goroutine_groups.hpp"

#include <algorithm>
#include <tuple>

namespace gmpsim {

void ActivityTimes::add(const ActivityTimes& more) {
  for (const Activity activity : kGoroutineActivities) add(activity, more[activity]);
}

Duration ActivityTimes::total() const {
  Duration sum = 0;
  for (const Duration time : times_) sum = after(sum, time);
  return sum;
}

void GroupMeter::addSpan(const GSpan& span, Duration length) {
  ActivityTimes& times = span.name != 0 ? byName_[span.name].times : unnamed_[span.g];
  times.add(span.activity, length);
}

void GroupMeter::addGoroutine(const GSpan& last) {
  GoroutineGroup& group = byName_[last.name];
  group.role = last.role;
  ++group.count;
  if (const ActivityTimes* earlier = unnamed_.find(last.g)) {
    group.times.add(*earlier);
    unnamed_.erase(last.g);
  }
}

std::vector<GoroutineGroup> GroupMeter::groups(const Names& names) const {
  std::vector<GoroutineGroup> all;
  byName_.forEach([&](NameId name, const GoroutineGroup& group) {
    all.push_back(group);
    all.back().name = names[name];
  });
  const auto rank = [](const GoroutineGroup& group) {
    return std::tuple(group.role != GRole::User, -group.times.onCpu(), std::string_view(group.name));
  };
  std::sort(all.begin(), all.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return all;
}

}  // namespace gmpsim
