#include "ui/model/track.hpp"

#include <algorithm>

namespace gmpsim::ui {
namespace {
Counter::Range widened(const Counter::Range& a, const Counter::Range& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}
}  // namespace

void Track::append(Time start, std::size_t event, Tone tone, std::uint32_t g) {
  if (size() != 0 && size() % kBlock == 0) sums_.push_back(timesBefore(start, size()));
  spans_.append({start, static_cast<std::int64_t>(event << 4 | static_cast<std::size_t>(tone)), g});
}

std::size_t Track::countUpTo(Time time, std::size_t atLeast) const {
  std::size_t low = atLeast;
  std::size_t reach = 1;
  for (; low + reach <= size() && startOf(low + reach - 1) <= time; reach *= 2) low += reach;
  return spans_.firstAbove(kStart, time, low, std::min(low + reach, size()));
}

std::size_t Track::countUpToEvent(std::size_t event) const {
  constexpr std::size_t kBeyondAll = UINT32_MAX;
  return spans_.firstAbove(kEventAndTone, static_cast<std::int64_t>(std::min(event, kBeyondAll) << 4 | 0xf),
                           0, size());
}

// From the nearer of the two sums round it.
ToneTimes Track::timesBefore(Time time, std::size_t count) const {
  if (count == 0) return {};
  const std::size_t last = count - 1;
  const std::size_t block = std::min((last + kBlock / 2) / kBlock, sums_.size());
  ToneTimes times = block == 0 ? ToneTimes{} : sums_[block - 1];
  const std::size_t known = block * kBlock;
  const Duration sign = known <= last ? 1 : -1;
  Time start = startOf(std::min(known, last));
  for (std::size_t i = std::min(known, last); i < std::max(known, last); ++i) {
    const Time end = startOf(i + 1);
    times[toneOf(i)] += sign * (end - start);
    start = end;
  }
  times[toneOf(last)] += time - startOf(last);
  return times;
}

ToneTimes Track::timesBetween(Time from, Time to) const {
  const ToneTimes before = timesBefore(from, countUpTo(from));
  ToneTimes times = timesBefore(to, countUpTo(to));
  for (std::size_t tone = 0; tone < kTones; ++tone) times[tone] -= before[tone];
  return times;
}

void Counter::append(Time time, std::int64_t value) {
  changes_.append({time, value});
  last_ = value;
  peak_ = std::max(peak_, value);
  std::size_t size = changes_.size();
  for (std::size_t level = 0; size % kFanOut == 0; ++level, size /= kFanOut) {
    Range range = entry(level, size - 1);
    for (std::size_t i = size - kFanOut; i < size; ++i) range = widened(range, entry(level, i));
    if (levels_.size() == level) levels_.emplace_back();
    levels_[level].push_back(range);
  }
}

Counter::Range Counter::entry(std::size_t level, std::size_t index) const {
  return level == 0 ? Range{valueOf(index), valueOf(index)} : levels_[level - 1][index];
}

std::size_t Counter::countUpTo(Time time) const { return changes_.firstAbove(0, time, 0, changes_.size()); }

std::int64_t Counter::at(Time time) const {
  const std::size_t count = countUpTo(time);
  return count == 0 ? 0 : valueOf(count - 1);
}

Counter::Range Counter::between(Time from, Time to) const {
  std::size_t first = countUpTo(from);
  std::size_t last = countUpTo(to);
  const std::int64_t initial = first == 0 ? 0 : valueOf(first - 1);
  Range range{initial, initial};
  for (std::size_t level = 0; first < last; ++level, first /= kFanOut, last /= kFanOut) {
    for (; first < last && first % kFanOut != 0; ++first) range = widened(range, entry(level, first));
    for (; first < last && last % kFanOut != 0; --last) range = widened(range, entry(level, last - 1));
  }
  return range;
}

}  // namespace gmpsim::ui
