// The callers of the scheduler's own functions. These are called from many places, so the chain of an event
// often begins with that of an earlier one on the same thread.
#include "report/code/chain_builder.hpp"
#include "report/message.hpp"

namespace gmpsim {
namespace {

// What wakes a P or the poller for a goroutine that the event before has made runnable.
bool onlyFollowsUp(const Event& event) {
  if (event.is<ev::QueueMove>()) {
    const MoveCause cause = event.as<ev::QueueMove>().cause;
    return cause == MoveCause::Go || cause == MoveCause::Ready || cause == MoveCause::Kicked ||
           cause == MoveCause::Overflow;
  }
  if (event.is<ev::Batch>()) return event.as<ev::Batch>().cause == MoveCause::Overflow;
  if (event.is<ev::PState>()) return event.as<ev::PState>().cause == PCause::Claim;
  return event.is<ev::MStart>() || event.is<ev::PollBreak>();
}

}  // namespace

void ChainBuilder::addPollSite(PollSite site) {
  switch (site) {
    case PollSite::None:
      return;
    case PollSite::FindRunnable:
    case PollSite::Blocking:
      return add("schedule findRunnable");
    case PollSite::GcIdle:
      return add("gcBgMarkWorker gcDrain pollWork");
    case PollSite::StartTheWorld:
      return add("startTheWorldWithSema");
    case PollSite::Sysmon:
      return add("sysmon");
  }
  unknownEnumerator();
}

void ChainBuilder::addLatestPollSite(std::size_t index) {
  const auto poll = before(index, [](const Event& event) { return event.is<ev::Poll>(); });
  if (poll) addPollSite(moment_.events[*poll].as<ev::Poll>().site);
}

void ChainBuilder::addTimerRun(std::size_t index) {
  const auto fired = before(index, [](const Event& event) {
    return event.is<ev::Timer>() && event.as<ev::Timer>().op == TimerOp::Fired;
  });
  if (fired) addEvent(*fired);
}

void ChainBuilder::addCause(std::size_t index) {
  const auto found =
      before(index, [](const Event& event) { return !onlyFollowsUp(event) && !event.is<ev::Tape>(); });
  if (!found) return;
  const Event cause = moment_.events[*found];
  const bool known = cause.is<ev::GCreate>() || cause.is<ev::GReady>() || cause.is<ev::QueueMove>() ||
                     cause.is<ev::Batch>() || cause.is<ev::Timer>() || cause.is<ev::Retake>() ||
                     cause.is<ev::Stw>() || cause.is<ev::PState>() || cause.is<ev::MSpin>();
  if (!known) return add(loopOf(cause));
  addEvent(*found);
  if (chain_.frames.empty()) return;
  const std::string last = chain_.frames.back();
  if (last == "goready") add("ready");
  if (last == "timer.modify") add("wakeNetPoller");
  if (last == "becomeSpinning" || last == "acquirep" || last == "pidleput") chain_.frames.pop_back();
}

void ChainBuilder::addDeadline(std::size_t index) {
  if (ofGoroutine_) {
    addFirstOfLine();
    return add("runtime_pollSetDeadline");
  }
  addTimerRun(index);
  add("netpolldeadlineimpl");
}

void ChainBuilder::addReady(std::size_t index, const Event& event) {
  const ev::GReady ready = event.as<ev::GReady>();
  switch (ready.cause) {
    case ReadyCause::Netpoll:
      addPollSite(ready.site);
      return addBelow("netpoll", event);
    case ReadyCause::Timer: {
      const GInfo* woken = moment_.state.g(event.g);
      addTimerRun(index);
      return addBelow(woken != nullptr && woken->reason == WaitReason::Sleep ? "goroutineReady" : "", event);
    }
    case ReadyCause::Deadline:
      addDeadline(index);
      return addBelow("netpollgoready", event);
    case ReadyCause::Close:
      addFirstOfLine();
      return addBelow("FD.Close runtime_pollUnblock netpollgoready", event);
    case ReadyCause::Mutex:
    case ReadyCause::FdLock:
      addLine();
      return addBelow("semrelease1", event);
    case ReadyCause::WaitGroup:
      return addBelow("WaitGroup.Done semrelease1", event);
    case ReadyCause::Channel:
    case ReadyCause::Pool:
      addLine();
      return addBelow("", event);
    case ReadyCause::Answer:
      return addBelow("chansend", event);
    case ReadyCause::Gc:
    case ReadyCause::System:
    case ReadyCause::Unknown:
      addFirstOfLine();
      return addBelow(loopOf(event), event);
    case ReadyCause::ParkRefused:
      return addBelow("", event);
  }
  unknownEnumerator();
}

void ChainBuilder::addMove(std::size_t index, const Event& event, MoveCause cause) {
  switch (cause) {
    case MoveCause::Go:
    case MoveCause::Ready:
    case MoveCause::Kicked:
    case MoveCause::Overflow:
      addCause(index);
      return addBelow("runqput", event);
    case MoveCause::Yield:
    case MoveCause::Preempted:
      return addBelow(cause == MoveCause::Yield ? "gosched_m" : "gopreempt_m", event);
    case MoveCause::Inject:
      if (ofGoroutine_) addLatestPollSite(index);
      return addBelow(loopOf(event), event);
    case MoveCause::Pick:
    case MoveCause::Fairness:
    case MoveCause::GlobalBatch:
      return addBelow(loopOf(event), event);
    case MoveCause::Steal:
      return addBelow("schedule findRunnable stealWork", event);
    case MoveCause::SyscallExit:
    case MoveCause::Resize:
    case MoveCause::Dump:
      return addBelow("", event);
  }
  unknownEnumerator();
}

void ChainBuilder::addPChange(std::size_t index, const Event& event) {
  switch (event.as<ev::PState>().cause) {
    case PCause::Claim:
      addCause(index);
      return addBelow("", event);
    case PCause::Acquire:
      addLine();
      return addBelow(ofGoroutine_ ? "exitsyscall" : loopOf(event), event);
    case PCause::NoWork:
      return addBelow(bySysmon(event) ? "sysmon retake handoffp" : loopOf(event), event);
    case PCause::Handoff:
    case PCause::Retake:
      return addBelow(bySysmon(event) ? "sysmon retake" : "", event);
    case PCause::LockedThread:
      return addBelow("schedule", event);
    case PCause::StopTheWorld:
      if (!ofGoroutine_ && !bySysmon(event)) return add("schedule findRunnable gcstopm");
      [[fallthrough]];
    case PCause::StartTheWorld:
    case PCause::Resize:
      addFirstOfLine();
      return addBelow("", event);
  }
  unknownEnumerator();
}

void ChainBuilder::addStart(std::size_t index, const Event& event) {
  switch (event.as<ev::MStart>().cause) {
    case StartCause::Boot:
    case StartCause::Sysmon:
      return addBelow("", event);
    case StartCause::StartTheWorld:
      addFirstOfLine();
      return addBelow("", event);
    case StartCause::LockedThread:
      return addBelow("schedule", event);
    case StartCause::Wakep:
    case StartCause::Handoff:
    case StartCause::Inject:
      addCause(index);
      return addBelow("", event, "startm");
  }
  unknownEnumerator();
}

// A thread parks either at the end of a search for work, or on its way back from a system call.
void ChainBuilder::addThreadChange(std::size_t index, const Event& event) {
  if (bySysmon(event)) return add("sysmon");
  if (event.as<ev::MState>().to != MStatus::Parked) return addBelow("", event);
  const auto latest =
      before(index, [](const Event& earlier) { return earlier.is<ev::Find>() || earlier.is<ev::GSysret>(); });
  const bool fromCall = !ofGoroutine_ && latest && moment_.events[*latest].is<ev::GSysret>();
  addBelow(fromCall ? "exitsyscallNoP" : loopOf(event), event);
}

void ChainBuilder::addTimer(std::size_t index, const Event& event) {
  const ev::Timer timer = event.as<ev::Timer>();
  if (timer.op == TimerOp::Fired)
    return addBelow(timer.round > 0 ? "schedule findRunnable stealWork timers.check"
                                    : "schedule findRunnable timers.check",
                    event);
  if (timer.op == TimerOp::Moved) return addBelow("procresize", event);
  if (!ofGoroutine_) return addBelow(timer.timer == TimerKind::Sleep ? "park_m resetForSleep" : "", event);
  if (timer.timer == TimerKind::Sleep || timer.timer == TimerKind::Select) {
    addLine();
  } else if (const auto cause = before(index, [](const Event& earlier) {
               return earlier.is<ev::PdEvict>() || earlier.is<ev::PdDeadline>();
             })) {
    addEvent(*cause);
  }
  addBelow("", event);
}

}  // namespace gmpsim
