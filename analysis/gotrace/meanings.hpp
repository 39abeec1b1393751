// What the texts of Go's runtime mean in gmpsim's vocabulary: its reasons, its labels, and the names of the
// functions with which a goroutine begins, waits and calls the kernel. Servers and pools are no business of
// the importer; analysis/stacks knows them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "analysis/gotrace/generation.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim::gotrace {

// What the innermost frames of a stack give away.
struct StackFacts {
  Call call = Call::Unknown;  // known for sockets only, since the model has no files
  WaitReason wait = WaitReason::Unknown;
  ReadyCause wake = ReadyCause::Unknown;  // of a network wait that this stack ends
  GcTrigger trigger = GcTrigger::Unknown;
};

StackFacts readFacts(const Generation& generation, std::span<const Frame> frames);

WaitReason blockReasonOf(std::string_view reason);
// Go's reason, made more exact by the stack where the two agree.
WaitReason refineReason(WaitReason reason, WaitReason byStack);
StwReason stwReasonOf(std::string_view kind);
std::optional<GcRole> workerRoleOf(std::string_view label);

// The function that names a goroutine with this stack: the outermost that is not a wrapper.
struct OwnFunction {
  std::string_view name;  // empty if the stack does not show it
  // It was preempted just above a wrapper. Go follows frame pointers, and so leaves out the caller of a small
  // function that has no frame: the wrapper may have called another.
  bool doubtful = false;
};
OwnFunction ownFunctionIn(const Generation& generation, std::span<const Frame> frames);
// Whether a CPU sample's stack is the whole of its goroutine's. It may be cut, or be the scheduler's.
bool reachesBottom(const Generation& generation, std::span<const Frame> frames);
// "started by main.run at main.go:12", from the stack of a `go` statement. Empty if it has only wrappers.
std::string placeOfCreation(const Generation& generation, std::span<const Frame> frames);
GRole roleOf(std::string_view ownFunction);

}  // namespace gmpsim::gotrace
