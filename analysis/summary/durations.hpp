// How long the things of one kind took: requests, spans, waits or pauses. Each that began is completed,
// failed or unfinished. The unfinished count towards the percentiles, and the failed do not.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "analysis/summary/histogram.hpp"
#include "analysis/summary/kaplan_meier.hpp"

namespace gmpsim {

class Durations {
 public:
  void add(Duration completed) { completed_.add(completed); }
  void addFailed() { ++failed_; }
  void addUnfinished(Duration age) { unfinished_.add(age); }
  // After the last of the three above, and before any estimate is asked for.
  void finish();

  [[nodiscard]] const Histogram& completed() const { return completed_; }
  [[nodiscard]] std::int64_t count() const { return completed_.count(); }
  [[nodiscard]] std::int64_t failed() const { return failed_; }
  [[nodiscard]] std::int64_t unfinished() const { return unfinished_.count(); }
  [[nodiscard]] std::int64_t begun() const { return count() + failed() + unfinished(); }
  [[nodiscard]] Duration oldestUnfinished() const { return unfinished_.max(); }

  // While it is empty, the estimates are 0 and mean nothing.
  [[nodiscard]] bool empty() const { return count() + unfinished() == 0; }
  // `share` is from 0, for the shortest, to 1, for the longest.
  [[nodiscard]] Estimate percentile(double share) const;
  [[nodiscard]] Estimate mean() const;
  [[nodiscard]] Estimate max() const { return percentile(1); }

 private:
  Histogram completed_;
  Histogram unfinished_;
  std::int64_t failed_ = 0;
  KaplanMeier estimate_;  // empty unless some are unfinished
};

// "10.4 ms", or "≥ 10.4 ms" for a lower bound.
std::string formatEstimate(Estimate estimate);
// "12 failed, 3 unfinished", without what is zero.
std::string formatShortfall(std::int64_t failed, std::int64_t unfinished);

inline constexpr std::string_view kLowerBoundLegend =
    "≥ marks a figure that is only known from below, because it falls among those still unfinished.";

}  // namespace gmpsim
