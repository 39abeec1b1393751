#include "report/blame_text.hpp"

#include "core/base/text.hpp"
#include "report/message.hpp"

namespace gmpsim {
namespace {

std::string quotedName(const Names& names, NameId name) {
  return name < names.size() && name != 0 ? "`" + names[name] + "`" : "";
}

// "G5 `hog`", "37 turns of `worker`".
std::string holdersText(const Names& names, const Holders& holders) {
  if (holders.one) {
    const std::string who = goroutineText(names, *holders.one);
    return holders.inSyscall ? say("blame.holder.syscall", "{} in a system call", who) : who;
  }
  const std::string count = holders.moreRuns ? say("blame.holder.many", "many") : formatCount(holders.runs);
  const std::string name = quotedName(names, holders.name);
  if (name.empty()) return say("blame.holder.unnamed", "{} turns of other goroutines", count);
  return holders.nameHadAll ? say("blame.holder.all", "{} turns of {}", count, name)
                            : say("blame.holder.mostly", "{} turns, mostly of {}", count, name);
}

std::string latePollText(const Reason& reason) {
  const std::string time = formatDuration(reason.time);
  switch (reason.site) {
    case PollSite::None:
      return say("blame.poll.never", "ready for {} and never polled", time);
    case PollSite::Sysmon:
      return say("blame.poll.sysmon", "ready for {} before sysmon polled", time);
    case PollSite::Blocking:
      return say("blame.poll.blocking", "ready for {} before the blocked poller woke", time);
    case PollSite::GcIdle:
      return say("blame.poll.gc_idle", "ready for {} before an idle GC worker polled", time);
    case PollSite::StartTheWorld:
      return say("blame.poll.restart", "ready for {} before the restart of the world polled", time);
    case PollSite::FindRunnable:
      break;
  }
  return say("blame.poll.find_runnable", "ready for {} before a P ran out of work and polled", time);
}

std::string keptFindingText(const Names& names, const Reason& reason) {
  const Holders& holders = reason.holders;
  const std::string late = latePollText(reason);
  const std::string who =
      holders.ps == 1 ? fmt::format("P{}", holders.firstP) : say("blame.ps", "{} Ps", holders.ps);
  const std::string what = holders.name == 0 ? say("blame.work", "work") : quotedName(names, holders.name);
  switch (holders.source) {
    case FindOutcome::Fairness:
    case FindOutcome::Global:
    case FindOutcome::GlobalLocked:
      return say("blame.finding.global", "{}, because {} kept finding {} on the global run queue", late, who,
                 what);
    case FindOutcome::Runnext:
      return say("blame.finding.runnext", "{}, because {} kept finding {} in runnext", late, who, what);
    case FindOutcome::Ring:
      return say("blame.finding.ring", "{}, because {} kept finding {} on the local run queue", late, who,
                 what);
    default:
      return say("blame.finding", "{}, because {} kept finding {}", late, who, what);
  }
}

std::string psHeldText(const Names& names, const Reason& reason) {
  const Holders& holders = reason.holders;
  const std::string late = latePollText(reason);
  if (holders.ps == 1)
    return say("blame.held.one", "{}, because P{} was held by {}", late, holders.firstP,
               holdersText(names, holders));
  return say("blame.held.many", "{}, because {} Ps were held by {}", late, holders.ps,
             holders.name == 0 ? holdersText(names, holders) : quotedName(names, holders.name));
}

std::string stoppedText(const Names& names, const Reason& reason) {
  const std::string time = formatDuration(reason.time);
  if (!reason.stop) return say("blame.stop", "{} with the world stopped", time);
  const std::string purpose = stopText(names, *reason.stop);
  if (!reason.slowToStop) return say("blame.stop.for", "{} with the world stopped for {}", time, purpose);
  return say("blame.stop.held_up", "{} with the world stopped for {}, held up by {}", time, purpose,
             goroutineText(names, {reason.stop->straggler, reason.stop->stragglerName}));
}

std::string doingText(Cause doing) {
  if (doing == Cause::Running) return say("blame.doing.running", "computing");
  if (doing == Cause::Syscall) return say("blame.doing.syscall", "in a system call");
  return doing == Cause::Sleep ? say("blame.doing.sleep", "asleep")
                               : say("blame.doing.network", "waiting for the network");
}

std::string syncText(const Names& names, const Reason& reason) {
  const std::string time = formatDuration(reason.time);
  const std::string wait =
      reason.mechanism == Mechanism::QueuedInChannel
          ? say("blame.queued", "{} queued in channel {}", time, quotedName(names, reason.object))
          : say("blame.waiting", "{} waiting for {}", time, awaitedText(names, reason.wait, reason.object));
  if (!reason.doing) return wait;
  const std::string who = goroutineText(names, reason.g);
  const std::string doing = doingText(*reason.doing);
  return reason.others ? say("blame.while.many", "{} while {} and others were {}", wait, who, doing)
                       : say("blame.while.one", "{} while {} was {}", wait, who, doing);
}

std::string reasonText(const Names& names, const Reason& reason) {
  const std::string time = formatDuration(reason.time);
  const std::string who = goroutineText(names, reason.g);
  switch (reason.mechanism) {
    case Mechanism::LatePoll:
      return latePollText(reason);
    case Mechanism::PsKeptFindingWork:
      return keptFindingText(names, reason);
    case Mechanism::PsHeld:
      return psHeldText(names, reason);
    case Mechanism::NoIdlePoller:
      return say("blame.poll.no_idle_poller",
                 "ready for {} while the Ps were held by {}, as only an idle M ever calls poll", time,
                 holdersText(names, reason.holders));
    case Mechanism::BehindOthers:
      return say("blame.behind", "{} behind {}", time, holdersText(names, reason.holders));
    case Mechanism::ThreadWaking:
      return say("blame.thread_waking", "{} for a thread to wake and take it", time);
    case Mechanism::LockedThreadWaking:
      return say("blame.locked_thread_waking", "{} for its locked thread to wake", time);
    case Mechanism::TimerRounding:
      return say("blame.timer.rounding", "{} past its timer before a thread woke for it", time);
    case Mechanism::TimerUnwatched:
      return say("blame.timer.unwatched", "{} past its timer, which was on an idle P that no thread watched",
                 time);
    case Mechanism::TimerOnHeldP:
      return say("blame.timer.held", "{} past its timer, because P{} was held by {}", time, reason.p,
                 holdersText(names, reason.holders));
    case Mechanism::WorldStopped:
      return stoppedText(names, reason);
    case Mechanism::QueuedInChannel:
    case Mechanism::SyncWait:
      return syncText(names, reason);
    case Mechanism::UnknownGoroutine:
      return say("blame.unknown_goroutine", "{} waiting for another goroutine", time);
    case Mechanism::Throttled:
      return say("blame.throttled", "{} frozen because the CPU quota was spent", time);
    case Mechanism::BehindNeighbour:
      return say("blame.neighbour", "{} while another process had the CPU that its thread was waiting for",
                 time);
    case Mechanism::Descheduled:
      return say("blame.descheduled", "{} while the kernel gave M{} no CPU", time, reason.m);
    case Mechanism::Assisting:
      return say("blame.assisting", "{} with {} assisting the collector to pay for its allocation", time,
                 who);
    case Mechanism::BehindAssists:
      return say("blame.behind_assists", "{} behind goroutines that were assisting the collector on P{}",
                 time, reason.p);
    case Mechanism::Collecting:
      return say("blame.collecting", "{} of collection that {} did or waited for", time, who);
    case Mechanism::BehindGcWorker:
      return say("blame.behind_gc_worker", "{} behind a GC worker on P{}", time, reason.p);
    case Mechanism::Backend:
      return say("blame.backend", "{} with {} waiting for a backend", time, who);
    case Mechanism::ClientSlow:
      return say("blame.client_slow", "{} with {} waiting for the client", time, who);
    case Mechanism::ClientLate:
      return say("blame.client_late", "{} at the client, unsent or in attempts that failed", time);
    case Mechanism::InTransit:
      return say("blame.in_transit", "{} between client and server", time);
    case Mechanism::OwnWork:
      break;
  }
  return say("blame.own_work", "{} with {} {}", time, who, doingText(reason.cause));
}

}  // namespace

std::string blameText(const Names& names, const std::vector<Reason>& reasons) {
  if (reasons.empty()) return say("blame.no_time", "it took no time");
  std::string text;
  for (const Reason& reason : reasons) {
    std::string clause = reasonText(names, reason);
    if (reason.forEarlierRequests)
      clause = say("blame.earlier", "{} (for earlier requests on its connection)", clause);
    text = text.empty() ? clause : say("blame.then", "{}; then {}", text, clause);
  }
  return text;
}

std::string blameText(const Names& names, const WaitBlame& blame) {
  if (blame.stop)
    return say("blame.wait.stopped", "the world was stopped for {}", stopText(names, *blame.stop));
  const std::string own =
      blame.ofItsP ? say("blame.wait.held", "P{} was held by {}", blame.p, holdersText(names, *blame.ofItsP))
                   : say("blame.wait.free", "P{} was mostly free, so its thread was slow to start", blame.p);
  if (blame.busyPs == 0) return own;
  if (blame.busiest == 0)
    return say("blame.wait.busy", "{}; {:.1f} of {} Ps were busy", own, blame.busyPs, blame.ps);
  return say("blame.wait.busy_with", "{}; {:.1f} of {} Ps were busy, most of all with {}", own, blame.busyPs,
             blame.ps, quotedName(names, blame.busiest));
}

std::string blameText(const Names& names, const std::optional<Straggler>& straggler) {
  if (!straggler) return say("blame.straggler.none", "no other goroutine held a P");
  return say("blame.straggler", "{} gave up its P last, after {}", goroutineText(names, straggler->g),
             formatDuration(straggler->after));
}

std::string goroutineText(const Names& names, NamedG g) {
  const std::string name = quotedName(names, g.name);
  return fmt::format("G{}{}{}", g.id, name.empty() ? "" : " ", name);
}

std::string awaitedText(const Names& names, WaitReason reason, NameId object) {
  const std::string name = quotedName(names, object);
  const std::string channel = name.empty() ? say("blame.awaited.channel", "a channel") : name;
  switch (reason) {
    case WaitReason::NetRead:
      return say("blame.awaited.net_read", "a socket to be readable");
    case WaitReason::NetWrite:
      return say("blame.awaited.net_write", "a socket to be writable");
    case WaitReason::Network:
      return say("blame.awaited.network", "the network");
    case WaitReason::Sleep:
      return say("blame.awaited.sleep", "a sleep to end");
    case WaitReason::ChanSend:
      return say("blame.awaited.chan_send", "a receiver on {}", channel);
    case WaitReason::ChanRecv:
      return say("blame.awaited.chan_recv", "a value on {}", channel);
    case WaitReason::Select:
      return say("blame.awaited.select", "a select");
    case WaitReason::Mutex:
      return name.empty() ? say("blame.awaited.mutex", "a mutex")
                          : say("blame.awaited.named_mutex", "mutex {}", name);
    case WaitReason::Pool:
      return name.empty() ? say("blame.awaited.pool", "a place in a pool")
                          : say("blame.awaited.named_pool", "a place in pool {}", name);
    case WaitReason::Answer:
      return say("blame.awaited.answer", "a job's answer");
    case WaitReason::WaitGroup:
      return say("blame.awaited.wait_group", "a WaitGroup");
    case WaitReason::FdLock:
      return say("blame.awaited.fd_lock", "its turn on a socket");
    case WaitReason::FdClose:
      return say("blame.awaited.fd_close", "a socket's last user");
    case WaitReason::GcAssist:
    case WaitReason::GcCycle:
    case WaitReason::GcWorkerIdle:
    case WaitReason::Preempted:
      return say("blame.awaited.collector", "the collector");
    case WaitReason::WorldLock:
      return say("blame.awaited.world_lock", "a world stop to end");
    case WaitReason::Sync:
      return say("blame.awaited.sync", "a sync primitive");
    case WaitReason::System:
    case WaitReason::Unknown:
      break;
  }
  return name.empty() ? say("blame.awaited.unknown", "something that the trace does not name") : name;
}

std::string stopText(const Names& names, const WorldStop& stop) {
  switch (stop.reason) {
    case StwReason::SweepTermination:
      return say("blame.purpose.sweep_termination", "GC sweep termination");
    case StwReason::MarkTermination:
      return say("blame.purpose.mark_termination", "GC mark termination");
    case StwReason::Gomaxprocs:
      return say("blame.purpose.gomaxprocs", "a change of GOMAXPROCS");
    case StwReason::Event:
      return say("blame.purpose.event", "an stw event");
    case StwReason::Other:
      break;
  }
  return stop.name == 0 ? say("blame.purpose.other", "another reason") : quotedName(names, stop.name);
}

}  // namespace gmpsim
