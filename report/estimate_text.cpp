#include "report/estimate_text.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"

namespace gmpsim {

std::string formatEstimate(Estimate estimate) {
  return (estimate.lowerBound ? "≥ " : "") + formatDuration(estimate.value);
}

std::string durationCell(Duration time) { return time == 0 ? "-" : formatDuration(time); }

std::string lowerBoundLegend() {
  return say(
      "legend.lower_bound",
      "≥ marks a figure that is only known from below, because it falls among those still unfinished.");
}

std::string formatShortfall(std::int64_t failed, std::int64_t unfinished) {
  std::vector<std::string> items;
  if (failed > 0) items.push_back(say("count.failed", "{} failed", formatCount(failed)));
  if (unfinished > 0) items.push_back(say("count.unfinished", "{} unfinished", formatCount(unfinished)));
  return listText(items);
}

std::string changeText(Estimate from, Estimate to) {
  if (from.value == to.value || from.value <= 0 || to.value <= 0) return "";
  // The larger being larger still only widens the change. The smaller being larger could reverse it.
  const bool rises = to.value > from.value;
  if ((rises ? from : to).lowerBound) return "?";
  const char* atLeast = (rises ? to : from).lowerBound ? "≥ " : "";
  const double ratio = static_cast<double>(to.value) / static_cast<double>(from.value);
  // A small change is a percentage, unless that would round to 0. A large one is a factor.
  constexpr double kLeastChange = 0.005, kLeastFactor = 2, kLeastWholeFactor = 10;
  if (std::abs(ratio - 1) < kLeastChange) return "";
  if (ratio > 1 / kLeastFactor && ratio < kLeastFactor)
    return fmt::format("{}{:+.0f}%", atLeast, (ratio - 1) * 100);
  const double factor = std::max(ratio, 1 / ratio);
  return fmt::format("{}{}{:.{}f}", atLeast, ratio > 1 ? 'x' : '/', factor,
                     factor < kLeastWholeFactor ? 1 : 0);
}

}  // namespace gmpsim
