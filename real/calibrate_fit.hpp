// From what the cold was seen to add after several idle times, to the entries of the cost table.
//
// The simulator has one curve for all machines, and a machine may follow it only roughly. A host that lends
// an idle CPU to others leaves its caches alone for the first millisecond and empties them within ten. The
// figure for 1 ms is then a small difference of noisy times, which says little about longer sleeps.
#pragma once

#include <span>

#include "core/base/time.hpp"

namespace gmpsim::real {

// The CPU time that each took beyond what it takes on a warm CPU.
struct ColdSample {
  Duration idleFor;
  Duration sleep;     // blocking and resuming
  Duration exchange;  // a read and a write that follow
};

struct CoolingFit {
  Duration coolingTime;
  Duration sleep, exchange;  // what the cold adds after 1 ms
};

// The curve that lies nearest to the samples, by least squares. There must be a sample of at least 1 ms. The
// cooling time lies between 1 ms and the longest of them, as they say nothing of what comes later.
CoolingFit fitCooling(std::span<const ColdSample> samples);

}  // namespace gmpsim::real
