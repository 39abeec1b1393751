// Where to find each event in Go 1.26's source.
#include "report/narration/phrases.hpp"
#include "report/narration/sentence.hpp"

namespace gmpsim {
namespace {

const char* moveFunction(MoveCause cause) {
  return phrases::textFor(cause, "runqput", "runqput", "runqput", "goschedImpl", "goschedImpl",
                          "exitsyscallNoP", "injectglist", "runqputslow", "runqget", "globrunqget",
                          "globrunqgetbatch", "runqsteal", "procresize", "runqdrain");
}

const char* callFunction(Call call, const char* otherwise) {
  return phrases::textFor(call, otherwise, "poll.(*FD).Read", "poll.(*FD).Write", "poll.(*FD).Accept",
                          "net.(*netFD).connect", "net.(*netFD).listenStream", "poll.(*FD).destroy",
                          "poll.(*FD).Shutdown", otherwise, otherwise);
}

const char* stateFunction(const ev::PState& state) {
  if (state.to == PStatus::Running) return "acquirep";
  return phrases::textFor(state.cause, "pidleget", "pidleget", "pidleput", "handoffp", "retake",
                          "stoplockedm", "stopTheWorldWithSema", "procresize", "procresize");
}

}  // namespace

std::string_view goFunction(const Event& event) {
  using phrases::textFor;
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
      return textFor(event.as<ev::GYield>().cause, "gosched_m", "gopreempt_m", "goyield_m", "exitsyscallNoP");
    case Kind::GPark:
      return "gopark";
    case Kind::GReady: {
      const ReadyCause cause = event.as<ev::GReady>().cause;
      return cause == ReadyCause::Netpoll ? "netpollready"
                                          : (cause == ReadyCause::ParkRefused ? "park_m" : "goready");
    }
    case Kind::GSyscall:
      return callFunction(event.as<ev::GSyscall>().call, "entersyscall");
    case Kind::GSysret:
      return callFunction(event.as<ev::GSysret>().call, "exitsyscall");
    case Kind::GExit:
      return "goexit0";
    case Kind::GLockThread:
      return event.as<ev::GLockThread>().locked ? "LockOSThread" : "UnlockOSThread";
    case Kind::QueueMove:
      return moveFunction(event.as<ev::QueueMove>().cause);
    case Kind::Batch:
      return moveFunction(event.as<ev::Batch>().cause);
    case Kind::Steal:
      return "stealWork";
    case Kind::Find:
      return "findRunnable";
    case Kind::PState:
      return stateFunction(event.as<ev::PState>());
    case Kind::MStart:
      return textFor(event.as<ev::MStart>().cause, "mstart", "newm", "wakep", "handoffp", "injectglist",
                     "startTheWorldWithSema", "startlockedm");
    case Kind::MState:
      return textFor(event.as<ev::MState>().to, "mexit", "startm", "schedule", "stopm", "stoplockedm");
    case Kind::MSpin:
      return textFor(event.as<ev::MSpin>().cause, "becomeSpinning", "becomeSpinning", "becomeSpinning",
                     "becomeSpinning", "resetspinning", "findRunnable", "gcstopm");
    case Kind::Sysmon:
      return "sysmon";
    case Kind::Preempt:
      return "preemptone";
    case Kind::Retake:
      return textFor(event.as<ev::Retake>().by, "retake", "stopTheWorldWithSema", "forEachP", "retake",
                     "exitsyscallTryGetP");
    case Kind::Timer:
      return textFor(event.as<ev::Timer>().op, "(*timer).modify", "(*timer).stop", "(*timers).run",
                     "(*timers).take");
    case Kind::PollInit:
      return "netpollinit";
    case Kind::PollBlock:
    case Kind::Poll:
    case Kind::PollEvent:
      return "netpoll";
    case Kind::PollBreak:
      return "netpollBreak";
    case Kind::PdOpen:
      return "poll_runtime_pollOpen";
    case Kind::PdWord:
      return textFor(event.as<ev::PdWord>().cause, "poll_runtime_pollOpen", "poll_runtime_pollReset",
                     "netpollblock", "netpollblock", "netpollblockcommit", "netpollblock", "netpollunblock",
                     "netpollunblock", "netpollunblock");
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
      return textFor(event.as<ev::Gc>().phase, "gcStart", "gcStart", "gcMarkTermination", "bgsweep");
    case Kind::GcWork:
      return textFor(event.as<ev::GcWork>().role, "gcBgMarkWorker", "gcBgMarkWorker", "gcBgMarkWorker",
                     "gcAssistAlloc", "sweepone");
    case Kind::Heap:
      return "mallocgc";
    case Kind::Chan:
      return textFor(event.as<ev::Chan>().op, "chansend", "chanrecv", "closechan");
    case Kind::Mutex:
      return textFor(event.as<ev::Mutex>().op, "sync.(*Mutex).Lock", "sync.(*Mutex).Unlock",
                     "sync.(*Mutex).lockSlow", "sync.(*Mutex).lockSlow", "sync.(*Mutex).lockSlow");
    case Kind::Accepted:
      return "poll.(*FD).Accept";
    default:
      return "";
  }
}

}  // namespace gmpsim
