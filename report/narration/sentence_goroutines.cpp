// The sentences about a goroutine's changes of status.
#include <algorithm>

#include "report/narration/narrator.hpp"

namespace gmpsim::narration {
namespace {

std::string callName(Call call) {
  switch (call) {
    case Call::Blocking:
      return say("call.blocking", "a blocking system call");
    case Call::Read:
      return say("call.read", "read");
    case Call::Write:
      return say("call.write", "write");
    case Call::Accept:
      return say("call.accept", "accept");
    case Call::Connect:
      return say("call.connect", "connect");
    case Call::Listen:
      return say("call.listen", "listen");
    case Call::Close:
      return say("call.close", "close");
    case Call::Shutdown:
      return say("call.shutdown", "shutdown");
    case Call::WaitFd:
      return say("call.wait_fd", "a blocking wait");
    case Call::Cgo:
      return say("call.cgo", "a call into C");
    case Call::Cancel:
      return say("call.cancel", "CancelIoEx");
    case Call::Unknown:
      return say("call.unknown", "a system call");
  }
  unknownEnumerator();
}

std::string callText(const Narrator& narrator, Call call, Fd fd) {
  const std::string_view onWindows = narrator.completes() ? windowsCall(call) : "";
  const std::string name = onWindows.empty() ? callName(call) : std::string(onWindows);
  return fd == kNoFd ? name : say("call.on_socket", "{} on fd{}", name, fd);
}

// `G5 "echo"`, or just `G5`.
std::string namedGoroutine(const Narrator& narrator, NameId name) {
  return name == 0 ? narrator.g : narrator.g + ' ' + narrator.quoted(name);
}

// The same with its role, as the subject of a sentence.
std::string goroutineAndRole(const Narrator& narrator, NameId name, GRole role) {
  const std::string who = namedGoroutine(narrator, name);
  switch (role) {
    case GRole::User:
      return who;
    case GRole::GcWorker:
      return say("noun.goroutine.gc_worker", "{}, a GC worker,", who);
    case GRole::System:
      return say("noun.goroutine.system", "{}, one of the runtime's own,", who);
  }
  unknownEnumerator();
}

std::string pollName(PollSite site) {
  switch (site) {
    case PollSite::None:
      return say("noun.poll.none", "netpoll");
    case PollSite::FindRunnable:
      return say("noun.poll.find_runnable", "a thread in search of work");
    case PollSite::Blocking:
      return say("noun.poll.blocking", "the thread that waited for the network");
    case PollSite::GcIdle:
      return say("noun.poll.gc_idle", "an idle GC worker's poll");
    case PollSite::StartTheWorld:
      return say("noun.poll.start_the_world", "the poll at the restart of the world");
    case PollSite::Sysmon:
      return say("noun.poll.sysmon", "sysmon's poll");
  }
  unknownEnumerator();
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::GCreate& create) {
  const std::string parent =
      create.parent == kNoG ? say("noun.runtime", "the runtime") : gName(create.parent);
  const std::string child = namedGoroutine(narrator, create.name);
  switch (create.role) {
    case GRole::User:
      return narrator.say("event.create.user", "{0} starts a new goroutine, {1}", parent, child);
    case GRole::GcWorker:
      return narrator.say("event.create.gc_worker", "{0} starts {1}, a worker for the garbage collector (GC)",
                          parent, child);
    case GRole::System:
      return narrator.say("event.create.system", "{0} starts {1}, one of the runtime's own goroutines",
                          parent, child);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::GRun& /*run*/) {
  return narrator.say("event.run", "{g} runs on thread {m}, which holds {p}");
}

std::string tell(const Narrator& narrator, const ev::GYield& yield) {
  switch (yield.cause) {
    case YieldCause::Gosched:
      return narrator.say("event.yield.gosched", "{g} calls Gosched to let others run, and stays runnable");
    case YieldCause::Preempted:
      return narrator.say(
          "event.yield.preempted",
          "{g} is preempted: it is made to stop, though it has more to do, and stays runnable");
    case YieldCause::Handoff:
      return narrator.say("event.yield.handoff",
                          "{g} steps aside for the goroutine that it handed a mutex to");
    case YieldCause::SyscallExit:
      return narrator.say(
          "event.yield.syscall_exit",
          "{g} is back from its system call, but its P has been taken and no other is idle, so it must wait");
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::GPark& park) {
  const bool named = park.name != 0;
  const std::string name = named ? narrator.quoted(park.name) : "";
  if (narrator.completes() && (park.reason == WaitReason::NetRead || park.reason == WaitReason::NetWrite))
    return narrator.say(
        "event.park.completion",
        "{g} parks until its operation on {0} completes, which leaves its thread free for other goroutines",
        fdName(park.fd));
  switch (park.reason) {
    case WaitReason::NetRead:
      return narrator.say(
          "event.park.net_read",
          "{g} parks until {0} is readable, which leaves its thread free for other goroutines",
          fdName(park.fd));
    case WaitReason::NetWrite:
      return narrator.say(
          "event.park.net_write",
          "{g} parks until {0} is writable, which leaves its thread free for other goroutines",
          fdName(park.fd));
    case WaitReason::Sleep:
      return narrator.say("event.park.sleep", "{g} parks to sleep, until a timer wakes it");
    case WaitReason::ChanSend:
      return named ? narrator.say("event.park.chan_send_named", "{g} parks until it can send on channel {0}",
                                  name)
                   : narrator.say("event.park.chan_send", "{g} parks until it can send on a channel");
    case WaitReason::ChanRecv:
      return named ? narrator.say("event.park.chan_recv_named",
                                  "{g} parks until it can receive from channel {0}", name)
                   : narrator.say("event.park.chan_recv", "{g} parks until it can receive from a channel");
    case WaitReason::Select:
      return named ? narrator.say("event.park.select_named",
                                  "{g} parks on channel {0}, until its timeout at the latest", name)
                   : narrator.say("event.park.select", "{g} parks in a select");
    case WaitReason::Mutex:
      return named ? narrator.say("event.park.mutex_named", "{g} parks until mutex {0} is free", name)
                   : narrator.say("event.park.mutex", "{g} parks until a mutex is free");
    case WaitReason::Pool:
      return named
                 ? narrator.say("event.park.pool_named", "{g} parks until pool {0} has a place for it", name)
                 : narrator.say("event.park.pool", "{g} parks until a pool has a place for it");
    case WaitReason::Answer:
      return narrator.say("event.park.answer", "{g} parks until one of its jobs is answered");
    case WaitReason::WaitGroup:
      return narrator.say("event.park.wait_group", "{g} parks until its WaitGroup is done");
    case WaitReason::FdLock:
      return narrator.say("event.park.fd_lock", "{g} parks until another goroutine is done with {0}",
                          fdName(park.fd));
    case WaitReason::FdClose:
      return narrator.say("event.park.fd_close",
                          "{g} parks until nobody is using {0}, since only then can it be closed",
                          fdName(park.fd));
    case WaitReason::GcWorkerIdle:
      return narrator.say("event.park.gc_worker_idle", "{g} parks until the GC has marking for it to do");
    case WaitReason::GcAssist:
      return narrator.say(
          "event.park.gc_assist",
          "{g} has allocated more than it has helped the GC to mark, and parks until the GC catches up");
    case WaitReason::GcCycle:
      return narrator.say("event.park.gc_cycle", "{g} parks until the GC cycle ends");
    case WaitReason::WorldLock:
      return narrator.say("event.park.world_lock", "{g} parks until another stop of the world is over");
    case WaitReason::System:
      return named ? narrator.say("event.park.system_named", "{g} parks until the runtime needs it {0}", name)
                   : narrator.say("event.park.system", "{g} parks until the runtime needs it");
    case WaitReason::Preempted:
      return narrator.say("event.park.preempted", "{g} is suspended so that the runtime can read its stack");
    case WaitReason::Network:
      return narrator.say("event.park.network", "{g} parks on the network");
    case WaitReason::Sync:
      return named ? narrator.say("event.park.sync_named", "{g} parks on a lock or a condition {0}", name)
                   : narrator.say("event.park.sync", "{g} parks on a lock or a condition");
    case WaitReason::Unknown:
      return named ? narrator.say("event.park.unknown_named", "{g} parks for a reason that is not known {0}",
                                  name)
                   : narrator.say("event.park.unknown", "{g} parks for a reason that is not known");
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::GReady& ready) {
  switch (ready.cause) {
    case ReadyCause::Netpoll:
      if (narrator.completes())
        return narrator.say("event.ready.completion",
                            "{g} becomes runnable: {0} found its operation complete", pollName(ready.site));
      return narrator.say("event.ready.netpoll", "{g} becomes runnable: {0} found its socket ready",
                          pollName(ready.site));
    case ReadyCause::Timer:
      return narrator.say("event.ready.timer", "{g} becomes runnable: its timer fired");
    case ReadyCause::Deadline:
      return narrator.say("event.ready.deadline", "{g} becomes runnable: its deadline passed");
    case ReadyCause::Close:
      return narrator.say("event.ready.close", "{g} becomes runnable: {0} closed its socket",
                          gName(ready.by));
    case ReadyCause::Channel:
      return narrator.say("event.ready.channel", "{g} becomes runnable: {0} completed its channel operation",
                          gName(ready.by));
    case ReadyCause::Mutex:
      return narrator.say("event.ready.mutex", "{g} becomes runnable: {0} unlocked its mutex",
                          gName(ready.by));
    case ReadyCause::Pool:
      return narrator.say("event.ready.pool", "{g} becomes runnable: {0} handed it a place in the pool",
                          gName(ready.by));
    case ReadyCause::Answer:
      return narrator.say("event.ready.answer", "{g} becomes runnable: {0} answered its job",
                          gName(ready.by));
    case ReadyCause::WaitGroup:
      return narrator.say("event.ready.wait_group",
                          "{g} becomes runnable: {0} finished, the last of its WaitGroup", gName(ready.by));
    case ReadyCause::FdLock:
      return narrator.say("event.ready.fd_lock", "{g} becomes runnable: {0} let go of its socket",
                          gName(ready.by));
    case ReadyCause::Gc:
      return narrator.say("event.ready.gc", "{g} becomes runnable: the GC woke it");
    case ReadyCause::System:
      return narrator.say("event.ready.system", "{g} becomes runnable: the runtime woke it");
    case ReadyCause::ParkRefused:
      return narrator.say("event.ready.park_refused",
                          "{g} is runnable again at once: its wake-up came before it had finished parking");
    case ReadyCause::Unknown:
      return ready.by == kNoG ? narrator.say("event.ready.unknown", "{g} becomes runnable: something woke it")
                              : narrator.say("event.ready.by_goroutine", "{g} becomes runnable: {0} woke it",
                                             gName(ready.by));
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::GSyscall& call) {
  const std::string what = callText(narrator, call.call, call.fd);
  if (call.call == Call::Blocking || call.call == Call::WaitFd)
    return narrator.say("event.syscall.blocking", "{g} enters {0}, so its thread {m} is blocked too", what);
  if (call.call == Call::Cgo || call.call == Call::Unknown)
    return narrator.say("event.syscall", "{g} enters {0}", what);
  return narrator.say("event.syscall.named", "{g} makes the system call {0}", what);
}

std::string tell(const Narrator& narrator, const ev::GSysret& result) {
  if (std::string own = narrator.completes() ? windowsReturn(narrator, result) : ""; !own.empty()) return own;
  const std::string call = callText(narrator, result.call, result.fd);
  if (result.error == IoError::Again && result.call == Call::Write)
    return narrator.say("event.sysret.buffer_full",
                        "{g} returns from {0} with EAGAIN, which means that the socket's send buffer is full",
                        call);
  if (result.error == IoError::Again)
    return narrator.say("event.sysret.nothing_arrived",
                        "{g} returns from {0} with EAGAIN, which means that nothing has arrived yet", call);
  if (result.error == IoError::InProgress)
    return narrator.say(
        "event.sysret.in_progress",
        "{g} returns from {0} with EINPROGRESS, which means that the connection is not made yet", call);
  if (result.error == IoError::Eof)
    return narrator.say(
        "event.sysret.eof",
        "{g} returns from {0} with end of file, which means that the other side will send no more", call);
  if (result.error != IoError::None)
    return narrator.say("event.sysret.error", "{g} returns from {0} with {1}", call, errorText(result.error));
  const bool valueKnown = result.value != 0;  // a Go trace does not tell
  if (valueKnown && result.call == Call::Read)
    return narrator.say("event.sysret.read", "{g} returns from {0} with {1}", call,
                        counted::bytes(result.value));
  if (valueKnown && result.call == Call::Write)
    return narrator.say("event.sysret.written", "{g} returns from {0}: the kernel has taken {1}", call,
                        counted::bytes(result.value));
  if (valueKnown && result.call == Call::Accept)
    return narrator.say("event.sysret.accepted", "{g} returns from {0} with a new connection, fd{1}", call,
                        result.value);
  return narrator.say("event.sysret.plain", "{g} returns from {0}", call);
}

std::string tell(const Narrator& narrator, const ev::GExit& /*exit*/) {
  return narrator.say("event.exit", "{g} exits");
}

std::string tell(const Narrator& narrator, const ev::GLockThread& lock) {
  if (lock.locked)
    return narrator.say("event.lock_thread.locked", "{g} locks itself to {m}, which will run nothing else");
  return narrator.say("event.lock_thread.unlocked", "{g} unlocks itself from {m}");
}

std::string tell(const Narrator& narrator, const ev::GExisting& existing) {
  const std::string who = goroutineAndRole(narrator, existing.name, existing.role);
  switch (existing.status) {
    case GStatus::Dead:
      return narrator.say("event.existing.dead", "{0} was dead when the trace began", who);
    case GStatus::Runnable:
      return narrator.say("event.existing.runnable", "{0} was runnable when the trace began", who);
    case GStatus::Running:
      return narrator.say("event.existing.running", "{0} was running when the trace began", who);
    case GStatus::Waiting:
      return narrator.say("event.existing.waiting", "{0} was waiting when the trace began", who);
    case GStatus::Syscall:
      return narrator.say("event.existing.syscall", "{0} was in a system call when the trace began", who);
  }
  unknownEnumerator();
}

}  // namespace gmpsim::narration
