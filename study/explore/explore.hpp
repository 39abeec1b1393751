// Searches a scenario's interleavings for one that breaks an invariant (docs/explore.md).
#pragma once

#include <optional>

#include "analysis/summary/summary.hpp"
#include "analysis/validate/rules.hpp"
#include "study/parallel.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::sim {

struct Search {
  // Over all shards. With 0: every schedule if `preemptions` is set, and otherwise a few seconds' worth.
  std::uint64_t runs = 0;
  // Set for the exhaustive search: every schedule with at most this many.
  std::optional<std::uint32_t> preemptions;
  Shard shard;
  std::int64_t threads = 1;
};

// A schedule that breaks an invariant, with as few switches as could be found.
struct Race {
  std::uint64_t switches = 0;
  Finding finding;
  Trace trace;  // it has a tape, and ends just after the finding
  std::vector<std::string> story;
};

struct Coverage {
  std::uint64_t schedules = 0;
  std::uint64_t choicePoints = 0;
  std::int64_t cutOff = 0;  // schedules that were too long to run to their end
  Tally<Outcome> outcomes;
  bool complete = false;  // the exhaustive search has run every schedule of its shard to its end
};

struct Exploration {
  Coverage coverage;  // up to the race, if there is one
  std::optional<Race> race;
};

// The scenario's seed also seeds the search, and the result does not depend on the number of threads.
Exploration explore(const Scenario& scenario, const Search& search, Progress* progress = nullptr);

}  // namespace gmpsim::sim
