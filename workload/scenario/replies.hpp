// Where a server's replies end.
//
// A connection is a stream of bytes, so a client that counts a wrong number of them takes what is left of one
// reply for the next, and reports a latency of nothing. With no `receive`, a reply is therefore what the
// server writes before it reads again. The loader works that out once for a plain server, whose every turn
// reads and writes the same sizes. Any other server reports to its clients as it goes
// (workload/run/replies.hpp), and uses the table below to tell whether the write in hand is the last of its
// reply.
#pragma once

#include <cstdint>

namespace gmpsim {

// How a client knows that it has the whole of a reply.
enum class Framing : std::uint8_t {
  Known,     // it counts `receive` bytes, which the loader has found to be what the server writes
  Checked,   // it counts `receive` bytes, and holds them against what the server reports
  Reported,  // the server reports where each reply ends
};

// What a goroutine may do from one instruction on, before it next reads or closes the connection that it
// serves. It looks no further than the end of the innermost repeat, since the turns left are not known here.
struct WriteOutlook {
  bool mayWrite = false;
  bool mayEndTurn = false;  // it may come to the end of that repeat's turn
};

}  // namespace gmpsim
