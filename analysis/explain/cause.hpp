// The terms in which time is explained. docs/explain.md defines each cause.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "analysis/activity/g_spans.hpp"
#include "core/base/enum.hpp"

namespace gmpsim {

GMPSIM_ENUM(Cause, Unpolled, Runnable, Running, Stw, Assist, Throttled, Syscall, Sync, Sleep, Network,
            TimerLate, Gc, Descheduled, Client)
inline constexpr std::size_t kCauses = enumeratorCount<Cause>();

// What a goroutine's time in that span counts as, unless something else lies over it.
Cause causeOf(const GSpan& span);

struct Parts {
  std::array<Duration, kCauses> byCause{};

  Duration& operator[](Cause cause) { return byCause[static_cast<std::size_t>(cause)]; }
  Duration operator[](Cause cause) const { return byCause[static_cast<std::size_t>(cause)]; }
  [[nodiscard]] Duration total() const;
  [[nodiscard]] Cause largest() const;
  // Those that are not zero, largest first.
  [[nodiscard]] std::vector<std::pair<Cause, Duration>> ranked() const;
};

using GSpanId = std::uint32_t;  // into History::gSpans
inline constexpr GSpanId kNoGSpan = 0xffffffff;

// An unfinished subject lasts until the end of the trace. A span fails by being cut short.
GMPSIM_ENUM(Ending, Completed, Failed, Unfinished)

// A request or a span.
struct Subject {
  Time start = 0;
  Duration latency = 0;
  EventIndex startEvent = kNoEvent;  // of a request only
  EventIndex endEvent = kNoEvent;    // the last of the trace, if it is unfinished
  bool isSpan = false;
  Ending ending = Ending::Completed;
  IoError error = IoError::None;  // of a failed request
  std::uint32_t group = 0;        // a request's client group, or the NameId of a span's label
  ConnectionId connection = kNoConnection;
  GId g = kNoG;  // the goroutine that wrote the end of the reply, or ran the span

  // For the walk. Its part inside the runtime lasts from `reached` to `left`, and ends in `anchor`.
  GSpanId anchor = kNoGSpan;
  Time sent = 0;
  Time reached = 0;
  Time left = 0;
  Time earlierLeft = 0;  // the request before it on its connection

  [[nodiscard]] Time end() const { return start + latency; }
};

// A piece of a subject's path. The pieces follow each other without gaps, from its start to its end.
struct Segment {
  Time from = 0;
  Time to = 0;
  Cause cause = Cause::Network;
  GId g = kNoG;                  // none outside the runtime
  EventIndex event = kNoEvent;   // the event with which g's state began, or the stop, throttling and so on
  PId p = kNoP;                  // on which g ran, or was to run next
  Cause doing = Cause::Network;  // what g was doing; it differs from `cause` only if that is Sync
  bool earlier = false;          // spent on an earlier request of the same connection
  GSpanId gSpan = kNoGSpan;
  GSpanId behind = kNoGSpan;  // for Sync: the wait that g is holding up
};

}  // namespace gmpsim
