// The part of tones.hpp that is only a list of words: for each tone, and for the enumerators that no report
// has a term for.
#include "report/message.hpp"
#include "ui/model/tones.hpp"

namespace gmpsim::ui {

std::string toneName(Tone tone) {
  switch (tone) {
    case Tone::None:
      return say("tone.none", "none");
    case Tone::Running:
      return say("tone.running", "running");
    case Tone::Runnable:
      return say("tone.runnable", "runnable");
    case Tone::Network:
      return say("tone.network", "network wait");
    case Tone::Timer:
      return say("tone.timer", "timer wait");
    case Tone::Sync:
      return say("tone.sync", "sync wait");
    case Tone::Syscall:
      return say("tone.syscall", "syscall");
    case Tone::Spinning:
      return say("tone.spinning", "spinning");
    case Tone::Scheduling:
      return say("tone.scheduling", "scheduling");
    case Tone::Gc:
      return say("tone.gc", "GC work");
    case Tone::Stopped:
      return say("tone.stopped", "stopped");
    case Tone::Unpolled:
      return say("tone.unpolled", "unpolled");
    case Tone::OffCpu:
      return say("tone.off_cpu", "no CPU");
    case Tone::Idle:
      return say("tone.idle", "idle");
  }
  unknownEnumerator();
}

std::string toneMeaning(Tone tone) {
  switch (tone) {
    case Tone::None:
      return "";
    case Tone::Running:
      return say("tone_meaning.running", "A goroutine runs its own code, on a thread (M) that holds a P.");
    case Tone::Runnable:
      return say("tone_meaning.runnable", "A goroutine could run, and waits in a queue for a P.");
    case Tone::Network:
      return say("tone_meaning.network",
                 "A goroutine is parked in a pollDesc, or a thread is blocked in the poller.");
    case Tone::Timer:
      return say("tone_meaning.timer", "A goroutine sleeps until its timer fires.");
    case Tone::Sync:
      return say("tone_meaning.sync", "A goroutine is parked on a channel, a mutex or a WaitGroup.");
    case Tone::Syscall:
      return say("tone_meaning.syscall", "A goroutine and its thread are inside a system call.");
    case Tone::Spinning:
      return say("tone_meaning.spinning", "A thread has no work, and looks for some to steal.");
    case Tone::Scheduling:
      return say("tone_meaning.scheduling", "A thread is waking up, or is in the scheduler's own code.");
    case Tone::Gc:
      return say("tone_meaning.gc", "A goroutine marks or sweeps for the garbage collector.");
    case Tone::Stopped:
      return say("tone_meaning.stopped", "The world is stopped: no P runs goroutines.");
    case Tone::Unpolled:
      return say("tone_meaning.unpolled",
                 "A socket is ready in the kernel, and the runtime has not asked yet.");
    case Tone::OffCpu:
      return say("tone_meaning.off_cpu", "The kernel keeps a thread off the CPUs, or the quota freezes all.");
    case Tone::Idle:
      return say("tone_meaning.idle", "Nothing to do: an idle P, a parked thread, a resting GC worker.");
  }
  unknownEnumerator();
}

std::string wordsOf(SocketRole role) {
  switch (role) {
    case SocketRole::Listener:
      return say("socket_role.listener", "listener");
    case SocketRole::Accepted:
      return say("socket_role.accepted", "accepted");
    case SocketRole::Dialed:
      return say("socket_role.dialed", "dialed");
  }
  unknownEnumerator();
}

std::string wordsOf(StartCause cause) {
  switch (cause) {
    case StartCause::Boot:
      return say("start_cause.boot", "boot");
    case StartCause::Sysmon:
      return say("start_cause.sysmon", "sysmon");
    case StartCause::Wakep:
      return say("start_cause.wakep", "wakep");
    case StartCause::Handoff:
      return say("start_cause.handoff", "handoff");
    case StartCause::Inject:
      return say("start_cause.inject", "inject");
    case StartCause::StartTheWorld:
      return say("start_cause.start_the_world", "start the world");
    case StartCause::LockedThread:
      return say("start_cause.locked_thread", "locked thread");
  }
  unknownEnumerator();
}

std::string wordsOf(TimerKind kind) {
  switch (kind) {
    case TimerKind::Sleep:
      return say("timer_kind.sleep", "sleep");
    case TimerKind::Select:
      return say("timer_kind.select", "select");
    case TimerKind::ReadDeadline:
      return say("timer_kind.read_deadline", "read deadline");
    case TimerKind::WriteDeadline:
      return say("timer_kind.write_deadline", "write deadline");
  }
  unknownEnumerator();
}

std::string wordsOf(StwReason reason) {
  switch (reason) {
    case StwReason::SweepTermination:
      return say("stw_reason.sweep_termination", "sweep termination");
    case StwReason::MarkTermination:
      return say("stw_reason.mark_termination", "mark termination");
    case StwReason::Gomaxprocs:
      return say("stw_reason.gomaxprocs", "gomaxprocs");
    case StwReason::Event:
      return say("stw_reason.event", "event");
    case StwReason::Other:
      return say("stw_reason.other", "other");
  }
  unknownEnumerator();
}

std::string wordsOf(EndReason reason) {
  switch (reason) {
    case EndReason::MainReturned:
      return say("end_reason.main_returned", "main returned");
    case EndReason::Duration:
      return say("end_reason.duration", "duration");
    case EndReason::ClientsDone:
      return say("end_reason.clients_done", "clients done");
    case EndReason::AllAsleep:
      return say("end_reason.all_asleep", "all asleep");
    case EndReason::NoProgress:
      return say("end_reason.no_progress", "no progress");
    case EndReason::ThreadLimit:
      return say("end_reason.thread_limit", "thread limit");
    case EndReason::Exception:
      return say("end_reason.exception", "exception");
    case EndReason::Cancelled:
      return say("end_reason.cancelled", "cancelled");
    case EndReason::Finding:
      return say("end_reason.finding", "finding");
    case EndReason::EndOfTrace:
      return say("end_reason.end_of_trace", "end of trace");
  }
  unknownEnumerator();
}

}  // namespace gmpsim::ui
