// The percentiles and counters of two runs, side by side.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/summary/summary.hpp"

namespace gmpsim {

struct FigurePair {
  std::string path;  // in the summary
  bool isDuration = false;
  std::optional<std::int64_t> a, b;  // none if that run has nothing at the path
  std::array<bool, 2> lowerBound{};  // of a, and of b
  // Of a count of the unfinished: how many began. A few are under way at the end of any run, by chance.
  std::int64_t whole = 0;

  // The difference as a share of the larger, or of `whole`, from 0 to 1.
  [[nodiscard]] double gap() const;
};

// Leaves out what is zero or absent in both.
std::vector<FigurePair> figuresOf(const Summary& a, const Summary& b);

}  // namespace gmpsim
