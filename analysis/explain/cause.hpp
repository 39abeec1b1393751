// The terms in which time is explained. docs/explain.md defines each cause.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "analysis/activity/g_spans.hpp"
#include "analysis/activity/work_stream.hpp"
#include "core/base/enum.hpp"

namespace gmpsim {

GMPSIM_ENUM(Cause, Unpolled, Runnable, Running, Stw, Assist, Throttled, Syscall, Sync, Sleep, Network,
            TimerLate, Gc, Descheduled, Client, Neighbour)
inline constexpr std::size_t kCauses = enumeratorCount<Cause>();

// What a goroutine's time in that span counts as, unless something else lies over it.
Cause causeOf(const GSpan& span);

struct Parts {
  std::array<Duration, kCauses> byCause{};

  Duration& operator[](Cause cause) { return byCause[static_cast<std::size_t>(cause)]; }
  Duration operator[](Cause cause) const { return byCause[static_cast<std::size_t>(cause)]; }
  void add(const Parts& more);
  [[nodiscard]] Duration total() const;
  [[nodiscard]] Cause largest() const;
  // Those that are not zero, largest first.
  [[nodiscard]] std::vector<std::pair<Cause, Duration>> ranked() const;
};

using GSpanId = std::uint32_t;  // into History::gSpans
inline constexpr GSpanId kNoGSpan = 0xffffffff;

// A request or a span, with the places from which its path is walked.
struct Subject : Work {
  EventIndex startEvent = kNoEvent;  // of a client's request only
  EventIndex endEvent = kNoEvent;    // the last of the trace, if it is unfinished

  // Its part inside the runtime lasts from `reached` to `left`, and ends in `anchor`.
  GSpanId anchor = kNoGSpan;
  GSpanId handlerAnchor = kNoGSpan;  // of `handlerG`, or of the sender of a stream's reply
  Time sent = 0;
  Time reached = 0;
  Time left = 0;
  Time earlierLeft = 0;  // the request before it on its connection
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
  // The wait that g is holding up, if g is busy with something else than the subject.
  GSpanId behind = kNoGSpan;
  // If that wait's holder waits in turn, the last wait of that chain; else `behind`.
  GSpanId holdsUp = kNoGSpan;
  GSpanId ownWait = kNoGSpan;   // the wait of the subject's own goroutine that led to g, if g is another
  GSpanId codeWait = kNoGSpan;  // the nearest wait on the way to g whose stack has code of the program's
};

}  // namespace gmpsim
