#include "study/predict/headroom.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "study/derive/statistics.hpp"

namespace gmpsim::study {
namespace {

constexpr double kLeastLoad = 0.1, kMostLoad = 256;
// Clients that wait for their replies let nothing pile up. They get less than this share of the rate asked
// for.
constexpr double kSaturatedShare = 0.6;

// To two digits.
double roundLoad(double load) {
  double scale = 100;
  while (load * scale >= 100) scale /= 10;
  return std::round(load * scale) / scale;
}

std::vector<Forecast> atLoads(const Model& model, const Change& base, const std::vector<double>& loads,
                              Progress* progress) {
  // Enough requests for a p99, and few enough to be quick.
  constexpr std::size_t kArrivals = 30'000;
  std::vector<Change> changes(loads.size(), base);
  for (std::size_t i = 0; i < loads.size(); ++i) {
    changes[i].load = loads[i];
    changes[i].mostArrivals = kArrivals;
  }
  return forecast(model, changes, 1, progress);
}

}  // namespace

// A saturated service completes as many requests as it can, whatever the load. That rate is its headroom.
void findHeadroom(const Model& model, const Change& base, Progress* progress, Advices& advices) {
  const double offered = derive::shareOf(model.load.arrivals.size(), model.length) * kSecond;
  Forecast top = advices.base.predicted;
  double load = 1;
  const auto isFlat = [&] {
    return model.load.thinking.empty() ? top.saturates()
                                       : top.median.perSecond < kSaturatedShare * load * offered;
  };
  while (!isFlat() && load < kMostLoad) {
    const std::vector<Forecast> next = atLoads(model, base, {2 * load, 4 * load}, progress);
    load *= 2;
    top = next.front();
    if (isFlat()) break;
    load *= 2;
    top = next.back();
  }
  advices.headroomIsLeast = !isFlat();
  advices.headroom = advices.headroomIsLeast ? load : top.median.perSecond / offered;

  std::set<double> loads{1};
  for (const double share : {0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1.05})
    loads.insert(std::clamp(roundLoad(share * *advices.headroom), kLeastLoad, Change::kMostFactor));
  const std::vector<Forecast> forecasts = atLoads(model, base, {loads.begin(), loads.end()}, progress);
  for (const double each : loads)
    advices.curve.push_back({each, each == 1 ? advices.base.predicted : forecasts[advices.curve.size()]});
  // A service that is far past saturation may do less than one that is just there.
  for (const LoadPoint& point : advices.curve)
    advices.headroom = std::max(*advices.headroom, point.forecast.median.perSecond / offered);
}

}  // namespace gmpsim::study
