#include "analysis/explain/cause.hpp"

#include <algorithm>
#include <numeric>

namespace gmpsim {

Duration Parts::total() const { return std::accumulate(byCause.begin(), byCause.end(), Duration{0}); }

Cause Parts::largest() const {
  return static_cast<Cause>(std::max_element(byCause.begin(), byCause.end()) - byCause.begin());
}

std::vector<std::pair<Cause, Duration>> Parts::ranked() const {
  std::vector<std::pair<Cause, Duration>> result;
  for (std::size_t i = 0; i < kCauses; ++i) {
    if (byCause[i] != 0) result.emplace_back(static_cast<Cause>(i), byCause[i]);
  }
  std::stable_sort(result.begin(), result.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  return result;
}

}  // namespace gmpsim
