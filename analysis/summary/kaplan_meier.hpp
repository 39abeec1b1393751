// Percentiles of durations of which some are not over yet.
//
// Leaving out what is still waiting would drop exactly the slowest cases, so that a server which hangs would
// look fast. Kaplan and Meier's estimate counts each as lasting at least as long as it has: it hands its
// weight on, in equal parts, to all that lasted longer. One that is older than everything that finished has
// nobody to learn from, so it keeps its weight at its age, and a figure that falls there is a lower bound.
#pragma once

#include <cstddef>
#include <vector>

#include "core/base/time.hpp"

namespace gmpsim {

struct Estimate {
  Duration value = 0;
  bool lowerBound = false;

  bool operator==(const Estimate&) const = default;
};

class KaplanMeier {
 public:
  struct Observation {
    Duration value = 0;
    double count = 1;
    bool unfinished = false;
  };

  KaplanMeier() = default;
  // Shortest first, with the unfinished before the finished of the same value.
  explicit KaplanMeier(std::vector<Observation> sorted);

  [[nodiscard]] bool empty() const { return observations_.empty(); }
  // The rest need an observation. A share is from 0 to 1.
  // The index of the shortest that at least `share` of the whole does not exceed.
  [[nodiscard]] std::size_t placeOf(double share) const;
  // Which of that observation's `count` it is, from 0.
  [[nodiscard]] std::size_t placeWithin(double share) const;
  [[nodiscard]] Estimate percentile(double share) const;
  [[nodiscard]] Estimate mean() const;
  // False for one that has handed its weight on.
  [[nodiscard]] bool keepsWeight(std::size_t index) const { return weightOf(index) > 0; }

 private:
  [[nodiscard]] double weightAt(double share) const;
  [[nodiscard]] double weightOf(std::size_t index) const {
    return weightUpTo_[index] - (index == 0 ? 0 : weightUpTo_[index - 1]);
  }

  std::vector<Observation> observations_;
  std::vector<double> weightUpTo_;
};

}  // namespace gmpsim
