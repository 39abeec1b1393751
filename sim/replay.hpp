// Re-executes a recorded run and compares it with its trace, event by event. A real or explored run is driven
// by its tape; a simulated one follows from its scenario and seed.
#pragma once

#include <optional>
#include <string>

#include "analysis/open.hpp"

namespace gmpsim::sim {

// Where a replay ceases to be the recorded run.
struct Parting {
  std::uint64_t event = 0;  // its place in the trace, from 0
  std::string recorded;     // in words: what the trace has there
  std::string replayed;     // and what the runtime did
};

// `sink` gets the replay as far as it agrees with the trace; if that is all the way, the digests are the
// same. A partial trace is replayed as far as it goes. Memory does not grow with the trace's length. Throws
// Error if the trace cannot be read or has no scenario; `origin` names it.
std::optional<Parting> replay(const TraceSource& source, const std::string& origin, TraceSink& sink);

}  // namespace gmpsim::sim
