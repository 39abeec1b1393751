#include "ui/model/find_pass.hpp"

#include <optional>

#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "ui/model/check_text.hpp"

namespace gmpsim::ui {
namespace {

static_assert(kParkRow + 1 == kChecks);

constexpr std::size_t kReach = 100'000;  // how many events back a pass is followed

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
    if (event.is<ev::Notice>() && event.as<ev::Notice>().op != ReadyListOp::Queued) start = at - 1;
  }
  return start;
}

}  // namespace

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

std::optional<Event> stealOfPass(const Run& run, std::size_t index) {
  const Event find = run.events()[index];
  if (find.as<ev::Find>().outcome != FindOutcome::Stolen) return std::nullopt;
  for (std::size_t at = index; at > 0 && index - at < kReach; --at) {
    const Event event = run.events()[at - 1];
    if (event.m != find.m) continue;
    if (event.is<ev::Steal>()) return event;
    if (event.is<ev::Find>()) break;  // the end of the pass before
  }
  return std::nullopt;
}

FindPass describePass(const Run& run, std::size_t index, std::uint32_t procs) {
  const Event event = run.events()[index];
  const std::size_t last = lastCheckOf(event.as<ev::Find>().outcome);
  const Event first = run.events()[firstFindOfPass(run, index)];
  FindPass pass;
  for (std::size_t row = 0; row < last; ++row)
    pass[row] = passedCheck(static_cast<CheckRow>(row), first, run.header().policy, procs);
  pass[last] = {CheckStatus::Ended, endingSummary(event, stealOfPass(run, index)),
                sentence(event, run.header()), sentenceDetail(event, run.header())};
  return pass;
}

std::string narrateCheck(const Run& run, std::size_t index, std::uint32_t procs, std::size_t row) {
  const CheckResult result = describePass(run, index, procs).at(row);
  if (result.status == CheckStatus::Ended) return say("check.told.ending", "{}.", result.sentence);
  return say("check.told.with_purpose", "{}. {}", result.sentence, checkInfo(row).purpose);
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
