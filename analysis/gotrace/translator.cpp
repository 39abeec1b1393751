// The part of the translator that follows goroutines.
#include "analysis/gotrace/translator.hpp"

#include <utility>

#include "analysis/activity/activity.hpp"
#include "core/base/size.hpp"

namespace gmpsim::gotrace {
namespace {

GStatus shownStatus(GoStatus status) {
  if (status == GoStatus::Runnable) return GStatus::Runnable;
  if (status == GoStatus::Running) return GStatus::Running;
  return status == GoStatus::Syscall ? GStatus::Syscall : GStatus::Waiting;
}

// What ends such a wait, unless it is on the network.
ReadyCause usualWaker(WaitReason reason, bool byGoroutine) {
  switch (reason) {
    case WaitReason::Sleep:
      return ReadyCause::Timer;
    case WaitReason::ChanSend:
    case WaitReason::ChanRecv:
    case WaitReason::Select:
      return byGoroutine ? ReadyCause::Channel : ReadyCause::Timer;
    case WaitReason::Mutex:
      return ReadyCause::Mutex;
    case WaitReason::Pool:
      return ReadyCause::Pool;
    case WaitReason::Answer:
      return ReadyCause::Answer;
    case WaitReason::WaitGroup:
      return ReadyCause::WaitGroup;
    case WaitReason::FdLock:
    case WaitReason::FdClose:
      return ReadyCause::FdLock;
    case WaitReason::GcWorkerIdle:
    case WaitReason::GcAssist:
    case WaitReason::GcCycle:
    case WaitReason::Preempted:
      return ReadyCause::Gc;
    case WaitReason::WorldLock:
    case WaitReason::System:
      return ReadyCause::System;
    default:
      return ReadyCause::Unknown;
  }
}

// An event has 32 bits for a task, and Go's ids count up for as long as the program runs. 0 is no task.
std::uint64_t shownTask(std::uint64_t id) { return id == 0 ? 0 : (id - 1) % UINT32_MAX + 1; }

}  // namespace

Translator::Translator(Entities& entities, Symbols& symbols, TraceSink& sink)
    : entities_(entities), symbols_(symbols), sink_(sink), buffer_(kEventsPerWrite) {}

void Translator::flush() {
  if (buffered_ != 0) sink_.write({buffer_.data(), std::exchange(buffered_, 0)});
}

void Translator::open(std::uint64_t position) {
  const Opening& opening = symbols_.survey().opening;
  if (opening.gomaxprocs != 0) {
    entities_.proc(opening.gomaxprocs - 1, position);
    gomaxprocs_ = toSize(opening.gomaxprocs);
  } else {
    gomaxprocs_ = opening.procs.empty() ? 1 : entities_.proc(opening.procs.rbegin()->first, position).id + 1U;
  }
  emitAt(kNoM, kNoP, kNoG, ev::Procs{gomaxprocs_}, opening.gomaxprocs == 0);

  std::map<std::uint64_t, PId> held;  // by thread
  for (std::size_t id = 0; id < gomaxprocs_; ++id) {
    Proc& p = entities_.proc(id, position);
    const auto found = opening.procs.find(id);
    const bool stated = found != opening.procs.end() && found->second.fromTheStart;
    if (stated && found->second.thread != kNoThread) {
      held[found->second.thread] = p.id;
      showProc(p, PStatus::Running, meetThread(found->second.thread, position).id, PCause::Acquire, false);
    } else {
      showProc(p, PStatus::Idle, kNoM, PCause::Resize, !stated);
    }
  }
  for (const auto& [goid, found] : opening.goroutines) {
    if (!found.fromTheStart) continue;
    const auto p = held.find(found.thread);
    showExisting(meetThread(found.thread, position).id, p != held.end() ? p->second : kNoP,
                 entities_.goroutine(goid, position), found.status, found);
  }
}

void Translator::existed(const Thread& thread, Goroutine& g) {
  const Opening::Goroutine& found = symbols_.survey().opening.goroutines.at(g.goid);
  if (found.fromTheStart) return;
  const bool bound = thread.g == &g;
  showExisting(bound ? thread.id : kNoM, bound ? thread.pId() : kNoP, g, g.status, found);
}

void Translator::showExisting(MId m, PId p, Goroutine& g, GoStatus status, const Opening::Goroutine& found) {
  const Survey::Clues clues = symbols_.survey().cluesTo(g.goid);
  g.named = clues.namingStack != 0;
  // Its `go` statement is not known, so a doubtful name is the best that there is.
  const std::optional<Identity> known = symbols_.identity(g.named ? clues.namingStack : clues.doubtfulStack);
  // Go 1.22 gives no stack with a status, so one that never wakes may well be the collector's.
  g.unseen = !known && status == GoStatus::Waiting && found.statusStack == 0;
  unseen_ += int{g.unseen};
  const Identity identity =
      known ? *known : Identity{symbols_.intern(kUnknownGoroutine), g.unseen ? GRole::System : GRole::User};
  emitAt(m, p, g.id, ev::GExisting{identity.role, shownStatus(status), identity.name});
  if (status == GoStatus::Waiting && !g.unseen) showAwaited(g, identity.role, found.statusStack);
  showStack(m, p, g, found.statusStack, true);
}

void Translator::showAwaited(Goroutine& g, GRole role, std::size_t stack) {
  g.reason = symbols_.facts(stack).wait;
  if (g.reason == WaitReason::Unknown && role != GRole::User)
    g.reason = role == GRole::GcWorker ? WaitReason::GcWorkerIdle : WaitReason::System;
  if (g.reason == WaitReason::Unknown) {
    // One that waited for a socket tries the read again at once. Most others wait for the same thing again
    // and again.
    const Survey::Clues next = symbols_.survey().cluesTo(g.goid);
    const Call call = next.called < next.blocked ? symbols_.facts(next.callStack).call : Call::Unknown;
    g.reason = call == Call::Read || call == Call::Accept ? WaitReason::NetRead
                                                          : symbols_.waitReason(next.reason, next.waitStack);
    g.reasonGuessed = true;
  }
  if (g.reason != WaitReason::Unknown) emitAt(kNoM, kNoP, g.id, ev::GWaiting{g.reason}, g.reasonGuessed);
}

// A status comes before the goroutine's first event in a generation. One that no thread wrote says that there
// was no such event, which saves looking for it.
void Translator::restated(const Thread& thread, Goroutine& g, std::size_t stack) {
  if (g.named) return;
  const bool acts = thread.id != kNoM;
  const std::optional<Identity> identity =
      symbols_.identity(acts ? symbols_.survey().cluesTo(g.goid).namingStack : stack);
  if (!identity) return;
  g.named = true;
  unseen_ -= int{g.unseen};
  g.unseen = false;
  const MId m = g.thread != nullptr ? g.thread->id : kNoM;
  emitAt(m, g.thread != nullptr ? g.thread->pId() : kNoP, g.id, ev::GNamed{identity->role, identity->name});
}

void Translator::showStack(MId m, PId p, Goroutine& g, std::size_t stack, bool evenIfSame) {
  const NameId text = stack != 0 ? symbols_.stackText(stack) : 0;
  if (text == 0 || (text == g.stack && !evenIfSame)) return;
  g.stack = text;
  emitAt(m, p, g.id, ev::GStack{text});
}

// A coroutine begins by waiting, and a call from C in a system call. Neither is ever runnable first.
void Translator::created(const Thread& thread, Goroutine& g, std::size_t entryStack, std::size_t stack) {
  if (g.status == GoStatus::Syscall) {
    g.named = true;
    emit(thread, ev::GExisting{GRole::User, GStatus::Syscall, symbols_.intern("(called from C)")});
    return;
  }
  std::optional<Identity> known = symbols_.identity(entryStack);
  if (!known) known = symbols_.identity(symbols_.survey().cluesTo(g.goid).namingStack);
  g.named = known.has_value();
  const Identity entry = known ? *known : Identity{symbols_.nameByPlace(stack, entryStack)};
  if (g.status == GoStatus::Waiting) {
    emitAt(kNoM, kNoP, g.id, ev::GExisting{entry.role, GStatus::Waiting, entry.name});
    g.reason = WaitReason::Sync;
    emitAt(kNoM, kNoP, g.id, ev::GWaiting{g.reason});
  } else {
    emitAt(thread.id, thread.pId(), g.id,
           ev::GCreate{entry.role, thread.g != nullptr ? thread.g->id : kNoG, entry.name});
    if (thread.g != nullptr) showStack(thread.id, thread.pId(), *thread.g, stack, true);
  }
}

void Translator::started(Thread& thread) {
  thread.justAcquiredP = false;
  emit(thread, ev::GRun{});
}

void Translator::leaveP(const Thread& thread) {
  const Goroutine& g = *thread.g;
  if (g.work && *g.work != GcRole::Assist) endedWork(thread, *g.work);
  if (thread.p != nullptr) thread.p->lastRan = g.id;
}

void Translator::yielded(const Thread& thread, std::size_t reason, std::size_t stack) {
  leaveP(thread);
  const bool voluntary = symbols_.string(reason) == "runtime.Gosched";
  emit(thread, ev::GYield{voluntary ? YieldCause::Gosched : YieldCause::Preempted});
  showStack(thread.id, thread.pId(), *thread.g, stack, !voluntary);
}

void Translator::blocked(const Thread& thread, std::size_t reason, std::size_t stack) {
  leaveP(thread);
  Goroutine& g = *thread.g;
  g.reason = symbols_.waitReason(reason, stack);
  const bool vague = g.reason == WaitReason::Unknown || g.reason == WaitReason::Sync;
  emit(thread, ev::GPark{g.reason, kNoFd, vague ? symbols_.name(reason) : 0});
  showStack(thread.id, thread.pId(), g, stack, true);
}

// Go records who woke a goroutine, and not why. A timer looks like a poll: no goroutine, and no stack.
void Translator::unblocked(const Thread& thread, Goroutine& g, std::size_t stack) {
  const bool byGoroutine = thread.g != nullptr;
  const bool guessed = std::exchange(g.reasonGuessed, false);
  if (guessed && byGoroutine) g.reason = WaitReason::Unknown;
  ev::GReady ready{usualWaker(g.reason, byGoroutine), PollSite::None, byGoroutine ? thread.g->id : kNoG};
  bool inferred =
      (guessed && !byGoroutine) || (ready.cause == ReadyCause::Timer && g.reason != WaitReason::Sleep);
  if (activityOf(g.reason) == Activity::NetworkWait) {
    ready.cause = symbols_.facts(stack).wake;
    if (ready.cause == ReadyCause::Unknown) {
      ready.cause = ReadyCause::Netpoll;
      ready.site = guessPollSite(thread);
      inferred = true;
    }
  }
  emitAt(thread.id, thread.pId(), g.id, ready, inferred);
  if (byGoroutine && thread.g->status == GoStatus::Running)
    showStack(thread.id, thread.pId(), *thread.g, stack, true);
}

PollSite Translator::guessPollSite(const Thread& thread) const {
  if (thread.g != nullptr) return thread.g == stop_.stopper ? PollSite::StartTheWorld : PollSite::GcIdle;
  if (thread.p != nullptr) return thread.justAcquiredP ? PollSite::Blocking : PollSite::FindRunnable;
  return thread.everHeldP ? PollSite::Blocking : PollSite::Sysmon;
}

void Translator::switchedTo(const Thread& thread, const Goroutine& g) {
  emitAt(thread.id, thread.pId(), g.id, ev::GReady{ReadyCause::Unknown, PollSite::None, thread.g->id});
}

void Translator::suspended(const Thread& thread) {
  leaveP(thread);
  thread.g->reason = WaitReason::Sync;
  emit(thread, ev::GPark{WaitReason::Sync, kNoFd, symbols_.intern("coroutine")});
}

void Translator::exited(const Thread& thread) {
  Goroutine& g = *thread.g;
  if (g.status == GoStatus::Syscall) emit(thread, ev::GSysret{g.call, kNoFd}, kInferred);
  if (g.work) endedWork(thread, *g.work);
  if (&g == stop_.stopper) restartedWorld(thread);
  for (; !g.regions.empty(); g.regions.pop_back()) endedRegion(thread, g.regions.back(), false);
  leaveP(thread);
  emit(thread, ev::GExit{});
}

void Translator::enteredSyscall(const Thread& thread, std::size_t stack) {
  Goroutine& g = *thread.g;
  g.call = symbols_.facts(stack).call;
  thread.p->lastRan = g.id;
  emit(thread, ev::GSyscall{g.call, kNoFd});
  showStack(thread.id, thread.pId(), g, stack, true);
}

void Translator::leftSyscall(const Thread& thread, bool lostP) {
  emit(thread, ev::GSysret{thread.g->call, kNoFd});
  if (!lostP) return;
  leaveP(thread);
  emit(thread, ev::GYield{YieldCause::SyscallExit});
}

// A sample is no step of the program, so it takes no nanosecond of its own.
void Translator::sampled(const CpuSample& sample, Time time) {
  now_ = std::max(now_, time);
  const MId m = meetThread(sample.thread, sample.position).id;
  const Goroutine* g = entities_.findGoroutine(sample.goid);
  emitAt(m, sample.proc < gomaxprocs_ ? static_cast<PId>(sample.proc) : kNoP, g != nullptr ? g->id : kNoG,
         ev::CpuSample{symbols_.stackText(toSize(sample.stack))});
}

void Translator::logged(const Thread& thread, NameId label, std::uint64_t task) {
  emit(thread, ev::Mark{label, shownTask(task)});
}

void Translator::beganTask(const Thread& thread, std::uint64_t task, std::uint64_t parent, NameId label) {
  emit(thread, ev::TaskBegin{shownTask(task), shownTask(parent), label});
}

void Translator::endedTask(const Thread& thread, std::uint64_t task, NameId label, Time begin) {
  emit(thread, ev::TaskEnd{shownTask(task), label, now_ - begin});
}

void Translator::beganRegion(const Thread& thread, NameId name) { emit(thread, ev::SpanBegin{name}); }

void Translator::endedRegion(const Thread& thread, const Region& region, bool complete) {
  emit(thread, ev::SpanEnd{region.name, complete, now_ - region.begin});
}

void Translator::finish() { emitAt(kNoM, kNoP, kNoG, ev::RunEnd{Outcome::Finished, EndReason::EndOfTrace}); }

}  // namespace gmpsim::gotrace
