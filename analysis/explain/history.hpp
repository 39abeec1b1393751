// What one pass over a trace keeps, so that any request's path can be walked backwards afterwards.
//
// A request is slow because some goroutine was in some state for too long. The history is therefore a graph
// of the goroutines' spans: each is linked to the one before it, and a wait also to the span of the goroutine
// that ended it. Beside the graph lie the things that delay everyone at once, such as stops of the world, and
// the record of who held each P.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "analysis/explain/cause.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// How a backward walk goes on from a span.
enum class PathLink : std::uint8_t {
  Own,        // through `previous`
  Helped,     // a wait for `other`, which was working towards its end
  Blocked,    // a wait for `other`, which was busy with something else
  TookLock,   // it begins with taking the mutex `object`, which `other` gave up at `split`
  TookValue,  // it begins with taking a value that was waiting in the channel `object`
};

// One goroutine in one state. It lasts until the span whose `previous` it is.
struct LinkedSpan {
  Time from = 0;
  Time split = kForever;  // from here on the cause is `late`: the socket is ready, the timer is due
  EventIndex event = kNoEvent;
  GSpanId previous = kNoGSpan;  // for the first of a goroutine, its parent's at the time
  GSpanId other = kNoGSpan;
  GId g = kNoG;
  NameId name = 0;
  NameId object = 0;
  // Where it runs; if it is runnable, where it ran next. After a timer, `p` is the P that owned it.
  MId m = kNoM;
  PId p = kNoP;
  Cause cause = Cause::Running;
  Cause late = Cause::Running;
  PathLink link = PathLink::Own;
  WaitReason reason = WaitReason::Unknown;
  PollSite site = PollSite::None;
  bool backend = false;  // it waits on a socket that was dialled
  bool locked = false;   // to a thread
};

// The time for which one goroutine holds a P.
struct Occupancy {
  Time from = 0;
  Time to = kForever;
  GId g = kNoG;
  NameId name = 0;
  FindOutcome found = FindOutcome::Park;  // Park if not known
  bool blocked = false;                   // it ended in a system call
};

// A time for which the world was stopped, the quota was spent or a thread had no CPU.
struct Interval {
  Time from = 0;
  Time to = kForever;
  EventIndex event = kNoEvent;
};

// A P marks or sweeps, for a worker or for a goroutine that assists.
struct CollectorWork : Interval {
  Cause cause = Cause::Gc;
};

struct WorldStop : Interval {
  Time stopped = kForever;  // when the last P had stopped
  StwReason reason = StwReason::Other;
  NameId name = 0;
  GId stopper = kNoG;
  GId straggler = kNoG;
  NameId stragglerName = 0;
  bool unfinished = false;  // set by longestStops()
};

// Of intervals that are in order and do not overlap, those that overlap [from, to).
template <class Intervals>
auto overlapping(const Intervals& all, Time from, Time to) {
  const auto first =
      std::partition_point(all.begin(), all.end(), [&](const auto& s) { return s.to <= from; });
  return std::pair(first, std::partition_point(first, all.end(), [&](const auto& s) { return s.from < to; }));
}

// A span of being runnable.
struct SchedulerWait {
  Duration duration = 0;
  GSpanId gSpan = kNoGSpan;
  bool unfinished = false;
};

// Goroutines of one name that wait for the same thing when the trace ends.
struct ParkedGroup {
  WaitReason reason = WaitReason::Unknown;
  NameId object = 0;
  NameId name = 0;
  std::int64_t count = 0;
  GId oldest = kNoG;
  Duration longest = 0;
  NameId stack = 0;  // of the oldest
};

struct History {
  static constexpr std::size_t kLongestWaits = 1000;

  TraceHeader header;
  Time end = 0;
  std::deque<Subject> requests;  // in the order in which they ended; then the unfinished, oldest first
  std::deque<Subject> spans;

  std::deque<LinkedSpan> gSpans;
  std::vector<std::deque<Occupancy>> occupancies;  // by P
  std::vector<std::vector<CollectorWork>> gcWork;  // by P
  std::vector<std::vector<Interval>> descheduled;  // by M
  std::vector<Interval> throttled;
  std::vector<WorldStop> stops;
  std::vector<SchedulerWait> longestWaits;  // longest first
  std::vector<ParkedGroup> parked;          // largest first, without the runtime's own goroutines
};

}  // namespace gmpsim
