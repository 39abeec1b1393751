// The word for an enumerator where it stands alone in a sentence or a table. In English it is the
// enumerator's name in traces and in JSON, so that a reader can search for it there. The exceptions are
// the names that the narration uses throughout: "local run queue", and Go's pdNil, pdWait and pdReady.
#pragma once

#include <string>

#include "analysis/explain/cause.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim {

std::string termFor(GStatus value);
std::string termFor(PStatus value);
std::string termFor(MStatus value);
std::string termFor(Queue value);
std::string termFor(MoveCause value);
std::string termFor(StealResult value);
std::string termFor(WaitReason value);
std::string termFor(Call value);
std::string termFor(IoError value);
std::string termFor(Direction value);
std::string termFor(Word value);
std::string termFor(WordCause value);
std::string termFor(TimerOp value);
std::string termFor(StwPhase value);
std::string termFor(GcPhase value);
std::string termFor(GcRole value);
std::string termFor(Outcome value);
std::string termFor(Cause value);

}  // namespace gmpsim
