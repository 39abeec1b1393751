// The histogram against the exact figures of the same values.
#include "analysis/summary/histogram.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "core/base/random.hpp"

namespace gmpsim {

TEST_CASE("percentiles are within 1%, and the rest is exact, at any scale") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    std::vector<Duration> values(1 + random.below(3000));
    Histogram even, odd;
    __int128_t sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<Duration>(random.next() >> (1 + seed + random.below(63 - seed)));
      sum += values[i];
      (i % 2 == 0 ? even : odd).add(values[i]);
    }
    even.merge(odd);
    std::sort(values.begin(), values.end());
    CHECK(even.count() == std::ssize(values));
    CHECK(even.min() == values.front());
    CHECK(even.max() == values.back());
    CHECK(std::abs(even.mean() - static_cast<Duration>(sum / even.count())) <= 1);
    for (const std::size_t permille : {500, 900, 990, 999}) {
      const Duration exact = values[(permille * values.size() + 999) / 1000 - 1];
      CHECK(std::abs(even.percentile(static_cast<double>(permille) / 1000) - exact) <= exact / 100);
    }
  }
}

TEST_CASE("a percentile is the value of its nearest rank") {
  Histogram values;
  CHECK(values.percentile(0.5) == 0);
  CHECK(values.min() == 0);
  for (Duration value = 1; value <= 10; ++value) values.add(value);
  CHECK(values.percentile(0.5) == 5);
  CHECK(values.percentile(0.9) == 9);
  CHECK(values.percentile(0.99) == 10);
  CHECK(values.countBelow(4) == 3);
}

}  // namespace gmpsim
