// The two kinds of data on the timeline, indexed so that a frame's cost follows its pixels and not the
// length of the trace.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/packed_rows.hpp"
#include "core/base/time.hpp"
#include "ui/model/palette.hpp"

namespace gmpsim::ui {

using ToneTimes = std::array<Duration, kTones>;

// A row of states. Each span lasts until the next begins, and the last one for ever.
class Track {
 public:
  struct Span {
    Time start = 0;
    std::uint32_t g = 0;      // the goroutine that the label names, if any
    std::uint32_t event = 0;  // that began it
    Tone tone = Tone::None;
  };

  // Starts never fall.
  void append(Time start, std::size_t event, Tone tone, std::uint32_t g);

  [[nodiscard]] std::size_t size() const { return spans_.size(); }
  [[nodiscard]] Span operator[](std::size_t index) const {
    return spanOf({startOf(index), spans_.at(index, kEventAndTone), spans_.at(index, kG)});
  }
  [[nodiscard]] Span last() const { return size() == 0 ? Span{} : spanOf(spans_.last()); }
  [[nodiscard]] Time endOf(std::size_t index) const {
    return index + 1 < spans_.size() ? startOf(index + 1) : kForever;
  }
  // How many spans begin at or before `time`. It is known that `atLeast` do, and the search costs the
  // logarithm of the distance from there.
  [[nodiscard]] std::size_t countUpTo(Time time, std::size_t atLeast = 0) const;
  // How many spans were begun by events up to and including that one.
  [[nodiscard]] std::size_t countUpToEvent(std::size_t event) const;
  // The time spent in each tone before `time`, given countUpTo(time).
  [[nodiscard]] ToneTimes timesBefore(Time time, std::size_t count) const;
  [[nodiscard]] ToneTimes timesBetween(Time from, Time to) const;

 private:
  static constexpr std::size_t kBlock = 128;
  static_assert(kTones <= 16);

  enum Column : std::uint8_t { kStart, kEventAndTone, kG };

  [[nodiscard]] Time startOf(std::size_t index) const { return spans_.at(index, kStart); }
  [[nodiscard]] std::size_t toneOf(std::size_t index) const { return spans_.at(index, kEventAndTone) & 0xf; }
  static Span spanOf(const PackedRows<3>::Row& row) {
    return {row[kStart], static_cast<std::uint32_t>(row[kG]),
            static_cast<std::uint32_t>(row[kEventAndTone] >> 4), static_cast<Tone>(row[kEventAndTone] & 0xf)};
  }

  PackedRows<3> spans_;
  std::vector<ToneTimes> sums_;  // sums_[i] covers the spans before (i + 1) * kBlock
};

// A number that changes over time.
class Counter {
 public:
  struct Range {
    std::int64_t low = 0, high = 0;
    bool operator==(const Range&) const = default;
  };

  // Times never fall. The value is 0 until it is first set.
  void set(Time time, std::int64_t value) {
    if (value != last_) append(time, value);
  }

  [[nodiscard]] std::int64_t peak() const { return peak_; }
  [[nodiscard]] std::int64_t at(Time time) const;
  // The least and the greatest value in force from `from` to `to`, both included.
  [[nodiscard]] Range between(Time from, Time to) const;

 private:
  static constexpr std::size_t kFanOut = 32;

  void append(Time time, std::int64_t value);
  [[nodiscard]] std::size_t countUpTo(Time time) const;
  [[nodiscard]] Range entry(std::size_t level, std::size_t index) const;

  [[nodiscard]] std::int64_t valueOf(std::size_t index) const { return changes_.at(index, 1); }

  PackedRows<2> changes_;                   // time and value
  std::vector<std::vector<Range>> levels_;  // each entry covers kFanOut of the level below
  std::int64_t last_ = 0;
  std::int64_t peak_ = 0;
};

}  // namespace gmpsim::ui
