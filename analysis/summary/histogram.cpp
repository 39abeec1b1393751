#include "analysis/summary/histogram.hpp"

#include <cmath>

namespace gmpsim {

void Histogram::makeRoomFor(std::size_t bucket) {
  // A power of two at a time, so that growing is rare.
  const std::size_t start = bucket >> kPrecisionBits << kPrecisionBits;
  if (counts_.empty()) first_ = start;
  if (start < first_) {
    counts_.insert(counts_.begin(), first_ - start, 0);
    first_ = start;
  }
  counts_.resize(std::max(counts_.size(), start + (1U << kPrecisionBits) - first_));
}

void Histogram::merge(const Histogram& other) {
  if (other.count_ == 0) return;
  makeRoomFor(other.first_);
  makeRoomFor(other.first_ + other.counts_.size() - 1);
  for (std::size_t i = 0; i < other.counts_.size(); ++i)
    counts_[other.first_ + i - first_] += other.counts_[i];
  count_ += other.count_;
  sum_ += other.sum_;
  min_ = std::min(min_, other.min_);
  max_ = std::max(max_, other.max_);
}

Duration Histogram::mean() const {
  return count_ == 0 ? 0 : static_cast<Duration>((sum_ + count_ / 2) / count_);
}

Duration Histogram::middleOf(std::size_t bucket) const {
  const std::size_t shift = std::max<std::size_t>(bucket >> kPrecisionBits, 1) - 1;
  const std::uint64_t low = std::uint64_t{bucket - (shift << kPrecisionBits)} << shift;
  return std::clamp(static_cast<Duration>(low + (std::uint64_t{1} << shift) / 2), min_, max_);
}

Duration Histogram::percentile(double share) const {
  // In millionths, because 0.9 * 10 must give the ninth value and not, by rounding, the tenth.
  constexpr std::int64_t kScale = 1'000'000;
  const __int128_t millionths = std::llround(share * kScale);
  auto rank = static_cast<std::int64_t>((millionths * count_ + kScale - 1) / kScale);
  if (rank <= 1) return min();
  if (rank >= count_) return max_;
  std::size_t i = 0;
  while (rank > counts_[i]) rank -= counts_[i++];
  return middleOf(first_ + i);
}

std::int64_t Histogram::countBelow(Duration limit) const {
  std::int64_t below = 0;
  for (std::size_t i = 0; i < counts_.size() && middleOf(first_ + i) < limit; ++i) below += counts_[i];
  return below;
}

}  // namespace gmpsim
