// Spreads independent runs over the cores of one machine, and over several machines.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "core/base/progress.hpp"

namespace gmpsim::study {

// One of `count` equal parts of a numbered list of runs. The parts are numbered from 1 to N, or from 0 to
// N - 1 as Kubernetes does: 0 and N are the same part.
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;

  // From "I/N". Throws Error.
  static Shard parse(std::string_view text);

  // How many of `total` runs are this shard's, and the number of its `nth`, counted from 0.
  [[nodiscard]] std::uint64_t share(std::uint64_t total) const {
    return (total + count - 1 - run(0)) / count;
  }
  [[nodiscard]] std::uint64_t run(std::uint64_t nth) const {
    return (index + count - 1) % count + nth * count;
  }
};

// Gives false to have no further job started. Its Progress is cancelled when the whole is.
using ParallelJob = std::function<bool(std::uint64_t index, Progress& progress)>;

// Calls `job` for each index below `count`, on `threads` threads. Jobs start in order, and unless cancelled
// all that have started run to their end, so the lowest index to give false does not depend on timing. If a
// job throws, the rest are cancelled and the exception is passed on.
void runInParallel(std::uint64_t count, std::int64_t threads, Progress* progress, const ParallelJob& job);

}  // namespace gmpsim::study
