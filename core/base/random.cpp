#include "core/base/random.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace gmpsim {

double portableLog(double x) {
  // Split x into 2^exponent * m with m in [sqrt(1/2), sqrt(2)); then log m = 2 atanh((m - 1) / (m + 1)).
  const auto bits = std::bit_cast<std::int64_t>(x);
  const std::int64_t exponent = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto m = std::bit_cast<double>(bits - exponent * (std::int64_t{1} << 52));
  const double s = (m - 1) / (m + 1);
  const double s2 = s * s;
  const double s4 = s2 * s2;
  const double series = (1 + s2 * (1.0 / 3)) + s4 * ((1.0 / 5 + s2 * (1.0 / 7)) +
                                                     s4 * ((1.0 / 9 + s2 * (1.0 / 11)) + s4 * (1.0 / 13)));
  return 2 * s * series + static_cast<double>(exponent) * std::numbers::ln2;
}

double portableExp(double x) {
  const double bounded = std::clamp(x, -700.0, 700.0);
  const double exponent = std::floor(bounded / std::numbers::ln2 + 0.5);
  const double rest = bounded - exponent * std::numbers::ln2;
  double sum = 1;
  for (int term = 12; term > 0; --term) sum = 1 + sum * rest / term;
  return std::ldexp(sum, static_cast<int>(exponent));
}

double Random::exponential() { return -portableLog(unit()); }

double Random::normal() {
  for (;;) {  // Marsaglia's polar method
    const double u = 2 * unit() - 1;
    const double v = 2 * unit() - 1;
    const double radius = u * u + v * v;
    if (radius < 1 && radius > 0) return u * std::sqrt(-2 * portableLog(radius) / radius);
  }
}

}  // namespace gmpsim
