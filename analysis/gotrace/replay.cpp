#include "analysis/gotrace/replay.hpp"

#include <fmt/core.h>

namespace gmpsim::gotrace {
namespace {

// 0 is Unknown, which no file may state.
template <class Status>
bool isStatus(std::uint64_t number, Status last) {
  return number != 0 && number <= static_cast<std::uint64_t>(last);
}

void attach(Thread& thread, Proc& p) {
  thread.p = &p;
  p.thread = &thread;
}

void detach(Proc& p, ProcStatus status) {
  if (p.thread != nullptr) p.thread->p = nullptr;
  p.thread = nullptr;
  p.status = status;
}

void attach(Thread& thread, Goroutine& g) {
  thread.g = &g;
  g.thread = &thread;
}

void leave(Thread& thread, GoStatus status) {
  thread.g->status = status;
  thread.g->thread = nullptr;
  thread.g = nullptr;
}

}  // namespace

bool Replay::isNext(GoStatus status, const Record& record) {
  named_ = entities_.findGoroutine(record.args[0]);
  return named_ != nullptr && named_->status == status &&
         named_->sequence.precedes({generation_, record.args[1]});
}

const Proc* Replay::procIfNext(const Record& record) {
  const Proc* p = entities_.findProc(record.args[0]);
  return p != nullptr && p->sequence.precedes({generation_, record.args[1]}) ? p : nullptr;
}

bool Replay::mustWait(const Thread& thread, const Record& record) {
  switch (record.type) {
    case Type::GoStart:
      return !isNext(GoStatus::Runnable, record);
    case Type::GoUnblock:
    case Type::GoSwitch:
    case Type::GoSwitchDestroy:
      return !isNext(GoStatus::Waiting, record);
    case Type::ProcStart: {
      const Proc* p = procIfNext(record);
      return p == nullptr || p->status != ProcStatus::Idle || thread.p != nullptr;
    }
    case Type::ProcSteal: {
      const Proc* p = procIfNext(record);
      return p == nullptr || (p->status != ProcStatus::Syscall && p->status != ProcStatus::Abandoned);
    }
    case Type::GoSyscallEndBlocked:
      return thread.p != nullptr && thread.p->status == ProcStatus::Syscall;
    case Type::GcActive:
      return !inFirstGeneration() && record.args[0] != gcSequence_ + 1;
    case Type::GcBegin:
      return collector_ != Collector::Unknown && record.args[0] != gcSequence_ + 1;
    case Type::GcEnd:
      return record.args[0] != gcSequence_ + 1;
    default:
      return false;
  }
}

void Replay::fail(std::string_view complaint) const {
  throw BrokenTrace(record_->position, fmt::format("{} {}", layoutOf(record_->type).name, complaint));
}

void Replay::checkNeeds(const Thread& thread) const {
  const Needs needs = layoutOf(record_->type).needs;
  if (needs == Needs::Nothing) return;
  require(thread.id != kNoM, "needs a thread, and its batch has none");
  require(thread.p != nullptr || (needs != Needs::P && needs != Needs::PAndG),
          "needs a P, and its thread has none");
  require(thread.g != nullptr || (needs != Needs::G && needs != Needs::PAndG),
          "needs a goroutine, and its thread has none");
}

void Replay::apply(Thread& thread, const Cursor& cursor) {
  record_ = &cursor.record();
  checkNeeds(thread);
  out_.advanceTo(record_->time);
  switch (record_->type) {
    case Type::GoStart:
      require(thread.p != nullptr, "needs a P, and its thread has none");
      require(thread.g == nullptr, "comes on a thread that has a goroutine already");
      return start(thread, *named_);
    case Type::GoStop:
      current(thread, GoStatus::Running);
      out_.yielded(thread, record_->index(0), record_->index(1));
      return leave(thread, GoStatus::Runnable);
    case Type::GoBlock:
      current(thread, GoStatus::Running);
      out_.blocked(thread, record_->index(0), record_->index(1));
      return leave(thread, GoStatus::Waiting);
    case Type::GoUnblock:
      named_->status = GoStatus::Runnable;
      ++named_->sequence.count;
      return out_.unblocked(thread, *named_, record_->index(2));
    case Type::GoCreate:
      return create(thread, GoStatus::Runnable);
    case Type::GoCreateBlocked:
      return create(thread, GoStatus::Waiting);
    case Type::GoCreateSyscall:
      return create(thread, GoStatus::Syscall);
    case Type::GoDestroy:
      current(thread, GoStatus::Running);
      return destroy(thread);
    case Type::GoSwitch:
    case Type::GoSwitchDestroy:
      return switchCoroutine(thread);
    case Type::GoStatus:
    case Type::GoStatusStack:
      return stateGoroutine(thread);
    case Type::GoSyscallBegin:
    case Type::GoSyscallEnd:
    case Type::GoSyscallEndBlocked:
    case Type::GoDestroySyscall:
      return applyToSyscall(thread);
    case Type::ProcsChange:
    case Type::ProcStart:
    case Type::ProcStop:
    case Type::ProcSteal:
    case Type::ProcStatus:
      return applyToProc(thread);
    case Type::GcActive:
    case Type::GcBegin:
    case Type::GcEnd:
      return applyToCycle(thread);
    case Type::HeapAlloc:
      return out_.setHeap(thread, arg(0));
    case Type::HeapGoal:
      return out_.setHeapGoal(thread, arg(0));
    default:
      // What is left before GoLabel begins or ends a stop, a sweep or an assist.
      return record_->type < Type::GoLabel ? applyToRange(thread) : annotate(thread);
  }
}

void Replay::applyToProc(Thread& thread) {
  if (record_->type == Type::ProcsChange) return out_.setGomaxprocs(thread, arg(0), record_->position);
  if (record_->type == Type::ProcStatus) return stateProc(thread);
  if (record_->type == Type::ProcSteal) return stealProc(thread);
  if (record_->type == Type::ProcStop) {
    out_.releasedProc(thread, *thread.p, false);
    return detach(*thread.p, ProcStatus::Idle);
  }
  Proc& p = *entities_.findProc(arg(0));
  p.status = ProcStatus::Running;
  ++p.sequence.count;
  attach(thread, p);
  out_.acquiredProc(thread);
}

void Replay::stateProc(Thread& thread) {
  require(isStatus(arg(1), ProcStatus::Abandoned), "gives a status that does not exist");
  const auto status = static_cast<ProcStatus>(arg(1));
  Proc& p = entities_.proc(arg(0), record_->position);
  if (p.status == ProcStatus::Unknown) p.status = status;
  // The thread that is about to take a P from a system call does not know who has it, but we may.
  require(p.status == status || (p.status == ProcStatus::Syscall && status == ProcStatus::Abandoned),
          "disagrees with the P's earlier events");
  p.sequence = {generation_, 0};
  if ((status == ProcStatus::Running || status == ProcStatus::Syscall) && thread.id != kNoM &&
      thread.p != &p) {
    require(thread.p == nullptr && p.thread == nullptr, "gives a thread two Ps, or a P two threads");
    attach(thread, p);
  }
  out_.foundProc(p);
}

void Replay::stealProc(Thread& thread) {
  Proc& p = *entities_.findProc(arg(0));
  require(p.status == ProcStatus::Abandoned || (p.thread != nullptr && p.thread->tid == arg(2)),
          "names a thread that does not hold the P");
  ++p.sequence.count;
  out_.releasedProc(thread, p, true);
  detach(p, ProcStatus::Idle);
}

void Replay::stateGoroutine(Thread& thread) {
  require(isStatus(arg(2), GoStatus::Waiting), "gives a status that does not exist");
  const auto status = static_cast<GoStatus>(arg(2));
  Goroutine& g = entities_.goroutine(arg(0), record_->position);
  const bool first = g.status == GoStatus::Unknown;
  require(!first || inFirstGeneration(), "names a goroutine that no earlier generation has");
  require(first || g.status == status, "disagrees with the goroutine's earlier events");
  g.status = status;
  g.sequence = {generation_, 0};

  require(status != GoStatus::Syscall || arg(1) != kNoThread, "gives a system call no thread");
  Thread& host = status == GoStatus::Syscall ? out_.meetThread(arg(1), record_->position) : thread;
  if ((status == GoStatus::Running || status == GoStatus::Syscall) && host.id != kNoM && host.g != &g) {
    require(host.g == nullptr && g.thread == nullptr,
            "gives a thread two goroutines, or a goroutine two threads");
    attach(host, g);
  }
  if (first) return out_.existed(host, g);
  out_.restated(thread, g, record_->type == Type::GoStatusStack ? record_->index(3) : 0);
}

Goroutine& Replay::current(const Thread& thread, GoStatus status) const {
  require(thread.g->status == status,
          status == GoStatus::Running ? "comes inside a system call" : "comes outside a system call");
  return *thread.g;
}

void Replay::create(Thread& thread, GoStatus status) {
  if (thread.g != nullptr) {
    require(status != GoStatus::Syscall, "comes on a thread that has a goroutine already");
    current(thread, GoStatus::Running);
  }
  Goroutine& g = entities_.goroutine(arg(0), record_->position);
  require(g.status == GoStatus::Unknown, "creates a goroutine that exists");
  g.status = status;
  g.sequence = {generation_, 0};
  if (status == GoStatus::Syscall) attach(thread, g);
  out_.created(thread, g, status == GoStatus::Syscall ? 0 : record_->index(1),
               status == GoStatus::Syscall ? 0 : record_->index(2));
}

void Replay::start(Thread& thread, Goroutine& g) {
  g.status = GoStatus::Running;
  ++g.sequence.count;
  attach(thread, g);
  out_.started(thread);
}

void Replay::destroy(Thread& thread) {
  out_.exited(thread);
  entities_.remove(*thread.g);
  thread.g = nullptr;
}

// Go's reader makes three transitions of it, a nanosecond apart.
void Replay::switchCoroutine(Thread& thread) {
  current(thread, GoStatus::Running);
  out_.switchedTo(thread, *named_);
  out_.advanceTo(record_->time);
  if (record_->type == Type::GoSwitchDestroy) {
    destroy(thread);
  } else {
    out_.suspended(thread);
    leave(thread, GoStatus::Waiting);
  }
  out_.advanceTo(record_->time);
  start(thread, *named_);
}

void Replay::applyToSyscall(Thread& thread) {
  if (record_->type == Type::GoSyscallBegin) {
    current(thread, GoStatus::Running).status = GoStatus::Syscall;
    require(thread.p->sequence.precedes({generation_, arg(0)}), "is out of sequence with its P's events");
    ++thread.p->sequence.count;
    thread.p->status = ProcStatus::Syscall;
    return out_.enteredSyscall(thread, record_->index(1));
  }
  Goroutine& g = current(thread, GoStatus::Syscall);
  if (record_->type == Type::GoSyscallEndBlocked) {
    out_.leftSyscall(thread, true);
    return leave(thread, GoStatus::Runnable);
  }
  require(thread.p == nullptr || thread.p->status == ProcStatus::Syscall,
          "finds its P outside a system call");
  if (record_->type == Type::GoSyscallEnd) {
    g.status = GoStatus::Running;
    thread.p->status = ProcStatus::Running;
    return out_.leftSyscall(thread, false);
  }
  if (thread.p != nullptr) {
    out_.releasedProc(thread, *thread.p, false);
    detach(*thread.p, ProcStatus::Abandoned);
  }
  entities_.expectAgain(g.goid);
  destroy(thread);
}

void Replay::applyToCycle(const Thread& thread) {
  gcSequence_ = arg(0);
  const Collector before = collector_;
  collector_ = record_->type == Type::GcEnd ? Collector::Off : Collector::On;
  if (record_->type == Type::GcBegin) {
    require(before != Collector::On, "comes inside a cycle");
    out_.startedCycle(thread, record_->index(1));
  } else if (record_->type == Type::GcActive && inFirstGeneration()) {
    require(before == Collector::Unknown, "is not the collector's first event");
    out_.foundCycle(thread);
  } else {
    require(before == Collector::On, "comes outside a cycle");
    if (record_->type == Type::GcEnd) out_.finishedCycle(thread);
  }
}

void Replay::toggle(bool& open, bool opens) const {
  require(open != opens, opens ? "comes twice without an end" : "has no beginning");
  open = opens;
}

// Each generation repeats which ranges are open. For the first, that is their beginning.
void Replay::restate(bool& open) const {
  if (inFirstGeneration()) return toggle(open, true);
  require(open, "has no beginning");
}

void Replay::applyToRange(Thread& thread) {
  switch (record_->type) {
    case Type::StwBegin:
      toggle(thread.g->stopping, true);
      return out_.requestedStop(thread, record_->index(0), record_->index(1));
    case Type::StwEnd:
      toggle(thread.g->stopping, false);
      return out_.restartedWorld(thread);
    case Type::AssistBegin:
      toggle(thread.g->assisting, true);
      return out_.beganWork(thread, *thread.g, GcRole::Assist);
    case Type::AssistEnd:
      toggle(thread.g->assisting, false);
      return out_.endedWork(thread, GcRole::Assist);
    case Type::AssistActive: {
      Goroutine* g = entities_.findGoroutine(arg(0));
      require(g != nullptr && g->status != GoStatus::Unknown, "names a goroutine that has no status");
      restate(g->assisting);
      return out_.beganWork(thread, *g, GcRole::Assist);
    }
    case Type::SweepBegin:
      toggle(thread.p->sweeping, true);
      if (thread.g != nullptr) out_.beganWork(thread, *thread.g, GcRole::Sweep);
      return;
    case Type::SweepEnd:
      toggle(thread.p->sweeping, false);
      return out_.endedWork(thread, GcRole::Sweep);
    default: {  // SweepActive
      Proc* p = entities_.findProc(arg(0));
      require(p != nullptr && p->status != ProcStatus::Unknown, "names a P that has no status");
      return restate(p->sweeping);
    }
  }
}

void Replay::annotate(Thread& thread) {
  switch (record_->type) {
    case Type::GoLabel:
      if (const auto role = workerRoleOf(symbols_.string(record_->index(0))))
        out_.beganWork(thread, *thread.g, *role);
      return;
    case Type::TaskBegin: {
      require(tasks_.find(arg(0)) == nullptr, "begins a task that is open");
      const NameId label = symbols_.spanLabel(record_->index(2));
      tasks_[arg(0)] = {label, out_.now()};
      return out_.beganTask(thread, arg(0), arg(1), label);
    }
    case Type::TaskEnd: {
      const OpenTask* task = tasks_.find(arg(0));
      if (task == nullptr) return;  // it began before the trace, or is ended twice
      out_.endedTask(thread, arg(0), task->label, task->begin);
      tasks_.erase(arg(0));
      return;
    }
    case Type::Log:
      return out_.logged(thread, symbols_.logLabel(record_->index(1), record_->index(2)), arg(0));
    case Type::RegionBegin:
      thread.g->regions.push_back({arg(0), symbols_.fingerprint(record_->index(1)),
                                   symbols_.spanLabel(record_->index(1)), out_.now()});
      return out_.beganRegion(thread, thread.g->regions.back().name);
    case Type::RegionEnd: {
      std::vector<Region>& regions = thread.g->regions;
      if (regions.empty()) return;  // it began before the trace
      require(regions.back().task == arg(0) &&
                  regions.back().fingerprint == symbols_.fingerprint(record_->index(1)),
              "does not match the innermost open region");
      out_.endedRegion(thread, regions.back(), true);
      return regions.pop_back();
    }
    default:
      return;
  }
}

}  // namespace gmpsim::gotrace
