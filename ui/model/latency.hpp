// The latency plots, reduced to what a panel can show.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/cause.hpp"
#include "ui/model/run.hpp"

namespace gmpsim::ui {

inline constexpr std::array<std::pair<const char*, double>, 4> kPercentiles{
    {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"max", 1}}};

// Latency runs up a logarithmic axis that the histogram and the scatter share, as do both runs.
struct LatencyPlot {
  static constexpr std::size_t kColumns = 120, kRows = 60, kRowsInBin = 2, kBins = kRows / kRowsInBin;

  struct Cell {
    std::uint32_t count = 0;
    std::uint32_t slowest = 0;                 // an index into the samples
    Duration longest = 0;                      // that one's latency
    std::uint32_t failed = 0, unfinished = 0;  // of `count`
  };
  struct Layer {
    std::vector<Cell> cells;  // a row at a time, from the fastest; empty if there is no such run
    std::array<Cell, kBins> bins{};
    std::size_t total = 0;
  };

  Duration low = 1, high = 10;
  Period period{0, 1};
  Layer current, previous;
  std::array<std::optional<std::size_t>, kPercentiles.size()>
      percentileSamples;  // the samples nearest to them

  // From 0 to 1.
  [[nodiscard]] double heightOf(Duration latency) const;
};

const Series* counterpartOf(const Series& series, const RunFigures* other);
LatencyPlot plotLatency(const RunFigures& figures, std::size_t series, const RunFigures* previous);
// Of that one of kPercentiles, as people read it.
std::string percentileName(std::size_t index);
// `share` is from 0 to 1.
std::string percentileText(const Series& series, double share);

Tone toneOf(Cause cause);
std::string meaningOf(Cause cause);

}  // namespace gmpsim::ui
