// The distribution of any number of durations in a fixed amount of memory.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/base/time.hpp"

namespace gmpsim {

// Count, minimum, maximum and mean are exact. Each power of two is split into 128 buckets, so a percentile
// is within 0.4%.
class Histogram {
 public:
  // A negative value counts as 0.
  void add(Duration value) {
    value = std::max<Duration>(value, 0);
    const std::size_t bucket = bucketOf(value);
    if (bucket - first_ >= counts_.size()) makeRoomFor(bucket);
    ++counts_[bucket - first_];
    ++count_;
    sum_ += value;
    min_ = std::min(min_, value);
    max_ = std::max(max_, value);
  }
  void merge(const Histogram& other);

  // All are 0 while it is empty.
  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] Duration min() const { return count_ == 0 ? 0 : min_; }
  [[nodiscard]] Duration max() const { return max_; }
  // Rounded to the nearest nanosecond.
  [[nodiscard]] Duration mean() const;
  // The smallest value that at least `share` (0 to 1) of all values do not exceed.
  [[nodiscard]] Duration percentile(double share) const;
  // How many values are below `limit`, to the same accuracy.
  [[nodiscard]] std::int64_t countBelow(Duration limit) const;
  // Calls `visit(value, count)` in ascending order. The smallest and the largest come apart, and exact.
  template <class Visit>
  void forEachBucket(const Visit& visit) const {
    if (count_ > 0) visit(min_, 1);
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      const int apart = int{first_ + i == bucketOf(min_)} + int{count_ > 1 && first_ + i == bucketOf(max_)};
      if (counts_[i] > apart) visit(middleOf(first_ + i), counts_[i] - apart);
    }
    if (count_ > 1) visit(max_, 1);
  }

 private:
  static constexpr int kPrecisionBits = 7;

  static std::size_t bucketOf(Duration value) {
    const auto bits = static_cast<std::uint64_t>(value);
    const int shift = 63 - kPrecisionBits - std::countl_zero(bits | 1U << kPrecisionBits);
    return (static_cast<std::size_t>(shift) << kPrecisionBits) + static_cast<std::size_t>(bits >> shift);
  }
  [[nodiscard]] Duration middleOf(std::size_t bucket) const;
  void makeRoomFor(std::size_t bucket);

  std::vector<std::int64_t> counts_;  // of the buckets from first_ on
  std::size_t first_ = 0;
  std::int64_t count_ = 0;
  __int128_t sum_ = 0;
  Duration min_ = INT64_MAX;
  Duration max_ = 0;
};

}  // namespace gmpsim
