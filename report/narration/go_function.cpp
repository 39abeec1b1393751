// Where to find each event in Go 1.26's source.
#include "report/message.hpp"
#include "report/narration/sentence.hpp"

namespace gmpsim {
namespace {

std::string_view goFunctionFor(MoveCause cause) {
  switch (cause) {
    case MoveCause::Go:
    case MoveCause::Ready:
    case MoveCause::Kicked:
      return "runqput";
    case MoveCause::Yield:
    case MoveCause::Preempted:
      return "goschedImpl";
    case MoveCause::SyscallExit:
      return "exitsyscallNoP";
    case MoveCause::Inject:
      return "injectglist";
    case MoveCause::Overflow:
      return "runqputslow";
    case MoveCause::Pick:
      return "runqget";
    case MoveCause::Fairness:
      return "globrunqget";
    case MoveCause::GlobalBatch:
      return "globrunqgetbatch";
    case MoveCause::Steal:
      return "runqsteal";
    case MoveCause::Resize:
      return "procresize";
    case MoveCause::Dump:
      return "runqdrain";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(Call call, std::string_view otherwise) {
  switch (call) {
    case Call::Blocking:
    case Call::WaitFd:
    case Call::Unknown:
      return otherwise;
    case Call::Cgo:
      return "runtime.cgocall";
    case Call::Read:
      return "poll.(*FD).Read";
    case Call::Write:
      return "poll.(*FD).Write";
    case Call::Accept:
      return "poll.(*FD).Accept";
    case Call::Connect:
      return "net.(*netFD).connect";
    case Call::Listen:
      return "net.(*netFD).listenStream";
    case Call::Close:
      return "poll.(*FD).destroy";
    case Call::Cancel:
      return "poll.(*FD).waitIO";
    case Call::Shutdown:
      return "poll.(*FD).Shutdown";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(PCause cause) {
  switch (cause) {
    case PCause::Acquire:
    case PCause::Claim:
      return "pidleget";
    case PCause::NoWork:
      return "pidleput";
    case PCause::Handoff:
      return "handoffp";
    case PCause::Retake:
      return "retake";
    case PCause::LockedThread:
      return "stoplockedm";
    case PCause::StopTheWorld:
      return "stopTheWorldWithSema";
    case PCause::StartTheWorld:
    case PCause::Resize:
      return "procresize";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(ReadyCause cause) {
  switch (cause) {
    case ReadyCause::Netpoll:
      return "netpollready";
    case ReadyCause::Timer:
    case ReadyCause::Deadline:
    case ReadyCause::Close:
    case ReadyCause::Channel:
    case ReadyCause::Mutex:
    case ReadyCause::WaitGroup:
    case ReadyCause::Pool:
    case ReadyCause::Answer:
    case ReadyCause::FdLock:
    case ReadyCause::Gc:
    case ReadyCause::System:
    case ReadyCause::Unknown:
      return "goready";
    case ReadyCause::ParkRefused:
      return "park_m";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(YieldCause cause) {
  switch (cause) {
    case YieldCause::Gosched:
      return "gosched_m";
    case YieldCause::Preempted:
      return "gopreempt_m";
    case YieldCause::Handoff:
      return "goyield_m";
    case YieldCause::SyscallExit:
      return "exitsyscallNoP";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(StartCause cause) {
  switch (cause) {
    case StartCause::Boot:
      return "mstart";
    case StartCause::Sysmon:
      return "newm";
    case StartCause::Wakep:
      return "wakep";
    case StartCause::Handoff:
      return "handoffp";
    case StartCause::Inject:
      return "injectglist";
    case StartCause::StartTheWorld:
      return "startTheWorldWithSema";
    case StartCause::LockedThread:
      return "startlockedm";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(MStatus status) {
  switch (status) {
    case MStatus::Exited:
      return "mexit";
    case MStatus::Starting:
      return "startm";
    case MStatus::Active:
      return "schedule";
    case MStatus::Parked:
      return "stopm";
    case MStatus::LockedWait:
      return "stoplockedm";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(SpinCause cause) {
  switch (cause) {
    case SpinCause::Search:
    case SpinCause::NeedSpinning:
    case SpinCause::Recheck:
    case SpinCause::AfterPoll:
      return "becomeSpinning";
    case SpinCause::FoundWork:
      return "resetspinning";
    case SpinCause::GaveUp:
      return "findRunnable";
    case SpinCause::WorldStop:
      return "gcstopm";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(Requester by) {
  switch (by) {
    case Requester::Sysmon:
    case Requester::GcWorker:
      return "retake";
    case Requester::StopTheWorld:
      return "stopTheWorldWithSema";
    case Requester::ForEachP:
      return "forEachP";
    case Requester::SyscallExit:
      return "exitsyscallTryGetP";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(TimerOp op) {
  switch (op) {
    case TimerOp::Armed:
      return "(*timer).modify";
    case TimerOp::Stopped:
      return "(*timer).stop";
    case TimerOp::Fired:
      return "(*timers).run";
    case TimerOp::Moved:
      return "(*timers).take";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(WordCause cause) {
  switch (cause) {
    case WordCause::Open:
      return "poll_runtime_pollOpen";
    case WordCause::Reset:
      return "poll_runtime_pollReset";
    case WordCause::Consume:
    case WordCause::Announce:
    case WordCause::Resume:
      return "netpollblock";
    case WordCause::Commit:
      return "netpollblockcommit";
    case WordCause::Io:
    case WordCause::Deadline:
    case WordCause::Close:
      return "netpollunblock";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(SetOp op) {
  switch (op) {
    case SetOp::WakeUp:
      return "netpollwakeup";
    case SetOp::Added:
    case SetOp::Refused:
      return "netpollopen";
    case SetOp::Armed:
      return "netpollarm";
    case SetOp::Removed:
      return "netpollclose";
    case SetOp::Passed:
      return "netpoll";
  }
  unknownEnumerator();
}

// Go has no io_uring, so these are what does the like on Windows.
std::string_view goFunctionFor(OperationStage stage) {
  switch (stage) {
    case OperationStage::Started:
    case OperationStage::Queued:
    case OperationStage::Ended:
      return "poll.(*FD).execIO";
    case OperationStage::Cancelling:
      return "poll.(*FD).waitIO";
    case OperationStage::Completed:
      return "netpoll";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(GcPhase phase) {
  switch (phase) {
    case GcPhase::Started:
    case GcPhase::Marking:
      return "gcStart";
    case GcPhase::Finished:
      return "gcMarkTermination";
    case GcPhase::Swept:
      return "bgsweep";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(GcRole role) {
  switch (role) {
    case GcRole::Dedicated:
    case GcRole::Fractional:
    case GcRole::Idle:
      return "gcBgMarkWorker";
    case GcRole::Assist:
      return "gcAssistAlloc";
    case GcRole::Sweep:
      return "sweepone";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(ChanOp op) {
  switch (op) {
    case ChanOp::Send:
      return "chansend";
    case ChanOp::Recv:
      return "chanrecv";
    case ChanOp::Close:
      return "closechan";
  }
  unknownEnumerator();
}

std::string_view goFunctionFor(MutexOp op) {
  switch (op) {
    case MutexOp::Locked:
      return "sync.(*Mutex).Lock";
    case MutexOp::Unlocked:
      return "sync.(*Mutex).Unlock";
    case MutexOp::Spin:
    case MutexOp::Starving:
    case MutexOp::Normal:
      return "sync.(*Mutex).lockSlow";
    case MutexOp::ReadLocked:
      return "sync.(*RWMutex).RLock";
    case MutexOp::ReadUnlocked:
      return "sync.(*RWMutex).RUnlock";
    case MutexOp::WriteLocked:
      return "sync.(*RWMutex).Lock";
    case MutexOp::WriteUnlocked:
      return "sync.(*RWMutex).Unlock";
  }
  unknownEnumerator();
}

}  // namespace

std::string_view goFunction(const Event& event) {
  switch (event.kind()) {
    case Kind::RunEnd:
      return event.as<ev::RunEnd>().outcome == Outcome::Deadlock ? "checkdead" : "";
    case Kind::Procs:
      return "procresize";
    case Kind::GCreate:
      return "newproc";
    case Kind::GRun:
      return "execute";
    case Kind::GYield:
      return goFunctionFor(event.as<ev::GYield>().cause);
    case Kind::GPark:
      return "gopark";
    case Kind::GReady:
      return goFunctionFor(event.as<ev::GReady>().cause);
    case Kind::GSyscall:
      return goFunctionFor(event.as<ev::GSyscall>().call, "entersyscall");
    case Kind::GSysret:
      return goFunctionFor(event.as<ev::GSysret>().call, "exitsyscall");
    case Kind::GExit:
      return "goexit0";
    case Kind::GLockThread:
      return event.as<ev::GLockThread>().locked ? "LockOSThread" : "UnlockOSThread";
    case Kind::QueueMove:
      return goFunctionFor(event.as<ev::QueueMove>().cause);
    case Kind::Batch:
      return goFunctionFor(event.as<ev::Batch>().cause);
    case Kind::Steal:
      return "stealWork";
    case Kind::Find:
      return "findRunnable";
    case Kind::PState:
      if (event.as<ev::PState>().to == PStatus::Running) return "acquirep";
      return goFunctionFor(event.as<ev::PState>().cause);
    case Kind::MStart:
      return goFunctionFor(event.as<ev::MStart>().cause);
    case Kind::MState:
      return goFunctionFor(event.as<ev::MState>().to);
    case Kind::MSpin:
      return goFunctionFor(event.as<ev::MSpin>().cause);
    case Kind::Sysmon:
      return "sysmon";
    case Kind::Preempt:
      return "preemptone";
    case Kind::Retake:
      return goFunctionFor(event.as<ev::Retake>().by);
    case Kind::Timer:
      return goFunctionFor(event.as<ev::Timer>().op);
    case Kind::PollInit:
      return "netpollinit";
    case Kind::PollBlock:
    case Kind::Poll:
    case Kind::PollEvent:
      return "netpoll";
    case Kind::PollSet:
      return goFunctionFor(event.as<ev::PollSet>().op);
    case Kind::Operation:
      return goFunctionFor(event.as<ev::Operation>().stage);
    case Kind::PollBreak:
      return "netpollBreak";
    case Kind::PdOpen:
      return "poll_runtime_pollOpen";
    case Kind::PdWord:
      return goFunctionFor(event.as<ev::PdWord>().cause);
    case Kind::PdDeadline:
      return event.as<ev::PdDeadline>().op == DeadlineOp::Expired ? "netpolldeadlineimpl"
                                                                  : "poll_runtime_pollSetDeadline";
    case Kind::PdEvict:
      return "poll_runtime_pollUnblock";
    case Kind::PdFree:
      return "poll_runtime_pollClose";
    case Kind::Stw:
      return event.as<ev::Stw>().phase == StwPhase::Restarted ? "startTheWorldWithSema"
                                                              : "stopTheWorldWithSema";
    case Kind::Gc:
      return goFunctionFor(event.as<ev::Gc>().phase);
    case Kind::GcWork:
      return goFunctionFor(event.as<ev::GcWork>().role);
    case Kind::Heap:
      return "mallocgc";
    case Kind::Memory:
      return "memoryLimitHeapGoal";
    case Kind::GcLimiter:
      return "gcCPULimiter.update";
    case Kind::Chan:
      return goFunctionFor(event.as<ev::Chan>().op);
    case Kind::Mutex:
      return goFunctionFor(event.as<ev::Mutex>().op);
    case Kind::Accepted:
      return "poll.(*FD).Accept";
    case Kind::GExisting:
    case Kind::GStack:
    case Kind::Hold:
    case Kind::Actor:
    case Kind::Step:
    case Kind::Mark:
    case Kind::SpanBegin:
    case Kind::SpanEnd:
    case Kind::Conn:
    case Kind::RequestStart:
    case Kind::RequestArrive:
    case Kind::RequestDone:
    case Kind::RequestWait:
    case Kind::RequestRetry:
    case Kind::RequestResume:
    case Kind::StreamEnd:
    case Kind::ReadyList:
    case Kind::Notice:
    case Kind::Submission:
    case Kind::Descheduled:
    case Kind::CpuWait:
    case Kind::Throttle:
    case Kind::FdLevel:
    case Kind::Quiescent:
    case Kind::Tape:
    case Kind::Reply:
    case Kind::GNamed:
    case Kind::GWaiting:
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
      return "";
  }
  unknownEnumerator();
}

}  // namespace gmpsim
