#include "ui/model/tones.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "report/activity_text.hpp"

namespace gmpsim::ui {
namespace {

std::string placeText(const GInfo& g) {
  if (g.queue == Queue::Runnext) return fmt::format(", in runnext of P{}", g.queueOwner);
  if (g.queue == Queue::Ring) return fmt::format(", in the local queue of P{}", g.queueOwner);
  if (g.queue != Queue::None) return ", in the global queue";
  return "";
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
    const FdInfo* fd = state.fd(pd.fd);
    return fd != nullptr && fd->listed ? Tone::Unpolled : Tone::Network;
  }
  return toneOf(holds(Word::Wait) ? Word::Wait : pd.rg().word);
}

std::string activityText(const MInfo& m, const State& state) {
  const Activity activity = activityOf(m, state);
  if (activity == Activity::None) return "gone";
  if (activity != Activity::Idle) return gmpsim::activityText(activity);
  if (m.sysmon) return "sysmon";
  return m.status == MStatus::Parked ? "parked" : "locked";
}

std::string activityText(const PInfo& p, const State& state) {
  if (const MInfo* m = state.m(p.m)) return activityText(*m, state);
  return p.status == PStatus::Loose ? "hand-off" : wordsOf(p.status);
}

std::string waitText(WaitReason reason) {
  switch (reason) {
    case WaitReason::NetRead:
      return "net read";
    case WaitReason::NetWrite:
      return "net write";
    case WaitReason::ChanRecv:
      return "chan receive";
    case WaitReason::WaitGroup:
      return "WaitGroup";
    case WaitReason::Answer:
      return "job's answer";
    case WaitReason::GcWorkerIdle:
      return "idle GC worker";
    case WaitReason::GcAssist:
      return "GC assist";
    case WaitReason::GcCycle:
      return "end of GC";
    case WaitReason::System:
      return "runtime's own";
    default:
      return wordsOf(reason);
  }
}

std::string statusText(const GInfo& g, const Names& names) {
  std::string text = wordsOf(g.status);
  if (g.status == GStatus::Runnable) text += placeText(g);
  if (g.status == GStatus::Running && g.m != kNoM) text += fmt::format(" on M{}", g.m);
  if (g.status == GStatus::Syscall && g.call != Call::Unknown) text += ": " + wordsOf(g.call);
  if (g.status == GStatus::Waiting) text += ": " + waitText(g.reason);
  if (g.status == GStatus::Waiting && g.object != 0) text += " \"" + printable(names[g.object]) + "\"";
  if (g.status >= GStatus::Waiting && g.fd != kNoFd) text += fmt::format(" on fd{}", g.fd);
  if (g.working) text += ", GC work (" + wordsOf(g.gcRole) + ")";
  return g.inferred ? text + " (inferred)" : text;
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
