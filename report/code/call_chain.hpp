// The calls by which a goroutine or a thread has come to where it is, in the names of Go 1.26's source.
//
// Functions that only pass a call on are left out. Where Go's own stack would end, at a switch to the
// thread's stack, the goroutine's chain ends too, and the thread has a chain of its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/state/event_store.hpp"
#include "report/code/positions.hpp"

namespace gmpsim {

struct CallChain {
  std::vector<std::string> frames;  // from the outermost in
  std::size_t ownFrames = 0;        // the first so many are functions of the program
  std::string_view result;          // what the last frame has just been told: "EAGAIN"
};

// A place in a run: `state` is the one after the event `index`.
struct Moment {
  const EventReader& events;
  std::size_t index;
  const State& state;
  const Policy& policy;
};

// Of a goroutine of the program. `positions` are those at that moment.
CallChain goroutineChain(const CodeMap& map, const CodePosition& position, const Moment& moment);
// Of a goroutine of the runtime's own, which has that name.
CallChain runtimeGoroutineChain(const GInfo& g, std::string_view name, const Moment& moment);

// The goroutine whose own code has caused the event, or kNoG if a thread has, or something outside the
// runtime.
GId doerOf(const Moment& moment);

struct ThreadChain {
  MId m = kNoM;
  CallChain chain;
};
// The thread whose own work the event is. For an event from outside the runtime it is the thread that waits
// in the poller. There may be none.
ThreadChain threadChain(const Moment& moment);

// frame_tips.cpp: a sentence on each frame. It is empty for those that are the program's own.
std::vector<std::string> tipsOf(const CallChain& chain, PollerKind poller);

}  // namespace gmpsim
