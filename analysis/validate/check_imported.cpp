// The checks on a trace that Go recorded.
#include "analysis/validate/checker.hpp"

namespace gmpsim {

// Go records who runs where, and little of why.
void Checker::checkImported(const Event& event) {
  const PId held = m_ != nullptr ? m_->p : kNoP;
  const GId current = m_ != nullptr ? m_->g : kNoG;
  switch (event.kind()) {
    case Kind::GCreate:
    case Kind::GExisting:
      require(g_ == nullptr, Violation::GoroutineExists, event.g);
      return;
    case Kind::GRun:
      requireStatus(GStatus::Runnable);
      require(current == kNoG, Violation::ThreadStillRunning, event.m, current);
      require(held != kNoP && held == event.p, Violation::RunOnUnheldP, event.m, event.g);
      return;
    case Kind::GYield:
    case Kind::GPark:
    case Kind::GExit:
    case Kind::GSyscall:
      requireOnThread(GStatus::Running);
      return;
    case Kind::GSysret:
      requireOnThread(GStatus::Syscall);
      return;
    case Kind::GReady:
    case Kind::GWaiting:
      requireStatus(GStatus::Waiting);
      return;
    case Kind::PState: {
      const auto change = event.as<ev::PState>();
      const PStatus status = state_.p(event.p) != nullptr ? state_.p(event.p)->status : PStatus::Dead;
      require(status == change.from, Violation::WrongPStatus, event.p, status, change.from);
      require(change.to != PStatus::Running || held == kNoP, Violation::ThreadHoldsP, event.m, held);
      return;
    }
    case Kind::Stw:
      return checkStopOrder(event);
    case Kind::RunEnd:
    case Kind::Procs:
    case Kind::GLockThread:
    case Kind::GStack:
    case Kind::QueueMove:
    case Kind::Batch:
    case Kind::Steal:
    case Kind::Find:
    case Kind::MStart:
    case Kind::MState:
    case Kind::MSpin:
    case Kind::Sysmon:
    case Kind::Preempt:
    case Kind::Retake:
    case Kind::Hold:
    case Kind::Timer:
    case Kind::PollInit:
    case Kind::PollBlock:
    case Kind::Poll:
    case Kind::PollEvent:
    case Kind::PollBreak:
    case Kind::PdOpen:
    case Kind::PdWord:
    case Kind::PdDeadline:
    case Kind::PdEvict:
    case Kind::PdFree:
    case Kind::Gc:
    case Kind::GcWork:
    case Kind::Heap:
    case Kind::Memory:
    case Kind::GcLimiter:
    case Kind::Chan:
    case Kind::Mutex:
    case Kind::Actor:
    case Kind::Step:
    case Kind::Mark:
    case Kind::SpanBegin:
    case Kind::SpanEnd:
    case Kind::Accepted:
    case Kind::Conn:
    case Kind::RequestStart:
    case Kind::RequestArrive:
    case Kind::RequestDone:
    case Kind::RequestWait:
    case Kind::RequestRetry:
    case Kind::RequestResume:
    case Kind::StreamEnd:
    case Kind::ReadyList:
    case Kind::Descheduled:
    case Kind::CpuWait:
    case Kind::Throttle:
    case Kind::FdLevel:
    case Kind::Quiescent:
    case Kind::Tape:
    case Kind::Reply:
    case Kind::GNamed:
    case Kind::TaskBegin:
    case Kind::TaskEnd:
    case Kind::CpuSample:
    case Kind::WallClock:
    case Kind::ThreadId:
    case Kind::Unpolled:
    case Kind::ServedArrival:
    case Kind::ServedHandler:
    case Kind::Served:
    case Kind::Pool:
    case Kind::JobSubmit:
    case Kind::JobBegin:
    case Kind::JobEnd:
    case Kind::TaskFailed:
    case Kind::Notice:
    case Kind::PollSet:
    case Kind::Operation:
    case Kind::Submission:
      return;
  }
}

}  // namespace gmpsim
