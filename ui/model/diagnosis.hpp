// What takes a further pass over a run, and is therefore worked out by a job once something needs it.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "analysis/profile/flame_layout.hpp"
#include "analysis/profile/goroutine_groups.hpp"
#include "ui/model/run.hpp"

namespace gmpsim::ui {

// The verdict, and all that is needed to follow any one request.
struct Diagnosis {
  History history;
  Explanation explanation;
  // For each of the verdict's main culprits, the request of the tail that it delayed the most. For a
  // bottleneck it is a short stretch of the path that leads there.
  std::vector<Subject> examples;

  // The exact figures of that series; null for waits.
  [[nodiscard]] const Population* populationOf(const Series& series) const;
};

// Throws Error if it is cancelled.
Diagnosis diagnose(const Run& run, Progress& progress);

// Whether two culprits, of different sets of paths, are the same one.
bool sameCulprit(const Culprit& a, const Culprit& b);

struct FlameGraph {
  StackProfile profile;
  FlameLayout layout;
  std::vector<ProfilePlace> places;
};

struct Profiles {
  std::array<FlameGraph, enumeratorCount<ProfileKind>()> graphs;
  std::vector<GoroutineGroup> groups;

  [[nodiscard]] const FlameGraph& of(ProfileKind kind) const {
    return graphs[static_cast<std::size_t>(kind)];
  }
};

// Throws Error if it is cancelled.
Profiles profileRun(const Run& run, const Diagnosis& diagnosis, Progress& progress);

}  // namespace gmpsim::ui
