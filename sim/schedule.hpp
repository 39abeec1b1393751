// How the explorer describes and chooses a schedule.
//
// Left alone, a run goes on with the thread that is running, then with whichever can go at once, and only
// when none can does the clock move, to the earliest timeout or packet. A schedule is the list of the
// places where a run departs from that.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/trace/vocabulary.hpp"

namespace gmpsim::sim {

// Something that can go next: the clients and backends, a fault, or a thread.
using Party = std::uint32_t;
inline constexpr Party kOutside = 0;
inline constexpr Party kFault = 1;
constexpr Party partyOf(MId thread) { return thread + 2U; }
constexpr MId threadOf(Party party) { return static_cast<MId>(party - 2); }

// At the `place`-th choice point of `from`, `to` goes next. Places are counted for each party, so that
// dropping one switch leaves the others where they were.
struct Switch {
  Party from = kOutside;
  std::uint32_t place = 0;
  Party to = kOutside;
};
using Schedule = std::vector<Switch>;

struct Choice {
  Party from = kOutside;
  std::uint32_t place = 0;
  std::uint64_t step = 0;        // choice points so far, of all parties
  bool running = false;          // `from` could go on, and is ready[0]
  std::span<const Party> ready;  // can go at once
  // These can go once the clock has moved, making all that is earlier late. The earliest is first.
  std::span<const Party> later;
  double faultChance = 0;   // if `ready` holds kFault
  bool overstayed = false;  // `from` could go on, but has run for long and should let the others

  [[nodiscard]] Party usual() const { return ready.empty() ? later[0] : ready[0]; }
};

class Strategy {
 public:
  virtual ~Strategy() = default;
  virtual Party choose(const Choice& choice) = 0;
  // How many of its next choice points the party may pass unasked, unless it wakes somebody.
  [[nodiscard]] virtual std::uint64_t freeRun(Party party, std::uint32_t place, std::uint64_t step) const = 0;
};

}  // namespace gmpsim::sim
