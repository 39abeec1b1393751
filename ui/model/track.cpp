#include "ui/model/track.hpp"

#include <algorithm>

namespace gmpsim::ui {
namespace {
Counter::Range widened(const Counter::Range& a, const Counter::Range& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}
}  // namespace

void Track::append(Time start, std::size_t event, Tone tone, std::uint32_t g) {
  if (!spans_.empty() && spans_.size() % kBlock == 0) sums_.push_back(timesBefore(start, spans_.size()));
  spans_.push_back({start, g, static_cast<std::uint32_t>(event), static_cast<std::uint32_t>(tone)});
}

std::size_t Track::countUpTo(Time time, std::size_t atLeast) const {
  std::size_t low = atLeast;
  std::size_t reach = 1;
  for (; low + reach <= spans_.size() && spans_[low + reach - 1].start <= time; reach *= 2) low += reach;
  const Span* first = spans_.data();
  const Span* found = std::partition_point(first + low, first + std::min(low + reach, spans_.size()),
                                           [time](const Span& span) { return span.start <= time; });
  return static_cast<std::size_t>(found - first);
}

std::size_t Track::countUpToEvent(std::size_t event) const {
  const auto found = std::partition_point(spans_.begin(), spans_.end(),
                                          [event](const Span& span) { return span.event <= event; });
  return static_cast<std::size_t>(found - spans_.begin());
}

ToneTimes Track::timesBefore(Time time, std::size_t count) const {
  if (count == 0) return {};
  const std::size_t last = count - 1;
  const std::size_t block = last / kBlock;
  ToneTimes times = block == 0 ? ToneTimes{} : sums_[block - 1];
  for (std::size_t i = block * kBlock; i < last; ++i) {
    times[spans_[i].toneBits] += spans_[i + 1].start - spans_[i].start;
  }
  times[spans_[last].toneBits] += time - spans_[last].start;
  return times;
}

ToneTimes Track::timesBetween(Time from, Time to) const {
  const ToneTimes before = timesBefore(from, countUpTo(from));
  ToneTimes times = timesBefore(to, countUpTo(to));
  for (std::size_t tone = 0; tone < kTones; ++tone) times[tone] -= before[tone];
  return times;
}

void Counter::append(Time time, std::int64_t value) {
  times_.push_back(time);
  values_.push_back(value);
  last_ = value;
  peak_ = std::max(peak_, value);
  std::size_t size = values_.size();
  for (std::size_t level = 0; size % kFanOut == 0; ++level, size /= kFanOut) {
    Range range = entry(level, size - 1);
    for (std::size_t i = size - kFanOut; i < size; ++i) range = widened(range, entry(level, i));
    if (levels_.size() == level) levels_.emplace_back();
    levels_[level].push_back(range);
  }
}

Counter::Range Counter::entry(std::size_t level, std::size_t index) const {
  return level == 0 ? Range{values_[index], values_[index]} : levels_[level - 1][index];
}

std::size_t Counter::countUpTo(Time time) const {
  return static_cast<std::size_t>(std::upper_bound(times_.begin(), times_.end(), time) - times_.begin());
}

std::int64_t Counter::at(Time time) const {
  const std::size_t count = countUpTo(time);
  return count == 0 ? 0 : values_[count - 1];
}

Counter::Range Counter::between(Time from, Time to) const {
  std::size_t first = countUpTo(from);
  std::size_t last = countUpTo(to);
  const std::int64_t initial = first == 0 ? 0 : values_[first - 1];
  Range range{initial, initial};
  for (std::size_t level = 0; first < last; ++level, first /= kFanOut, last /= kFanOut) {
    while (first < last && first % kFanOut != 0) range = widened(range, entry(level, first++));
    while (first < last && last % kFanOut != 0) range = widened(range, entry(level, --last));
  }
  return range;
}

}  // namespace gmpsim::ui
