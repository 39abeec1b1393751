#include "ui/model/find_pass.hpp"

#include <fmt/core.h>

#include <optional>

namespace gmpsim::ui {
namespace {

enum CheckRow : std::uint8_t {
  kStopRow,
  kTimersRow,
  kGcRow,
  kFairnessRow,
  kLocalRow,
  kGlobalRow,
  kNetpollRow,
  kStealRow,
  kIdleGcRow,
  kReleaseRow,
  kRecheckRow,
  kBlockRow,
  kParkRow
};

constexpr std::array<CheckInfo, kChecks> kCheckTable{{
    {"1", "world stop?", "gcstopm", "A pending stop of the world comes before any work."},
    {"3", "timers", "timers.check", "Runs this P's timers that are due, which may wake goroutines."},
    {"5", "GC worker", "findRunnableGCWorker", "While the GC marks, its workers get a quarter of the Ps."},
    {"6", "fairness", "globrunqget", "Now and then the global queue goes first, so that it cannot starve."},
    {"8", "local queue", "runqget", "Takes runnext, or else the head of this P's own ring."},
    {"9", "global queue", "globrunqgetbatch", "Takes this P's share of the global queue."},
    {"10", "netpoll(0)", "netpoll", "Asks epoll for ready sockets, without blocking."},
    {"11", "steal", "stealWork", "Spins through the other Ps up to four times, to take half of a queue."},
    {"12", "idle GC work", "gcController.addIdleMarkWorker",
     "With nothing else to do, helps the GC to mark."},
    {"13-16", "give up the P", "pidleput",
     "Looks once more under the lock, then puts the P on the idle list."},
    {"17-21", "look again", "checkRunqsNoP",
     "An M that stops spinning looks again, so that no wake-up is lost."},
    {"22", "blocking netpoll", "netpoll", "One M sleeps in epoll_wait until a socket or the next timer."},
    {"23-24", "park", "stopm", "The thread sleeps until another hands it a P."},
}};

// The latest event of that kind by the same M, a little before `index`.
std::optional<Event> earlierOnThread(const Run& run, std::size_t index, Kind kind) {
  constexpr std::size_t kReach = 100'000;
  const MId m = run.events()[index].m;
  for (std::size_t at = index; at > 0 && index - at < kReach; --at) {
    const Event& event = run.events()[at - 1];
    if (event.m != m) continue;
    if (event.kind() == kind) return event;
    if (event.is<ev::Find>()) break;
  }
  return std::nullopt;
}

// The Find that holds the values read before the blocking poll: the one with which it began.
ev::Find valuesOfPass(const Run& run, std::size_t index) {
  const Event& event = run.events()[index];
  const auto find = event.as<ev::Find>();
  if (find.outcome <= FindOutcome::BlockInPoller || find.outcome == FindOutcome::Park) return find;
  const Lane* lane = run.lanes().find(Ref::m(event.m));
  const std::size_t count = lane == nullptr ? 0 : countUpTo(lane->history, index);
  return count < 2 ? find : run.events()[lane->history[count - 2]].as<ev::Find>();
}

CheckResult passedFairness(const ev::Find& find, std::int64_t period) {
  if (period == 0) return {Verdict::Skipped, "switched off"};
  const std::uint64_t rest = find.tick % static_cast<std::uint64_t>(period);
  if (rest != 0) return {Verdict::Skipped, fmt::format("tick {} mod {} = {}", find.tick, period, rest)};
  return {Verdict::Nothing, fmt::format("tick {}, but global is empty", find.tick)};
}

CheckResult passedNetpoll(const ev::Find& find) {
  if (find.polled) return {Verdict::Nothing, fmt::format("{} waiting, none ready", find.waiters)};
  if (!find.pollerExists) return {Verdict::Skipped, "no epoll instance yet"};
  if (find.waiters == 0) return {Verdict::Skipped, "no goroutine waits for I/O"};
  return {Verdict::Skipped, find.pollerBlocked ? "an M is blocked in epoll_wait" : "another M is polling"};
}

CheckResult passedBlock(const ev::Find& find) {
  if (!find.pollerExists) return {Verdict::Skipped, "no epoll instance yet"};
  if (find.waiters == 0 && !find.timerPending) return {Verdict::Skipped, "no waiter and no timer"};
  return {Verdict::Skipped, "another M is the poller"};
}

// A check that the pass went through.
CheckResult passedCheck(std::size_t row, const ev::Find& find, const Policy& policy, std::uint32_t procs) {
  if (find.skippedTop && (row == kGcRow || row == kFairnessRow))
    return {Verdict::Skipped, "not after a restart"};
  switch (row) {
    case kStopRow:
      return {Verdict::Nothing, "none pending"};
    case kTimersRow:
      return find.ranTimers ? CheckResult{Verdict::Acted, "ran those that were due"}
                            : CheckResult{Verdict::Nothing, "none due"};
    case kGcRow:
    case kIdleGcRow:
      return find.marking ? CheckResult{Verdict::Nothing, "marking, but none is needed"}
                          : CheckResult{Verdict::Skipped, "the GC is not marking"};
    case kFairnessRow:
      return passedFairness(find, policy.fairnessPeriod);
    case kLocalRow:
      return {Verdict::Nothing, "runnext and ring are empty"};
    case kGlobalRow:
      return {Verdict::Nothing, "empty"};
    case kNetpollRow:
      return passedNetpoll(find);
    case kStealRow:
      if (find.searched) return {Verdict::Nothing, "nothing to take in 4 rounds"};
      return {Verdict::Skipped, fmt::format("2 × {} spinning ≥ {} busy Ps", find.spinning,
                                            procs - std::min<std::uint64_t>(find.idle, procs))};
    case kReleaseRow:
      return {Verdict::Acted, "the P goes on the idle list"};
    case kRecheckRow:
      if (!find.searched && !find.wasSpinning) return {Verdict::Skipped, "this M was not spinning"};
      if (!policy.recheckAfterSpinning) return {Verdict::Skipped, "this guard is switched off"};
      return {Verdict::Nothing, "no new work"};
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

const CheckInfo& checkInfo(std::size_t row) { return kCheckTable.at(row); }

std::size_t lastCheckOf(FindOutcome outcome) {
  constexpr std::array kRows{kStopRow,    kGcRow,      kFairnessRow, kLocalRow,   kLocalRow,   kGlobalRow,
                             kNetpollRow, kStealRow,   kStealRow,    kIdleGcRow,  kReleaseRow, kReleaseRow,
                             kReleaseRow, kRecheckRow, kRecheckRow,  kRecheckRow, kBlockRow,   kBlockRow,
                             kBlockRow,   kBlockRow,   kParkRow};
  static_assert(kRows.size() == static_cast<std::size_t>(FindOutcome::Park) + 1);
  return kRows.at(static_cast<std::size_t>(outcome));
}

FindPass describePass(const Run& run, std::size_t index, std::uint32_t procs) {
  const Event& event = run.events()[index];
  const std::size_t last = lastCheckOf(event.as<ev::Find>().outcome);
  const ev::Find values = valuesOfPass(run, index);
  FindPass pass;
  for (std::size_t row = 0; row < last; ++row)
    pass[row] = passedCheck(row, values, run.header().policy, procs);
  const std::string ending = endingText(run, index);
  pass[last] = {Verdict::Ended, event.g == kNoG ? ending : fmt::format("G{}: {}", event.g, ending)};
  return pass;
}

}  // namespace gmpsim::ui
