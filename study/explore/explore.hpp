// Searches a scenario's interleavings for one that breaks an invariant (docs/explore.md).
//
// The problem. A lost wake-up needs a thread to stand still between two adjacent operations while another
// does several things. The timed simulator never makes it do so, and a real machine does once in millions of
// runs.
//
// The protocol. The unchanged runtime runs in a world that asks a Strategy who goes next at every operation
// on shared memory, and the validator checks each run. A schedule is the list of places where a run departs
// from the usual order. Most races need only one or two such switches, so there are two searches: random
// priorities with a few drops (PCT), and every schedule up to a bound on preemptions (as in CHESS). A failing
// schedule is shrunk to the switches that it needs, and run once more with a tape, so that it can be
// replayed.
//
// The search is cut into numbered parts, whose results are joined in that order. So the race that is found
// depends on the seed, and not on the number of threads or on which of them is first.
#pragma once

#include <optional>

#include "analysis/summary/summary.hpp"
#include "analysis/validate/finding.hpp"
#include "study/parallel.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::study {

struct Search {
  // Over all shards. With 0: every schedule if `preemptions` is set, and otherwise a few seconds' worth.
  std::uint64_t runs = 0;
  // Set for the exhaustive search: every schedule with at most this many.
  std::optional<std::uint32_t> preemptions;
  Shard shard;
  std::int64_t threads = 1;
};

// One line of the story of a race: an event, or a thread that is held up just before that event.
struct StoryLine {
  std::size_t event = 0;  // its index in the race's trace
  MId heldUp = kNoM;
};

// A schedule that breaks an invariant, with as few switches as could be found.
struct Race {
  std::uint64_t switches = 0;
  Finding finding;
  Trace trace;  // it has a tape, and ends just after the finding
  std::vector<StoryLine> story;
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

}  // namespace gmpsim::study
