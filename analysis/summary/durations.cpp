#include "analysis/summary/durations.hpp"

#include <algorithm>

namespace gmpsim {

void Durations::finish() {
  if (unfinished() == 0) return;
  std::vector<KaplanMeier::Observation> all;
  unfinished_.forEachBucket([&](Duration age, std::int64_t count) {
    all.push_back({age, static_cast<double>(count), true});
  });
  completed_.forEachBucket([&](Duration value, std::int64_t count) {
    all.push_back({value, static_cast<double>(count), false});
  });
  std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.value < b.value; });
  estimate_ = KaplanMeier(std::move(all));
}

Estimate Durations::percentile(double share) const {
  if (estimate_.empty() || (share <= 0 && count() > 0)) return {completed_.percentile(share)};
  return estimate_.percentile(share);
}

Estimate Durations::mean() const {
  return estimate_.empty() ? Estimate{completed_.mean()} : estimate_.mean();
}

}  // namespace gmpsim
