// A channel operation, apart from the channel so that the library's public header can embed one.
#pragma once

#include <cstdint>

namespace gmpsim::rt {

struct G;
class Channel;

// One send or receive: Go's sudog. It stays at one address until the operation is over.
struct ChannelOp {
  Channel* channel = nullptr;
  bool sends = false;
  bool done = false;        // the value has passed; otherwise the channel was closed
  bool queued = false;      // channel lock, as are the links
  std::uint64_t value = 0;  // to send, or received
  G* g = nullptr;
  std::uint32_t select = 0;  // the number of the select that it is a case of, or 0
  std::int32_t selectCase = 0;
  ChannelOp* previous = nullptr;
  ChannelOp* next = nullptr;
};

}  // namespace gmpsim::rt
