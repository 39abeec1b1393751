// What one pass over a trace keeps, so that any request's path can be walked backwards afterwards.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "analysis/explain/cause.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// One goroutine in one state. It lasts until the stretch whose `previous` it is.
struct Stretch {
  // How the walk goes on from here.
  enum class Step : std::uint8_t {
    Own,        // through `previous`
    Helped,     // a wait for `other`, which was working towards its end
    Blocked,    // a wait for `other`, which was busy with something else
    TookLock,   // it begins with taking the mutex `object`, which `other` gave up at `split`
    TookValue,  // it begins with taking a value that was waiting in the channel `object`
  };

  Time from = 0;
  Time split = kForever;  // from here on the cause is `late`: the socket is ready, the timer is due
  EventIndex event = kNoEvent;
  StretchId previous = kNoStretch;  // for the first of a goroutine, its parent's at the time
  StretchId other = kNoStretch;
  GId g = kNoG;
  NameId name = 0;
  NameId object = 0;
  // Where it runs; if it is runnable, where it ran next. After a timer, `p` is the P that owned it.
  MId m = kNoM;
  PId p = kNoP;
  Cause cause = Cause::Running;
  Cause late = Cause::Running;
  Step step = Step::Own;
  WaitReason reason = WaitReason::Unknown;
  PollSite site = PollSite::None;
  bool backend = false;  // it waits on a socket that was dialled
  bool locked = false;   // to a thread
};

// A goroutine's hold on a P.
struct Turn {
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

// Of spans that are in order and do not overlap, those that overlap [from, to).
template <class Spans>
auto overlapping(const Spans& spans, Time from, Time to) {
  const auto first =
      std::partition_point(spans.begin(), spans.end(), [&](const auto& s) { return s.to <= from; });
  return std::pair(first,
                   std::partition_point(first, spans.end(), [&](const auto& s) { return s.from < to; }));
}

// A stretch of being runnable.
struct SchedulerWait {
  Duration duration = 0;
  StretchId stretch = kNoStretch;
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

  std::deque<Stretch> stretches;
  std::vector<std::deque<Turn>> turns;             // by P
  std::vector<std::vector<CollectorWork>> gcWork;  // by P
  std::vector<std::vector<Interval>> descheduled;  // by M
  std::vector<Interval> throttled;
  std::vector<WorldStop> stops;
  std::vector<SchedulerWait> longestWaits;  // longest first
  std::vector<ParkedGroup> parked;          // largest first, without the runtime's own goroutines
};

}  // namespace gmpsim
