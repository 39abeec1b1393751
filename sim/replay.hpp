// Re-executes a recorded run and compares it with its trace, event by event. A real or explored run is driven
// by its tape; a simulated one follows from its scenario and seed.
#pragma once

#include <optional>
#include <string>

#include "core/trace/trace.hpp"

namespace gmpsim::sim {

// Where a replay ceases to be the recorded run.
struct Divergence {
  enum class Kind : std::uint8_t {
    OtherEvent,    // the runtime wrote `replayed` instead
    OtherName,     // the events agree, but `name` stands for another text
    RunOver,       // the trace goes on after the run's end
    NoSuchThread,  // the tape gives a turn to an M that has not been created
    TurnOver,      // the trace has more of a turn that the runtime has ended
  };

  Kind kind = Kind::OtherEvent;
  std::uint64_t place = 0;  // in the trace, from 0
  Event recorded{};         // what the trace has there, unless it is OtherName
  Event replayed{};
  NameId name = 0;
  // For each side's names. The replay's is set only with the first two kinds.
  TraceHeader recordedHeader;
  TraceHeader replayedHeader;
};

// `sink` gets the replay as far as it agrees with the trace; if that is all the way, the digests are the
// same. A partial trace is replayed as far as it goes. Memory does not grow with the trace's length. Throws
// Error if the trace cannot be read or has no scenario; `origin` names it.
std::optional<Divergence> replay(const TraceSource& source, const std::string& origin, TraceSink& sink);

}  // namespace gmpsim::sim
