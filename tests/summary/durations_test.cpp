// Percentiles of durations of which some have not ended, and so are only lower bounds.
#include "analysis/summary/durations.hpp"

#include <doctest/doctest.h>

#include "report/estimate_text.hpp"
#include "study/diff/figures.hpp"

namespace gmpsim {
namespace {

Durations durationsOf(const std::vector<Duration>& completed, const std::vector<Duration>& unfinished) {
  Durations all;
  for (const Duration value : completed) all.add(value);
  for (const Duration age : unfinished) all.addUnfinished(age);
  all.finish();
  return all;
}

TEST_CASE("percentiles follow Kaplan and Meier's product") {
  // The share that outlasts each completed value: 7/8, then × 5/6 = 0.729, × 3/4 = 0.547, × 1/2 = 0.273.
  const Durations all = durationsOf({10, 30, 50, 70}, {20, 40, 60, 80});
  CHECK(all.percentile(0.125) == Estimate{10});
  CHECK(all.percentile(0.126) == Estimate{30});
  CHECK(all.percentile(0.27) == Estimate{30});
  CHECK(all.percentile(0.28) == Estimate{50});
  CHECK(all.percentile(0.45) == Estimate{50});
  CHECK(all.percentile(0.46) == Estimate{70});
  CHECK(all.percentile(0.72) == Estimate{70});
  CHECK(all.percentile(0.73) == Estimate{80, true});
  CHECK(all.mean() == Estimate{56, true});
}

TEST_CASE("what has only just begun changes no percentile") {
  const Durations all = durationsOf({10, 20, 30, 40}, {1, 2, 3, 4, 5, 6});
  CHECK(all.percentile(0) == Estimate{10});
  CHECK(all.percentile(0.5) == Estimate{20});
  CHECK(all.max() == Estimate{40});
  CHECK(all.mean() == Estimate{25});
}

TEST_CASE("a lower bound is no more than the unfinished have already taken") {
  const Durations all = durationsOf({1}, {100, 110, 120});
  CHECK(all.percentile(0.25) == Estimate{1});
  CHECK(all.percentile(0.5) == Estimate{100, true});
  CHECK(all.max() == Estimate{120, true});
  CHECK(durationsOf({}, {7}).percentile(0) == Estimate{7, true});
}

TEST_CASE("a change is given only as far as lower bounds allow") {
  CHECK(changeText({10}, {50}) == "x5.0");
  CHECK(changeText({10}, {50, true}) == "≥ x5.0");
  CHECK(changeText({50, true}, {10}) == "≥ /5.0");
  CHECK(changeText({50}, {10, true}) == "?");
  CHECK(changeText({10, true}, {50, true}) == "?");
}

}  // namespace
}  // namespace gmpsim
