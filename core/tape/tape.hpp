// The tape: the inputs of a run, written as Tape events. Recording and replay both go by this.
//
// A run on real threads cannot be repeated by running it again. But the runtime is deterministic apart from
// two things: what its calls through the seams return, and the order in which its Ms make shared operations.
// The tape holds just those. A replay runs the same code, feeds it the tape, and must arrive at the same
// events; so every decision in the trace is checked, and none is merely copied.
//
// A turn is a stretch in which one M runs runtime code and nothing else happens. It begins with a Tape event,
// which names the M, the time, and what the M had been doing, with the result. It ends at the M's next call
// of its world, or before a shared operation: the next turn's `sharedOps` says after how many. Events from
// outside the runtime lie between turns.
//
//   op                     extra                  value
//   Start, of M0           CPUs                   GOMAXPROCS
//   Sleep                                         1 if it was woken
//   Compute                                       the time not yet spent
//   PollControl            IoError
//   PollWait               IoError                the number of PollEvents, which follow in the same turn
//   PollEvent              the back end's flags   the token
//   Socket                 Call * 256 + IoError   an accept's peer * 2^32 + the bytes or the fd
//   PollOperation          as Socket, for a submission and for the result of an operation
#pragma once

#include "core/poll/io_result.hpp"
#include "core/trace/event.hpp"

namespace gmpsim::tape {

// A longer turn is split, so that its length fits its field.
inline constexpr std::uint64_t kLongestTurn = 1 << 20;

struct Input {
  std::uint64_t extra = 0;
  std::uint64_t value = 0;
};

inline Input encode(rt::IoResult result, Call call = {}) {
  return {static_cast<std::uint64_t>(call) << 8 | static_cast<std::uint64_t>(result.error),
          std::uint64_t{result.peer} << 32 | static_cast<std::uint32_t>(result.value)};
}

inline rt::IoResult decode(const ev::Tape& input) {
  return {static_cast<std::uint32_t>(input.value), static_cast<IoError>(input.extra & 0xff),
          static_cast<std::uint32_t>(input.value >> 32)};
}

inline bool beginsTurn(const Event& event) {
  return event.is<ev::Tape>() && event.as<ev::Tape>().op != TapeOp::PollEvent;
}

}  // namespace gmpsim::tape
