#include "analysis/summary/kaplan_meier.hpp"

#include <algorithm>
#include <cmath>

namespace gmpsim {

KaplanMeier::KaplanMeier(std::vector<Observation> sorted) : observations_(std::move(sorted)) {
  double left = 0;
  std::size_t finishedEnd = 0;
  for (std::size_t i = 0; i < observations_.size(); ++i) {
    left += observations_[i].count;
    if (!observations_[i].unfinished) finishedEnd = i + 1;
  }
  double each = 1;  // the weight of one of those that are left
  double sum = 0;
  weightUpTo_.reserve(observations_.size());
  for (std::size_t i = 0; i < observations_.size(); ++i) {
    const Observation& observed = observations_[i];
    if (observed.unfinished && i < finishedEnd) {
      each *= left / (left - observed.count);
    } else {
      sum += each * observed.count;
    }
    left -= observed.count;
    weightUpTo_.push_back(sum);
  }
}

double KaplanMeier::weightAt(double share) const {
  // 0.9 * 10 must give the ninth value and not, by rounding, the tenth.
  constexpr double kRounding = 1e-12;
  return weightUpTo_.back() * std::max(share - kRounding, kRounding);
}

std::size_t KaplanMeier::placeWithin(double share) const {
  const std::size_t index = placeOf(share);
  const double each = weightOf(index) / observations_[index].count;
  const double before = weightUpTo_[index] - weightOf(index);
  return static_cast<std::size_t>(std::max(std::ceil((weightAt(share) - before) / each), 1.0)) - 1;
}

std::size_t KaplanMeier::placeOf(double share) const {
  const double wanted = weightAt(share);
  return static_cast<std::size_t>(std::lower_bound(weightUpTo_.begin(), weightUpTo_.end(), wanted) -
                                  weightUpTo_.begin());
}

Estimate KaplanMeier::percentile(double share) const {
  const Observation& observed = observations_[placeOf(share)];
  return {observed.value, observed.unfinished};
}

Estimate KaplanMeier::mean() const {
  double sum = 0;
  for (std::size_t i = 0; i < observations_.size(); ++i)
    sum += weightOf(i) * static_cast<double>(observations_[i].value);
  return {std::llround(sum / weightUpTo_.back()), observations_.back().unfinished};
}

}  // namespace gmpsim
