// Runs a scenario over a grid of settings and several seeds.
//
// The problem. One run of each setting cannot tell the effect of the setting from the luck of the seed, and a
// large grid takes more cores than one machine has.
//
// The protocol. Every cell of the grid is run with the same seeds, and so sees the same arrivals; a figure is
// then the median over the seeds, with their range. Runs are numbered, and each depends on its number alone.
// So any thread or machine may make any of them, and shards merge into the very result that one process would
// give. A fingerprint of all the cells' scenarios keeps the shards of different sweeps apart. Every cell is
// loaded before the first is run, so that a mistake in the last does not cost the whole sweep.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/progress.hpp"
#include "core/trace/vocabulary.hpp"
#include "study/parallel.hpp"

namespace gmpsim::study {

inline constexpr std::uint64_t kMostSweepRuns = 100'000;

struct SweepAxis {
  std::string path;
  std::vector<std::string> values;  // as they were written

  // From "PATH=A,B,C". A comma inside brackets, braces or quotes does not separate. Throws Error.
  static SweepAxis parse(std::string_view text);
  bool operator==(const SweepAxis&) const = default;
};

// What shards must agree on to be parts of one sweep.
struct SweepGrid {
  std::uint64_t fingerprint = 0;  // of the scenarios of all cells
  std::vector<SweepAxis> axes;
  std::uint64_t seeds = 1;
  // Paths of the summary: the first `asked`, and then the failures and the unfinished of each client group
  // and span whose times are among those.
  std::vector<std::string> metrics;
  std::size_t asked = 0;

  // Cells are numbered with the last axis changing fastest, and runs with the seed changing faster still.
  // Throws Error past kMostSweepRuns.
  [[nodiscard]] std::uint64_t runs() const;
  [[nodiscard]] std::uint64_t cells() const { return runs() / seeds; }
  // The cell's value on each axis.
  [[nodiscard]] std::vector<std::string> settings(std::uint64_t cell) const;
  bool operator==(const SweepGrid&) const = default;
};

struct SweepValue {
  double number = 0;
  bool lowerBound = false;

  bool operator==(const SweepValue&) const = default;
};

struct SweepRun {
  std::uint64_t seed = 0;
  std::optional<Outcome> outcome;  // none if the run passed a limit, which `message` then names

  std::string message;
  std::string digest;
  std::vector<std::optional<SweepValue>> values;  // by metric; none for the percentile of nothing

  bool operator==(const SweepRun&) const = default;
};

// Of one metric over the seeds of a cell.
struct SeedRange {
  double median = 0, min = 0, max = 0;
  bool lowerBound = false;  // the median is only known from below
};

struct Sweep {
  SweepGrid grid;
  std::map<std::uint64_t, SweepRun> runs;  // by number; a shard has only its own

  [[nodiscard]] std::vector<const SweepRun*> runsOf(std::uint64_t cell) const;
  [[nodiscard]] std::optional<SeedRange> range(std::uint64_t cell, std::size_t metric) const;
  // The metrics for people: those asked for, and the others unless they are 0 in every run.
  [[nodiscard]] std::vector<std::size_t> shownMetrics() const;
  [[nodiscard]] bool hasLowerBounds() const;
};

struct SweepRequest {
  std::string scenario;  // the text
  std::string origin;
  std::vector<std::string> overrides;  // for every cell
  std::vector<SweepAxis> axes;
  std::uint64_t seeds = 1;           // from the scenario's own upwards
  std::vector<std::string> metrics;  // if empty, they are chosen to suit the scenario
  Shard shard;
  std::int64_t threads = 1;
  std::vector<std::string> outputs;  // files to be written, which no cell may have as its cost file
  std::function<void(const std::vector<std::string>&)> warn;  // if set, is given each cell's warnings
};

// Checks every cell's scenario before it runs any. Runs that a cancellation cuts short are left out.
Sweep runSweep(const SweepRequest& request, Progress* progress = nullptr);

}  // namespace gmpsim::study
