// What the validator and the scenario's own expectations say of a run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/model/run.hpp"
#include "ui/model/wording.hpp"

namespace gmpsim::ui {

struct Remark {
  bool good = true;
  Wording text;
  std::optional<std::size_t> event;
  std::vector<std::size_t> story;  // the events that led to it
};

struct Review {
  std::vector<Remark> invariants;
  std::vector<Remark> comparison;  // with the simulated run, for a real one
  std::vector<Remark> expectations;
  // Whether a real run showed what its scenario is about. Timing decides that, so a miss is no problem.
  std::vector<Remark> purpose;
  // Why the comparison has no result: too few steps could be compared. Timing decides that as well.
  std::vector<Remark> inconclusive;

  [[nodiscard]] std::size_t problems() const;
  [[nodiscard]] std::size_t misses() const;
  // The first event that breaks an invariant.
  [[nodiscard]] std::optional<std::size_t> firstFault() const;
};

// `simulated` may be null.
Review reviewRun(const Run& run, const Run* simulated, Progress& progress);

}  // namespace gmpsim::ui
