#include "real/calibrate_fit.hpp"

#include <algorithm>
#include <cmath>

#include "core/config/cooling.hpp"

namespace gmpsim::real {
namespace {

struct Curve {
  double height;  // at 1 ms
  double error;   // the sum of the squared distances
};

Curve nearestCurve(std::span<const ColdSample> samples, Duration ColdSample::*part, Duration coolingTime) {
  double coldnessSquares = 0;
  double products = 0;
  double squares = 0;
  for (const ColdSample& sample : samples) {
    const double coldness = coldnessAfter(sample.idleFor, coolingTime);
    const auto added = static_cast<double>(sample.*part);
    coldnessSquares += coldness * coldness;
    products += coldness * added;
    squares += added * added;
  }
  const double height = std::max(products / coldnessSquares, 0.0);
  return {height, squares - height * products};
}

}  // namespace

CoolingFit fitCooling(std::span<const ColdSample> samples) {
  constexpr Duration kStep = 100 * kMicrosecond;
  Duration longest = kMillisecond;
  for (const ColdSample& sample : samples) longest = std::max(longest, sample.idleFor);
  CoolingFit best{};
  double leastError = INFINITY;
  // Downwards, so that samples which show no cold at all leave the longest time.
  for (Duration time = longest; time >= kMillisecond; time -= kStep) {
    const Curve sleep = nearestCurve(samples, &ColdSample::sleep, time);
    const Curve exchange = nearestCurve(samples, &ColdSample::exchange, time);
    if (sleep.error + exchange.error >= leastError) continue;
    leastError = sleep.error + exchange.error;
    best = {time, std::llround(sleep.height), std::llround(exchange.height)};
  }
  return best;
}

}  // namespace gmpsim::real
