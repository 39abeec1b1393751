// How long the things of one kind took: requests, spans, waits or pauses. Each that began is completed,
// failed or unfinished. The unfinished count towards the percentiles, and the failed do not.
#pragma once

#include <array>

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

}  // namespace gmpsim
