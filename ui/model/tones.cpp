#include "ui/model/tones.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"

namespace gmpsim::ui {
namespace {

std::string placeText(const GInfo& g) {
  if (g.queue == Queue::Runnext) return fmt::format(", in runnext of P{}", g.queueOwner);
  if (g.queue == Queue::Ring) return fmt::format(", in the local queue of P{}", g.queueOwner);
  if (g.queue != Queue::None) return ", in the global queue";
  return "";
}

}  // namespace

Tone toneOf(WaitReason reason) {
  switch (reason) {
    case WaitReason::NetRead:
    case WaitReason::NetWrite:
    case WaitReason::Network:
      return Tone::Network;
    case WaitReason::Sleep:
      return Tone::Timer;
    case WaitReason::GcWorkerIdle:
    case WaitReason::System:
    case WaitReason::Unknown:
      return Tone::Idle;
    default:
      return Tone::Sync;
  }
}

Tone toneOf(Word word) {
  if (word == Word::Parked) return Tone::Network;
  if (word == Word::Wait) return Tone::Scheduling;
  return word == Word::Ready ? Tone::Runnable : Tone::Idle;
}

Tone toneOf(const GInfo& g) {
  if (g.status == GStatus::Running) return g.working || g.role == GRole::GcWorker ? Tone::Gc : Tone::Running;
  if (g.status == GStatus::Waiting) return toneOf(g.reason);
  if (g.status == GStatus::Runnable) return Tone::Runnable;
  return g.status == GStatus::Syscall ? Tone::Syscall : Tone::None;
}

Tone toneOf(const MInfo& m, const State& state) {
  if (m.offCpu) return Tone::OffCpu;
  if (const GInfo* g = m.g == kNoG ? nullptr : state.g(m.g)) return toneOf(*g);
  if (m.polling) return Tone::Network;
  if (m.sysmon || m.status == MStatus::Parked || m.status == MStatus::LockedWait) return Tone::Idle;
  if (m.status == MStatus::Exited) return m.p == kNoP ? Tone::None : Tone::Scheduling;
  return m.spinning && m.status == MStatus::Active ? Tone::Spinning : Tone::Scheduling;
}

Tone toneOf(const PInfo& p, const State& state) {
  if (p.status == PStatus::Dead) return Tone::None;
  if (p.status == PStatus::Stopped) return Tone::Stopped;
  const MInfo* m = state.m(p.m);
  return m == nullptr ? Tone::Idle : toneOf(*m, state);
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

std::string activityOf(const MInfo& m, const State& state) {
  const Tone tone = toneOf(m, state);
  if (tone == Tone::None) return "gone";
  if (tone == Tone::Network) return "epoll_wait";
  if (tone == Tone::Idle) return m.sysmon ? "sysmon" : m.status == MStatus::Parked ? "parked" : "locked";
  if (tone == Tone::Scheduling && m.status == MStatus::Starting) return "waking";
  return std::string(styleOf(tone).name);
}

std::string activityOf(const PInfo& p, const State& state) {
  if (const MInfo* m = state.m(p.m)) return activityOf(*m, state);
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

std::string wordText(Word word, GId g) { return word == Word::Parked ? fmt::format("G{}", g) : nameOf(word); }

std::string spaced(std::string name) {
  std::replace(name.begin(), name.end(), '_', ' ');
  return name;
}

}  // namespace gmpsim::ui
