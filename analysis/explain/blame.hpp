// Finds who was responsible for a delay. The causes of cause.hpp say what state a request was in; this says
// why that state lasted: who held the P, the lock or the world. report/blame_text.hpp puts the answers in
// words.
#pragma once

#include <optional>
#include <vector>

#include "analysis/explain/history.hpp"

namespace gmpsim {

struct NamedG {
  GId id = kNoG;
  NameId name = 0;
};

// Who held some Ps for some time.
struct Holders {
  std::optional<NamedG> one;  // the goroutine that had over two thirds of that time, if one did
  bool inSyscall = false;     // for most of it
  NameId name = 0;            // of the goroutines that had the most
  bool nameHadAll = false;
  std::int64_t runs = 0;                   // how often a goroutine was put on those Ps
  bool moreRuns = false;                   // than were counted
  FindOutcome source = FindOutcome::Park;  // where most of them were found
  std::size_t ps = 0;
  PId firstP = kNoP;
  Duration held = 0;
};

GMPSIM_ENUM(Mechanism, LatePoll, PsKeptFindingWork, PsHeld, BehindOthers, ThreadWaking, LockedThreadWaking,
            TimerRounding, TimerUnwatched, TimerOnHeldP, WorldStopped, QueuedInChannel, SyncWait,
            UnknownGoroutine, Throttled, Descheduled, Assisting, BehindAssists, Collecting, BehindGcWorker,
            Backend, ClientSlow, ClientLate, InTransit, OwnWork, BehindNeighbour, NoIdlePoller)

// Why one cause took as long as it did. Fields that its mechanism does not need keep their first values.
struct Reason {
  Cause cause = Cause::Running;
  Mechanism mechanism = Mechanism::OwnWork;
  Duration time = 0;
  bool forEarlierRequests = false;  // of the same connection, mostly

  NamedG g;  // whose time it was
  MId m = kNoM;
  PId p = kNoP;
  PollSite site = PollSite::None;  // None if the socket was never polled
  Holders holders;
  std::optional<WorldStop> stop;
  bool slowToStop = false;  // most of that stop was spent waiting for its straggler
  // Of a SyncWait or QueuedInChannel: what was waited for, and what `g` was doing meanwhile, if it is known.
  WaitReason wait = WaitReason::Unknown;
  NameId object = 0;
  std::optional<Cause> doing;
  bool others = false;  // other goroutines than `g` held it up as well
};

// The reasons for the largest causes of a path, in time order.
std::vector<Reason> blame(const History& history, const std::vector<Segment>& path);

// Why a runnable goroutine waited for a P.
struct WaitBlame {
  std::optional<WorldStop> stop;  // if the world was stopped for most of the wait
  PId p = kNoP;                   // on which it ran in the end
  std::optional<Holders> ofItsP;  // unless that P was mostly free
  double busyPs = 0;              // on average; 0 if there is only one
  std::size_t ps = 0;
  NameId busiest = 0;
};
WaitBlame blame(const History& history, const SchedulerWait& wait);

// The goroutine that gave up its P last, and how long after the request.
struct Straggler {
  NamedG g;
  Duration after = 0;
};
std::optional<Straggler> blame(const History& history, const WorldStop& stop);

}  // namespace gmpsim
