#include "report/terms.hpp"

#include "report/message.hpp"

namespace gmpsim {

std::string termFor(GStatus value) {
  switch (value) {
    case GStatus::Dead:
      return say("term.g_status.dead", "dead");
    case GStatus::Runnable:
      return say("term.g_status.runnable", "runnable");
    case GStatus::Running:
      return say("term.g_status.running", "running");
    case GStatus::Waiting:
      return say("term.g_status.waiting", "waiting");
    case GStatus::Syscall:
      return say("term.g_status.syscall", "syscall");
  }
  unknownEnumerator();
}

std::string termFor(PStatus value) {
  switch (value) {
    case PStatus::Dead:
      return say("term.p_status.dead", "dead");
    case PStatus::Stopped:
      return say("term.p_status.stopped", "stopped");
    case PStatus::Idle:
      return say("term.p_status.idle", "idle");
    case PStatus::Loose:
      return say("term.p_status.loose", "loose");
    case PStatus::Running:
      return say("term.p_status.running", "running");
  }
  unknownEnumerator();
}

std::string termFor(MStatus value) {
  switch (value) {
    case MStatus::Exited:
      return say("term.m_status.exited", "exited");
    case MStatus::Starting:
      return say("term.m_status.starting", "starting");
    case MStatus::Active:
      return say("term.m_status.active", "active");
    case MStatus::Parked:
      return say("term.m_status.parked", "parked");
    case MStatus::LockedWait:
      return say("term.m_status.locked_wait", "locked_wait");
  }
  unknownEnumerator();
}

std::string termFor(Queue value) {
  switch (value) {
    case Queue::None:
      return say("term.queue.none", "none");
    case Queue::Runnext:
      return say("term.queue.runnext", "runnext");
    case Queue::Ring:
      return say("term.queue.ring", "local run queue");
    case Queue::Global:
      return say("term.queue.global", "global");
    case Queue::GlobalFront:
      return say("term.queue.global_front", "global_front");
  }
  unknownEnumerator();
}

std::string termFor(MoveCause value) {
  switch (value) {
    case MoveCause::Go:
      return say("term.move_cause.go", "go");
    case MoveCause::Ready:
      return say("term.move_cause.ready", "ready");
    case MoveCause::Kicked:
      return say("term.move_cause.kicked", "kicked");
    case MoveCause::Yield:
      return say("term.move_cause.yield", "yield");
    case MoveCause::Preempted:
      return say("term.move_cause.preempted", "preempted");
    case MoveCause::SyscallExit:
      return say("term.move_cause.syscall_exit", "syscall_exit");
    case MoveCause::Inject:
      return say("term.move_cause.inject", "inject");
    case MoveCause::Overflow:
      return say("term.move_cause.overflow", "overflow");
    case MoveCause::Pick:
      return say("term.move_cause.pick", "pick");
    case MoveCause::Fairness:
      return say("term.move_cause.fairness", "fairness");
    case MoveCause::GlobalBatch:
      return say("term.move_cause.global_batch", "global_batch");
    case MoveCause::Steal:
      return say("term.move_cause.steal", "steal");
    case MoveCause::Resize:
      return say("term.move_cause.resize", "resize");
    case MoveCause::Dump:
      return say("term.move_cause.dump", "dump");
  }
  unknownEnumerator();
}

std::string termFor(StealResult value) {
  switch (value) {
    case StealResult::Nothing:
      return say("term.steal_result.nothing", "nothing");
    case StealResult::Ring:
      return say("term.steal_result.ring", "local run queue");
    case StealResult::Runnext:
      return say("term.steal_result.runnext", "runnext");
    case StealResult::Timer:
      return say("term.steal_result.timer", "timer");
    case StealResult::WorldStop:
      return say("term.steal_result.world_stop", "world_stop");
  }
  unknownEnumerator();
}

std::string termFor(WaitReason value) {
  switch (value) {
    case WaitReason::NetRead:
      return say("term.wait_reason.net_read", "net_read");
    case WaitReason::NetWrite:
      return say("term.wait_reason.net_write", "net_write");
    case WaitReason::Sleep:
      return say("term.wait_reason.sleep", "sleep");
    case WaitReason::ChanSend:
      return say("term.wait_reason.chan_send", "chan_send");
    case WaitReason::ChanRecv:
      return say("term.wait_reason.chan_recv", "chan_recv");
    case WaitReason::Select:
      return say("term.wait_reason.select", "select");
    case WaitReason::Mutex:
      return say("term.wait_reason.mutex", "mutex");
    case WaitReason::Pool:
      return say("term.wait_reason.pool", "pool");
    case WaitReason::Answer:
      return say("term.wait_reason.answer", "answer");
    case WaitReason::WaitGroup:
      return say("term.wait_reason.wait_group", "wait_group");
    case WaitReason::FdLock:
      return say("term.wait_reason.fd_lock", "fd_lock");
    case WaitReason::FdClose:
      return say("term.wait_reason.fd_close", "fd_close");
    case WaitReason::GcWorkerIdle:
      return say("term.wait_reason.gc_worker_idle", "gc_worker_idle");
    case WaitReason::GcAssist:
      return say("term.wait_reason.gc_assist", "gc_assist");
    case WaitReason::GcCycle:
      return say("term.wait_reason.gc_cycle", "gc_cycle");
    case WaitReason::WorldLock:
      return say("term.wait_reason.world_lock", "world_lock");
    case WaitReason::System:
      return say("term.wait_reason.system", "system");
    case WaitReason::Network:
      return say("term.wait_reason.network", "network");
    case WaitReason::Sync:
      return say("term.wait_reason.sync", "sync");
    case WaitReason::Preempted:
      return say("term.wait_reason.preempted", "preempted");
    case WaitReason::Unknown:
      return say("term.wait_reason.unknown", "unknown");
  }
  unknownEnumerator();
}

std::string termFor(Call value) {
  switch (value) {
    case Call::Blocking:
      return say("term.call.blocking", "blocking");
    case Call::Read:
      return say("term.call.read", "read");
    case Call::Write:
      return say("term.call.write", "write");
    case Call::Accept:
      return say("term.call.accept", "accept");
    case Call::Connect:
      return say("term.call.connect", "connect");
    case Call::Listen:
      return say("term.call.listen", "listen");
    case Call::Close:
      return say("term.call.close", "close");
    case Call::Shutdown:
      return say("term.call.shutdown", "shutdown");
    case Call::WaitFd:
      return say("term.call.wait_fd", "wait_fd");
    case Call::Cgo:
      return say("term.call.cgo", "cgo");
    case Call::Cancel:
      return say("term.call.cancel", "cancel");
    case Call::Unknown:
      return say("term.call.unknown", "unknown");
  }
  unknownEnumerator();
}

std::string termFor(IoError value) {
  switch (value) {
    case IoError::None:
      return say("term.io_error.none", "none");
    case IoError::Again:
      return say("term.io_error.again", "again");
    case IoError::Eof:
      return say("term.io_error.eof", "eof");
    case IoError::Reset:
      return say("term.io_error.reset", "reset");
    case IoError::BrokenPipe:
      return say("term.io_error.broken_pipe", "broken_pipe");
    case IoError::Refused:
      return say("term.io_error.refused", "refused");
    case IoError::Deadline:
      return say("term.io_error.deadline", "deadline");
    case IoError::Closed:
      return say("term.io_error.closed", "closed");
    case IoError::Interrupted:
      return say("term.io_error.interrupted", "interrupted");
    case IoError::Aborted:
      return say("term.io_error.aborted", "aborted");
    case IoError::InProgress:
      return say("term.io_error.in_progress", "in_progress");
    case IoError::NoDescriptors:
      return say("term.io_error.no_descriptors", "no_descriptors");
    case IoError::AddressInUse:
      return say("term.io_error.address_in_use", "address_in_use");
    case IoError::Other:
      return say("term.io_error.other", "other");
    case IoError::Unsolicited:
      return say("term.io_error.unsolicited", "unsolicited");
    case IoError::Timeout:
      return say("term.io_error.timeout", "timeout");
    case IoError::ChannelClosed:
      return say("term.io_error.channel_closed", "channel_closed");
    case IoError::Cancelled:
      return say("term.io_error.cancelled", "cancelled");
    case IoError::FdSetFull:
      return say("term.io_error.fd_set_full", "fd_set_full");
    case IoError::ChannelFull:
      return say("term.io_error.channel_full", "channel_full");
  }
  unknownEnumerator();
}

std::string termFor(Direction value) {
  switch (value) {
    case Direction::Read:
      return say("term.direction.read", "read");
    case Direction::Write:
      return say("term.direction.write", "write");
    case Direction::Both:
      return say("term.direction.both", "both");
  }
  unknownEnumerator();
}

std::string termFor(Word value) {
  switch (value) {
    case Word::Nil:
      return say("term.word.nil", "pdNil");
    case Word::Ready:
      return say("term.word.ready", "pdReady");
    case Word::Wait:
      return say("term.word.wait", "pdWait");
    case Word::Parked:
      return say("term.word.parked", "parked");
  }
  unknownEnumerator();
}

std::string termFor(WordCause value) {
  switch (value) {
    case WordCause::Open:
      return say("term.word_cause.open", "open");
    case WordCause::Reset:
      return say("term.word_cause.reset", "reset");
    case WordCause::Consume:
      return say("term.word_cause.consume", "consume");
    case WordCause::Announce:
      return say("term.word_cause.announce", "announce");
    case WordCause::Commit:
      return say("term.word_cause.commit", "commit");
    case WordCause::Resume:
      return say("term.word_cause.resume", "resume");
    case WordCause::Io:
      return say("term.word_cause.io", "io");
    case WordCause::Deadline:
      return say("term.word_cause.deadline", "deadline");
    case WordCause::Close:
      return say("term.word_cause.close", "close");
  }
  unknownEnumerator();
}

std::string termFor(TimerOp value) {
  switch (value) {
    case TimerOp::Armed:
      return say("term.timer_op.armed", "armed");
    case TimerOp::Stopped:
      return say("term.timer_op.stopped", "stopped");
    case TimerOp::Fired:
      return say("term.timer_op.fired", "fired");
    case TimerOp::Moved:
      return say("term.timer_op.moved", "moved");
  }
  unknownEnumerator();
}

std::string termFor(StwPhase value) {
  switch (value) {
    case StwPhase::Requested:
      return say("term.stw_phase.requested", "requested");
    case StwPhase::Stopped:
      return say("term.stw_phase.stopped", "stopped");
    case StwPhase::Restarted:
      return say("term.stw_phase.restarted", "restarted");
  }
  unknownEnumerator();
}

std::string termFor(GcPhase value) {
  switch (value) {
    case GcPhase::Started:
      return say("term.gc_phase.started", "started");
    case GcPhase::Marking:
      return say("term.gc_phase.marking", "marking");
    case GcPhase::Finished:
      return say("term.gc_phase.finished", "finished");
    case GcPhase::Swept:
      return say("term.gc_phase.swept", "swept");
  }
  unknownEnumerator();
}

std::string termFor(GcRole value) {
  switch (value) {
    case GcRole::Dedicated:
      return say("term.gc_role.dedicated", "dedicated");
    case GcRole::Fractional:
      return say("term.gc_role.fractional", "fractional");
    case GcRole::Idle:
      return say("term.gc_role.idle", "idle");
    case GcRole::Assist:
      return say("term.gc_role.assist", "assist");
    case GcRole::Sweep:
      return say("term.gc_role.sweep", "sweep");
  }
  unknownEnumerator();
}

std::string termFor(Outcome value) {
  switch (value) {
    case Outcome::Finished:
      return say("term.outcome.finished", "finished");
    case Outcome::Deadlock:
      return say("term.outcome.deadlock", "deadlock");
    case Outcome::Panic:
      return say("term.outcome.panic", "panic");
    case Outcome::Stalled:
      return say("term.outcome.stalled", "stalled");
    case Outcome::Interrupted:
      return say("term.outcome.interrupted", "interrupted");
  }
  unknownEnumerator();
}

std::string termFor(Cause value) {
  switch (value) {
    case Cause::Unpolled:
      return say("term.cause.unpolled", "unpolled");
    case Cause::Runnable:
      return say("term.cause.runnable", "runnable");
    case Cause::Running:
      return say("term.cause.running", "running");
    case Cause::Stw:
      return say("term.cause.stw", "stw");
    case Cause::Assist:
      return say("term.cause.assist", "assist");
    case Cause::Throttled:
      return say("term.cause.throttled", "throttled");
    case Cause::Syscall:
      return say("term.cause.syscall", "syscall");
    case Cause::Sync:
      return say("term.cause.sync", "sync");
    case Cause::Sleep:
      return say("term.cause.sleep", "sleep");
    case Cause::Network:
      return say("term.cause.network", "network");
    case Cause::TimerLate:
      return say("term.cause.timer_late", "timer_late");
    case Cause::Gc:
      return say("term.cause.gc", "gc");
    case Cause::Neighbour:
      return say("term.cause.neighbour", "neighbour");
    case Cause::Descheduled:
      return say("term.cause.descheduled", "descheduled");
    case Cause::Client:
      return say("term.cause.client", "client");
  }
  unknownEnumerator();
}

}  // namespace gmpsim
