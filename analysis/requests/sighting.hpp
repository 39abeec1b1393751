// What the finder tells the recogniser of each kind of server.
#pragma once

#include "analysis/activity/g_spans.hpp"
#include "analysis/requests/arrival.hpp"
#include "analysis/stacks/stacks.hpp"

namespace gmpsim {

// A goroutine is seen at a stack: it waits, makes a call, wakes or starts another, or is sampled.
struct Sighting {
  const GSpan& span;  // that it is in; a system call is over by now
  NameId stackId = 0;
  const Stack& stack;
  Input& input;
  const GSpan* woken = nullptr;  // the new span of the goroutine that it woke or started

  [[nodiscard]] bool starts() const { return woken != nullptr && woken->isFirst; }
  [[nodiscard]] GId g() const { return span.g; }
  [[nodiscard]] bool has(Trait trait) const { return stack.traits.has(trait); }
  [[nodiscard]] bool calls(Call call) const { return span.status == GStatus::Syscall && span.call == call; }
  [[nodiscard]] bool waitsToRead() const {
    return span.status == GStatus::Waiting && span.reason == WaitReason::NetRead;
  }
};

// The stack that shows a request's handler best: the one in which most routers have passed it on.
class HandlerClue {
 public:
  void see(const Sighting& sighting) {
    profiles_ |= sighting.has(Trait::Profiles);
    if (sighting.stack.handler == Stack::kNoFrame) return;
    const std::size_t depth = sighting.stack.frames.size() - sighting.stack.handler;
    if (depth <= depth_) return;
    depth_ = static_cast<std::uint32_t>(depth);
    stack_ = sighting.stackId;
  }
  [[nodiscard]] NameId stack() const { return stack_; }
  // A request for a profile lasts as long as it asks for, and is no part of the service.
  [[nodiscard]] bool profiles() const { return profiles_; }

 private:
  NameId stack_ = 0;
  std::uint32_t depth_ = 0;
  bool profiles_ = false;
};

}  // namespace gmpsim
