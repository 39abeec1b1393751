#include "workload/scenario/distribution.hpp"

#include <algorithm>

#include "core/base/size.hpp"
#include "core/base/time.hpp"

namespace gmpsim {

bool Distribution::isAlwaysZero() const {
  return first == 0 && second == 0 &&
         std::all_of(samples.begin(), samples.end(), [](std::int64_t sample) { return sample == 0; });
}

std::int64_t Distribution::drawVarying(Random& random) const {
  constexpr double kNormalP99 = 2.3263478740408408;
  const auto rounded = [](double value) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative
    return value >= static_cast<double>(kForever) ? kForever : static_cast<std::int64_t>(value + 0.5);
  };
  const auto scale = static_cast<double>(first);
  switch (shape) {
    case Shape::Exponential:
      return rounded(scale * random.exponential());
    case Shape::Uniform:
      return first + static_cast<std::int64_t>(random.below(static_cast<std::uint64_t>(second - first) + 1));
    case Shape::Lognormal:
      return rounded(scale * portableExp(portableLog(static_cast<double>(second) / scale) / kNormalP99 *
                                         random.normal()));
    case Shape::Samples:
    case Shape::Column:
      return samples[toSize(random.below(samples.size()))];
    case Shape::Fixed:
      break;
  }
  return first;
}

}  // namespace gmpsim
