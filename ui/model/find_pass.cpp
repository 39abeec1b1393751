#include "ui/model/find_pass.hpp"

#include <fmt/core.h>

#include <optional>

#include "report/narration/sentence.hpp"

namespace gmpsim::ui {
namespace {

static_assert(kParkRow + 1 == kChecks);

constexpr std::size_t kReach = 100'000;  // how many events back a pass is followed

// The latest event of that kind by the same M, a little before `index`.
std::optional<Event> earlierOnThread(const Run& run, std::size_t index, Kind kind) {
  const MId m = run.events()[index].m;
  for (std::size_t at = index; at > 0 && index - at < kReach; --at) {
    const Event& event = run.events()[at - 1];
    if (event.m != m) continue;
    if (event.kind() == kind) return event;
    if (event.is<ev::Find>()) break;
  }
  return std::nullopt;
}

// The row of the check that begins with such an event of the searching thread; 0 if none does.
std::size_t rowBegunBy(const Event& event, const Event& find) {
  const std::size_t last = lastCheckOf(find.as<ev::Find>().outcome);
  switch (event.kind()) {
    case Kind::Timer:
      if (event.as<ev::Timer>().op != TimerOp::Fired) return 0;
      return event.as<ev::Timer>().round == 0 ? kTimersRow : kStealRow;
    case Kind::GReady:  // of the GC worker that is picked
      return event.g == find.g && (last == kGcRow || last == kIdleGcRow) ? last : 0;
    case Kind::QueueMove: {
      const MoveCause cause = event.as<ev::QueueMove>().cause;
      const bool takes = cause == MoveCause::Pick || cause == MoveCause::Fairness ||
                         cause == MoveCause::GlobalBatch || cause == MoveCause::Steal;
      return takes ? last : 0;
    }
    case Kind::Poll:
      return event.as<ev::Poll>().site == PollSite::FindRunnable ? kNetpollRow : 0;
    case Kind::Steal:
      return kStealRow;
    case Kind::MSpin: {
      const SpinCause cause = event.as<ev::MSpin>().cause;
      if (cause == SpinCause::Search) return kStealRow;
      if (cause == SpinCause::NeedSpinning) return kReleaseRow;
      return cause == SpinCause::GaveUp ? kRecheckRow : 0;
    }
    case Kind::PState:
      return event.as<ev::PState>().cause == PCause::NoWork ? kReleaseRow : 0;
    case Kind::Hold: {
      const Point point = event.as<ev::Hold>().point;
      if (point == Point::BeforeSteal) return kStealRow;
      if (point == Point::BeforeReleaseP) return kReleaseRow;
      return point == Point::BeforeBlockingPoll ? kBlockRow : 0;
    }
    default:
      return 0;
  }
}

// The kernel takes sockets off its ready list before the thread reports its poll, in events that name no
// thread. This is the first of them, or else the Poll event itself.
std::size_t startOfPoll(const Run& run, std::size_t poll) {
  std::size_t start = poll;
  for (std::size_t at = poll; at > 0 && poll - at < kReach; --at) {
    const Event& event = run.events()[at - 1];
    if (event.is<ev::Poll>() || event.m == run.events()[poll].m) break;
    if (event.is<ev::ReadyList>() && event.as<ev::ReadyList>().op != ReadyListOp::Queued) start = at - 1;
  }
  return start;
}

CheckResult skipped(std::string_view what, const std::string& reason) {
  return {CheckStatus::Skipped, reason, fmt::format("does not {}, because {}", what, reason)};
}

CheckResult passedFairness(const ev::Find& find, std::int64_t period) {
  constexpr std::string_view kWhat = "put the global queue first";
  if (period == 0) return skipped(kWhat, "that is switched off");
  const std::uint64_t rest = find.tick % static_cast<std::uint64_t>(period);
  if (rest != 0) {
    return {CheckStatus::Skipped, fmt::format("tick {} mod {} = {}", find.tick, period, rest),
            fmt::format("does not {}, because tick {} is not a multiple of {}", kWhat, find.tick, period)};
  }
  return {CheckStatus::Nothing, fmt::format("tick {}, but global is empty", find.tick),
          fmt::format("would {} at tick {}, but finds it empty", kWhat, find.tick)};
}

CheckResult passedNetpoll(const ev::Find& find) {
  constexpr std::string_view kWhat = "poll the network";
  if (find.polled) {
    return {CheckStatus::Nothing, fmt::format("{} waiting, none ready", find.waiters),
            "polls the network, and finds no goroutine to wake"};
  }
  if (!find.pollerExists) return skipped(kWhat, "there is no epoll instance yet");
  if (find.waiters == 0) return skipped(kWhat, "no goroutine waits for I/O");
  return skipped(kWhat, find.pollerBlocked ? "an M is blocked in epoll_wait" : "another M is polling");
}

CheckResult passedSteal(const ev::Find& find, std::uint32_t procs) {
  if (find.searched && procs == 1)
    return {CheckStatus::Nothing, "there is no other P", "has no other P to steal from"};
  if (find.searched) {
    return {CheckStatus::Nothing, fmt::format("nothing to take in {} rounds", kStealRounds),
            "finds nothing to steal from the other Ps"};
  }
  const std::uint64_t busy = procs - std::min<std::uint64_t>(find.idle, procs);
  return {
      CheckStatus::Skipped, fmt::format("2 × {} spinning ≥ {} busy Ps", find.spinning, busy),
      fmt::format("does not steal, because enough Ms spin already: {} for {} busy Ps", find.spinning, busy)};
}

CheckResult passedRecheck(const ev::Find& find, const Policy& policy) {
  constexpr std::string_view kWhat = "look again";
  if (!find.searched && !find.wasSpinning) return skipped(kWhat, "it was not spinning");
  if (!policy.recheckAfterSpinning) return skipped(kWhat, "this guard is switched off");
  return {CheckStatus::Nothing, "no new work", "stops spinning, looks again, and sees no new work"};
}

CheckResult passedBlock(const ev::Find& find) {
  constexpr std::string_view kWhat = "block in epoll_wait";
  if (!find.pollerExists) return skipped(kWhat, "there is no epoll instance yet");
  if (find.waiters == 0 && !find.timerPending) return skipped(kWhat, "there is no waiter or timer");
  return skipped(kWhat, "another M is the poller");
}

// A check that the pass went through.
CheckResult passedCheck(std::size_t row, const ev::Find& find, const Policy& policy, std::uint32_t procs) {
  if (find.skippedTop && (row == kGcRow || row == kFairnessRow))
    return skipped("repeat this check", "the search has restarted");
  switch (row) {
    case kStopRow:
      return {CheckStatus::Nothing, "none pending", "finds that no stop of the world is pending"};
    case kTimersRow:
      if (find.ranTimers)
        return {CheckStatus::Acted, "ran those that were due", "runs the timers that are due"};
      return {CheckStatus::Nothing, "none due", "finds that no timer is due"};
    case kGcRow:
    case kIdleGcRow:
      if (!find.marking) return skipped("look for GC work", "the GC is not marking");
      return {CheckStatus::Nothing, "marking, but none is needed",
              "finds that the GC is marking, but needs no further worker"};
    case kFairnessRow:
      return passedFairness(find, policy.fairnessPeriod);
    case kLocalRow:
      return {CheckStatus::Nothing, "runnext and ring are empty", "finds runnext and its local queue empty"};
    case kGlobalRow:
      return {CheckStatus::Nothing, "empty", "finds the global queue empty"};
    case kNetpollRow:
      return passedNetpoll(find);
    case kStealRow:
      return passedSteal(find, procs);
    case kReleaseRow:
      return {CheckStatus::Acted, "the P goes on the idle list", "gives up its P"};
    case kRecheckRow:
      return passedRecheck(find, policy);
    default:
      return passedBlock(find);
  }
}

std::string stolenText(const Run& run, std::size_t index) {
  const std::optional<Event> search = earlierOnThread(run, index, Kind::Steal);
  if (!search) return "stolen";
  const auto steal = search->as<ev::Steal>();
  if (steal.result == StealResult::Runnext) return fmt::format("runnext of P{}", steal.victim);
  if (steal.result == StealResult::Timer) return fmt::format("by a timer of P{}", steal.victim);
  return fmt::format("took {} of {} from P{}", steal.taken, steal.seen, steal.victim);
}

std::string endingText(const Run& run, std::size_t index) {
  const auto find = run.events()[index].as<ev::Find>();
  switch (find.outcome) {
    case FindOutcome::WorldStop:
      return "yes: the P stops, the M parks";
    case FindOutcome::GcWorker:
      return "a mark worker is due";
    case FindOutcome::Fairness:
      return fmt::format("tick {}: global goes first", find.tick);
    case FindOutcome::Runnext:
      return "from runnext";
    case FindOutcome::Ring:
      return "head of the ring";
    case FindOutcome::Global:
      return fmt::format("the first of {} queued", find.global);
    case FindOutcome::Netpoll:
    case FindOutcome::Polled:
      return "its socket is ready";
    case FindOutcome::Stolen:
      return stolenText(run, index);
    case FindOutcome::StealRestart:
      return "a timer or a stop: start again";
    case FindOutcome::IdleGcWorker:
    case FindOutcome::RecheckGc:
      return "marks while idle";
    case FindOutcome::StopPending:
      return "a stop is pending: start again";
    case FindOutcome::GlobalLocked:
    case FindOutcome::RecheckGlobal:
      return "new in the global queue";
    case FindOutcome::NeedSpinning:
      return "needspinning is set: spin again";
    case FindOutcome::RecheckLocal:
      return "a P has new work: start again";
    case FindOutcome::BlockInPoller:
      return find.timerPending ? "sleeps until I/O or a timer"
                               : fmt::format("sleeps for {} waiting on I/O", find.waiters);
    case FindOutcome::PolledNothing:
      return "woke with no G: start again";
    case FindOutcome::PolledNoP:
      return "woke, but no P is idle: parks";
    default:
      return find.brokePoller ? "breaks the poller, then sleeps" : "sleeps until it is handed a P";
  }
}

}  // namespace

CheckInfo checkInfo(std::size_t row) {
  switch (static_cast<CheckRow>(row)) {
    case kStopRow:
      return {"1", "world stop?", "gcstopm", "A pending stop of the world comes before any work."};
    case kTimersRow:
      return {"3", "timers", "timers.check", "A P's own timers come next, since they may wake goroutines."};
    case kGcRow:
      return {"5", "GC worker", "findRunnableGCWorker",
              "While the GC marks, its workers get a quarter of the Ps."};
    case kFairnessRow:
      return {"6", "fairness", "globrunqget",
              "Now and then the global queue goes first, so that it cannot starve."};
    case kLocalRow:
      return {"8", "local queue", "runqget", "A P runs its runnext first, and then the head of its ring."};
    case kGlobalRow:
      return {"9", "global queue", "globrunqgetbatch",
              "A P with no work takes its share of the global queue."};
    case kNetpollRow:
      return {"10", "netpoll(0)", "netpoll", "This poll asks epoll for ready sockets without blocking."};
    case kStealRow:
      return {"11", "steal", "stealWork",
              "A thief visits the other Ps up to four times, to take half of a queue."};
    case kIdleGcRow:
      return {"12", "idle GC work", "gcController.addIdleMarkWorker",
              "A P with nothing else to do helps the GC to mark."};
    case kReleaseRow:
      return {"13-16", "give up the P", "pidleput",
              "After one more look under the lock, the P goes on the idle list."};
    case kRecheckRow:
      return {"17-21", "look again", "checkRunqsNoP",
              "An M that stops spinning looks again, so that no wake-up is lost."};
    case kBlockRow:
      return {"22", "blocking netpoll", "netpoll",
              "One M sleeps in epoll_wait until a socket or the next timer."};
    case kParkRow:
      return {"23-24", "park", "stopm", "The thread sleeps until another hands it a P."};
  }
  return {};
}

std::size_t lastCheckOf(FindOutcome outcome) {
  switch (outcome) {
    case FindOutcome::WorldStop:
      return kStopRow;
    case FindOutcome::GcWorker:
      return kGcRow;
    case FindOutcome::Fairness:
      return kFairnessRow;
    case FindOutcome::Runnext:
    case FindOutcome::Ring:
      return kLocalRow;
    case FindOutcome::Global:
      return kGlobalRow;
    case FindOutcome::Netpoll:
      return kNetpollRow;
    case FindOutcome::Stolen:
    case FindOutcome::StealRestart:
      return kStealRow;
    case FindOutcome::IdleGcWorker:
      return kIdleGcRow;
    case FindOutcome::StopPending:
    case FindOutcome::GlobalLocked:
    case FindOutcome::NeedSpinning:
      return kReleaseRow;
    case FindOutcome::RecheckGlobal:
    case FindOutcome::RecheckLocal:
    case FindOutcome::RecheckGc:
      return kRecheckRow;
    case FindOutcome::BlockInPoller:
    case FindOutcome::Polled:
    case FindOutcome::PolledNothing:
    case FindOutcome::PolledNoP:
      return kBlockRow;
    case FindOutcome::Park:
      return kParkRow;
  }
  return kParkRow;
}

FindPass describePass(const Run& run, std::size_t index, std::uint32_t procs) {
  const Event& event = run.events()[index];
  const std::size_t last = lastCheckOf(event.as<ev::Find>().outcome);
  const ev::Find values = run.events()[firstFindOfPass(run, index)].as<ev::Find>();
  FindPass pass;
  for (std::size_t row = 0; row < last; ++row)
    pass[row] = passedCheck(row, values, run.header().policy, procs);
  const std::string ending = endingText(run, index);
  pass[last] = {CheckStatus::Ended, event.g == kNoG ? ending : fmt::format("G{}: {}", event.g, ending)};
  return pass;
}

std::string narrateCheck(const Run& run, std::size_t index, std::uint32_t procs, std::size_t row) {
  const Event& find = run.events()[index];
  const CheckResult result = describePass(run, index, procs).at(row);
  if (result.status == CheckStatus::Ended) return sentence(find, run.header()) + ".";
  return fmt::format("M{} {}. {}", find.m, result.predicate, checkInfo(row).purpose);
}

std::size_t firstFindOfPass(const Run& run, std::size_t index) {
  const Event& event = run.events()[index];
  const FindOutcome outcome = event.as<ev::Find>().outcome;
  if (outcome <= FindOutcome::BlockInPoller || outcome == FindOutcome::Park) return index;
  const Lane* lane = run.lanes().find(Ref::m(event.m));
  const std::size_t count = lane == nullptr ? 0 : countUpTo(lane->history, index);
  return count < 2 ? index : lane->history[count - 2];
}

// A pass is recorded by one event at its end, and what its checks did comes before that. So this goes back
// through the thread's events to the earliest that belongs to a later check.
std::size_t eventAtCheck(const Run& run, std::size_t index, std::size_t row) {
  const Event& find = run.events()[index];
  if (row >= lastCheckOf(find.as<ev::Find>().outcome)) return index;
  std::size_t tooLate = index;
  for (std::size_t at = index; at > 0 && index - at < kReach; --at) {
    const Event& event = run.events()[at - 1];
    if (event.m != find.m) continue;
    if (event.is<ev::Find>() || event.is<ev::GPark>() || event.is<ev::GYield>() || event.is<ev::GExit>())
      break;
    if (rowBegunBy(event, find) > row) tooLate = at - 1;
  }
  if (run.events()[tooLate].is<ev::Poll>()) tooLate = startOfPoll(run, tooLate);
  return std::max<std::size_t>(tooLate, 1) - 1;
}

}  // namespace gmpsim::ui
