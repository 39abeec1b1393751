#include "ui/model/tones.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "report/activity_text.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {
namespace {

std::string runnableText(const GInfo& g) {
  if (g.queue == Queue::Runnext) return say("state.in_runnext", "runnable, in runnext of P{}", g.queueOwner);
  if (g.queue == Queue::Ring)
    return say("state.in_local_queue", "runnable, in the local run queue of P{}", g.queueOwner);
  if (g.queue != Queue::None) return say("state.in_global_queue", "runnable, in the global run queue");
  return wordsOf(g.status);
}

std::string bareStatusText(const GInfo& g, const Names& names) {
  if (g.status == GStatus::Runnable) return runnableText(g);
  if (g.status == GStatus::Running && g.m != kNoM) return say("state.running_on", "running on M{}", g.m);
  if (g.status == GStatus::Syscall && g.call != Call::Unknown)
    return say("state.in_call", "syscall: {}", wordsOf(g.call));
  if (g.status != GStatus::Waiting) return wordsOf(g.status);
  if (g.object == 0) return say("state.waiting", "waiting: {}", waitText(g.reason));
  return say("state.waiting_named", "waiting: {} \"{}\"", waitText(g.reason), printable(names[g.object]));
}

}  // namespace

Tone toneOf(Activity activity) {
  switch (activity) {
    case Activity::Running:
      return Tone::Running;
    case Activity::GcWork:
      return Tone::Gc;
    case Activity::Runnable:
      return Tone::Runnable;
    case Activity::Syscall:
      return Tone::Syscall;
    case Activity::NetworkWait:
    case Activity::Polling:
      return Tone::Network;
    case Activity::Sleep:
      return Tone::Timer;
    case Activity::SyncWait:
    case Activity::GcWait:
      return Tone::Sync;
    case Activity::OtherWait:
    case Activity::Idle:
      return Tone::Idle;
    case Activity::Starting:
    case Activity::Scheduling:
      return Tone::Scheduling;
    case Activity::Spinning:
      return Tone::Spinning;
    case Activity::OffCpu:
      return Tone::OffCpu;
    case Activity::Stopped:
      return Tone::Stopped;
    case Activity::None:
      break;
  }
  return Tone::None;
}

Tone toneOf(Word word) {
  if (word == Word::Parked) return Tone::Network;
  if (word == Word::Wait) return Tone::Scheduling;
  return word == Word::Ready ? Tone::Runnable : Tone::Idle;
}

Tone toneOf(const PdInfo& pd, const State& state) {
  if (!pd.open) return Tone::None;
  const auto holds = [&pd](Word word) { return pd.rg().word == word || pd.wg().word == word; };
  if (holds(Word::Parked)) {
    const auto overdue = [&](Direction direction) {
      return pd.word(direction).word == Word::Parked && state.unpolledSince(pd.fd, direction);
    };
    return overdue(Direction::Read) || overdue(Direction::Write) ? Tone::Unpolled : Tone::Network;
  }
  return toneOf(holds(Word::Wait) ? Word::Wait : pd.rg().word);
}

std::string activityText(const MInfo& m, const State& state, PollerKind poller) {
  const Activity activity = activityOf(m, state);
  if (activity == Activity::None) return say("state.gone", "gone");
  if (activity != Activity::Idle) return gmpsim::activityText(activity, poller);
  if (m.sysmon) return "sysmon";
  return m.status == MStatus::Parked ? say("state.parked", "parked") : say("state.locked", "locked");
}

std::string activityText(const PInfo& p, const State& state, PollerKind poller) {
  if (const MInfo* m = state.m(p.m)) return activityText(*m, state, poller);
  return p.status == PStatus::Loose ? say("state.hand_off", "hand-off") : wordsOf(p.status);
}

std::string waitText(WaitReason reason) {
  switch (reason) {
    case WaitReason::NetRead:
      return say("wait.net_read", "net read");
    case WaitReason::NetWrite:
      return say("wait.net_write", "net write");
    case WaitReason::ChanRecv:
      return say("wait.chan_receive", "chan receive");
    case WaitReason::WaitGroup:
      return "WaitGroup";
    case WaitReason::Answer:
      return say("wait.answer", "job's answer");
    case WaitReason::GcWorkerIdle:
      return say("wait.gc_worker", "idle GC worker");
    case WaitReason::GcAssist:
      return say("wait.gc_assist", "GC assist");
    case WaitReason::GcCycle:
      return say("wait.gc_cycle", "end of GC");
    case WaitReason::System:
      return say("wait.system", "runtime's own");
    default:
      return wordsOf(reason);
  }
}

std::string statusText(const GInfo& g, const Names& names) {
  std::string text = bareStatusText(g, names);
  if (g.status >= GStatus::Waiting && g.fd != kNoFd) text = say("state.on_fd", "{} on fd{}", text, g.fd);
  if (g.working) text = say("state.gc_work", "{}, GC work ({})", text, wordsOf(g.gcRole));
  return markedIfInferred(text, g.inferred);
}

std::string markedIfInferred(const std::string& text, bool inferred) {
  return inferred ? say("state.inferred", "{} (inferred)", text) : text;
}

std::string wordText(Word word, GId g) {
  if (word == Word::Parked) return fmt::format("G{}", g);
  if (word == Word::Wait) return "pdWait";
  return word == Word::Ready ? "pdReady" : "pdNil";
}

std::string spaced(std::string name) {
  std::replace(name.begin(), name.end(), '_', ' ');
  return name;
}

}  // namespace gmpsim::ui
