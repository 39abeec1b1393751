// Which steps of a program an event can belong to. Positions go by this between two reports of a goroutine.
#pragma once

#include "core/trace/event.hpp"
#include "workload/scenario/program.hpp"

namespace gmpsim {

// Whether the step could have caused the event. It is true if the event tells nothing of the step.
bool mayCause(const Instruction& instruction, const Event& event);

// Whether a PdEvict, Pool or Mutex event is the ending of that step's block.
bool endsBlockOf(const Instruction& opener, const Event& event);

// Whether a goroutine gives up a mutex or a place in a pool.
bool letsGo(const Event& event);
// Whether it is what a thread does on behalf of a goroutine that has let go of something.
bool followsLettingGo(const Event& event, GId releaser);

// Whether it is the waiting goroutine that changes its pollDesc word, and not whoever wakes it.
bool isOwnChange(WordCause cause);

}  // namespace gmpsim
