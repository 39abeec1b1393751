// The sentences about goroutines, run queues, Ps, Ms and timers.
#include "report/narration/phrases.hpp"
#include "report/narration/sentence.hpp"

namespace gmpsim::phrases {
namespace {

constexpr const char* callName(Call call) {
  return textFor(call, "a blocking system call", "read", "write", "accept", "connect", "listen", "close",
                 "shutdown", "a blocking wait", "a system call");
}

std::string callText(Call call, Fd fd) {
  return fd == kNoFd ? callName(call) : fmt::format("{} on fd{}", callName(call), fd);
}

constexpr const char* roleText(GRole role) {
  return textFor(role, "", ", a GC worker", ", one of the runtime's own");
}

std::string queueName(Queue queue, PId owner) {
  return fmt::format(fmt::runtime(textFor(queue, "no queue", "{}'s runnext", "{}'s local queue",
                                          "the global queue", "the front of the global queue")),
                     pName(owner));
}

constexpr const char* requesterName(Requester by) {
  return textFor(by, "sysmon", "a stop of the world", "the collector's visit to every P", "a GC worker",
                 "a return from a system call");
}

std::string whyNoPoll(const ev::Find& find) {
  if (find.polled) return "netpoll has nothing";
  if (!find.pollerExists) return "there is no poller yet";
  if (find.waiters == 0) return "no goroutine waits for the network";
  return find.pollerBlocked ? "another M is blocked in the poller" : "another M is polling";
}

// What a pass that got to the end of the search has tried.
std::string fruitlessSearch(const ev::Find& find) {
  const std::string stealing = find.searched ? "there is nothing to steal"
                                             : fmt::format("enough Ms spin ({}, with {})", find.spinning,
                                                           counted(find.idle, "idle P"));
  return fmt::format("the queues are empty, {}, and {}", whyNoPoll(find), stealing);
}

std::string whyBlock(const ev::Find& find) {
  if (find.waiters == 0) return "for the next timer";
  return fmt::format("for {}{}", counted(find.waiters, "network waiter"),
                     find.timerPending ? " and the next timer" : "");
}

std::string whyPark(const ev::Find& find) {
  if (find.brokePoller) return "; it interrupts the blocked poller, which would miss an earlier timer";
  if (find.pollerBlocked || find.waiters > 0 || find.timerPending)
    return "; the blocking poll is left to another M";
  return "";
}

}  // namespace

std::string tell(const Scene& scene, const ev::RunEnd& end) {
  return scene.say("the run {0}: {1}",
                   textFor(end.outcome, "is finished", "ends in a deadlock", "ends in a panic", "has stalled",
                           "is interrupted"),
                   endingText(end.reason, scene.header.names[end.message]));
}

std::string tell(const Scene& scene, const ev::Procs& procs) {
  return scene.say("GOMAXPROCS is {0}", procs.count);
}

std::string tell(const Scene& scene, const ev::GCreate& create) {
  return scene.say("{0} starts {g}{1}{2}", create.parent == kNoG ? "the runtime" : gName(create.parent),
                   scene.quoted(create.name), roleText(create.role));
}

std::string tell(const Scene& scene, const ev::GRun& run) {
  return scene.say(run.inherit ? "{g} runs on {m} and {p}, in what is left of the time slice"
                               : "{g} runs on {m} and {p}");
}

std::string tell(const Scene& scene, const ev::GYield& yield) {
  return scene.say(textFor(yield.cause, "{g} yields with Gosched, and stays runnable",
                           "{g} is preempted, and stays runnable",
                           "{g} steps aside for the goroutine that it handed a mutex to",
                           "{g} is back from its system call but finds no P, so it becomes runnable"));
}

std::string tell(const Scene& scene, const ev::GPark& park) {
  const char* why =
      textFor(park.reason, "until {0} is readable", "until {0} is writable", "to sleep",
              "until it can send on channel{1}", "until it can receive from channel{1}", "in a select",
              "until mutex{1} is free", "until its WaitGroup is done",
              "until another goroutine is done with {0}", "until the last user of {0} lets it close",
              "until there is marking to do", "until its GC assist is paid off", "until the GC cycle ends",
              "until another stop of the world is over", "until the runtime needs it{1}", "on the network",
              "on a lock or a condition{1}", "for a reason that is not known{1}");
  return scene.g + " parks " + scene.say(why, fdName(park.fd), scene.quoted(park.name));
}

std::string tell(const Scene& scene, const ev::GReady& ready) {
  const char* why =
      textFor(ready.cause, "{1} found its socket ready", "its timer fired", "its deadline passed",
              "{0} closed its socket", "{0} completed its channel operation", "{0} unlocked its mutex",
              "{0} finished, the last of its WaitGroup", "{0} let go of its socket", "the collector woke it",
              "the runtime woke it", "its park was refused, as the wake-up came first",
              ready.by == kNoG ? "something woke it" : "{0} woke it");
  const char* site =
      textFor(ready.site, "netpoll", "findRunnable's poll", "the blocking poll", "an idle GC worker's poll",
              "the poll at the restart of the world", "sysmon's poll");
  return scene.g + " becomes runnable: " + scene.say(why, gName(ready.by), site);
}

std::string tell(const Scene& scene, const ev::GSyscall& call) {
  return scene.say("{g} enters {0}", callText(call.call, call.fd));
}

std::string tell(const Scene& scene, const ev::GSysret& call) {
  std::string result;
  if (call.error == IoError::Again) {
    result =
        call.call == Call::Write ? " with EAGAIN: the buffer is full" : " with EAGAIN: nothing has arrived";
  } else if (call.error != IoError::None) {
    result = fmt::format(" with {}", errorText(call.error));
  } else if (call.value == 0) {
    result = "";  // a Go trace does not tell
  } else if (call.call == Call::Read || call.call == Call::Write) {
    result = ", having moved " + counted(call.value, "byte");
  } else if (call.call == Call::Accept) {
    result = fmt::format(" with the new fd{}", call.value);
  }
  return scene.say("{g} returns from {0}{1}", callText(call.call, call.fd), result);
}

std::string tell(const Scene& scene, const ev::GExit& /*exit*/) { return scene.say("{g} exits"); }

std::string tell(const Scene& scene, const ev::GLockThread& lock) {
  return scene.say(lock.locked ? "{g} locks itself to {m}, which will run nothing else"
                               : "{g} unlocks itself from {m}");
}

std::string tell(const Scene& scene, const ev::GExisting& existing) {
  return scene.say("{g}{0}{1}{2} was {3} when the trace began", scene.quoted(existing.name),
                   roleText(existing.role), existing.role == GRole::User ? "" : ",",
                   textFor(existing.status, "dead", "runnable", "running", "waiting", "in a system call"));
}

std::string tell(const Scene& scene, const ev::GStack& stack) {
  constexpr int kMostFrames = 3;
  std::string_view rest = scene.header.names[stack.stack];
  std::string frames;
  for (int shown = 0; shown < kMostFrames && !rest.empty(); ++shown) {
    const std::string_view frame = rest.substr(0, rest.find('\n'));
    frames += (shown == 0 ? "" : ", called by ") + printable(frame);
    rest.remove_prefix(std::min(frame.size() + 1, rest.size()));
  }
  return scene.say("{g} is in {0}{1}", frames.empty() ? "an unknown function" : frames,
                   rest.empty() ? "" : ", and so on");
}

std::string tell(const Scene& scene, const ev::QueueMove& move) {
  const char* why =
      textFor(move.cause, ", being new", ", having woken", ", to make way for a newer goroutine",
              ", having yielded", ", having been preempted", ", to wait for a P",
              ", as one of a list of woken goroutines", ", because the local queue is full", " to run it",
              ", so that the global queue does not starve", ", as part of a batch", " by stealing",
              ", because its P is removed", ", to make way for a dedicated GC worker");
  const char* what = move.from == Queue::None ? "{g} goes to {1}{2}"
                     : move.to == Queue::None ? "{m} takes {g} from {0}{2}"
                                              : "{g} moves from {0} to {1}{2}";
  return scene.say(what, queueName(move.from, move.owner), queueName(move.to, scene.event.p), why);
}

std::string tell(const Scene& scene, const ev::Batch& batch) {
  const auto say = [&](std::string_view pattern) {
    return scene.say(pattern, counted(batch.count, "goroutine"), batch.seen, counted(batch.seen, "idle P"));
  };
  switch (batch.cause) {
    case MoveCause::Overflow:
      return say("{p}'s local queue is full at {1}, so {m} moves {0} to the global queue");
    case MoveCause::GlobalBatch:
      return say("{m} takes {0} from the global queue, {p}'s share of the {1} there");
    case MoveCause::Inject:
      return say("{m} hands out {0} just woken, having seen {2}");
    case MoveCause::Resize:
      return say("{m} moves {0} of a removed P to the global queue");
    case MoveCause::Dump:
      return say("a dedicated GC worker keeps {p}, so {m} moves {0} from it to the global queue");
    default:
      return say("{m} moves {0}");
  }
}

std::string tell(const Scene& scene, const ev::Steal& steal) {
  return scene.say(
      textFor(steal.result,
              steal.visits == 0 ? "{m} has no other P to steal from" : "{m} finds nothing to steal in {4}",
              "{m} steals {2} from {0}'s local queue of {3}, in round {1}",
              "{m} steals {0}'s runnext, in round {1}", "{m} runs {0}'s due timers, in round {1}",
              "{m} gives up stealing, because the world is stopping"),
      pName(steal.victim), steal.round, steal.taken, counted(steal.seen, "goroutine"),
      counted(steal.visits, "visit") + " to other Ps");
}

std::string tell(const Scene& scene, const ev::Find& find) {
  const char* what = textFor(
      find.outcome, "{m} stops looking for work, because the world is stopping",
      "{m} picks the GC worker {g}: marking is on, and a worker is due",
      "{m} picks {g} from the global queue ({1} there) before its own: tick {0} is a multiple of {2}",
      "{m} picks {g} from {p}'s runnext (tick {0})",
      "{m} picks {g} from {p}'s local queue, as runnext is empty (tick {0})",
      "{m} picks {g} from the global queue ({1} there), as {p} has no work of its own",
      "{m} picks {g} from netpoll, which it called as the queues are empty, with {3}",
      "{m} picks {g}, taken from another P: the queues are empty, and {4}",
      "{m} starts its search again: while stealing it ran a timer or saw the world stopping",
      "{m} picks the idle GC worker {g}: marking is on, {5}",
      "{m} starts its search again: about to give up {p}, it saw that the collector or a stop of the world "
      "needs it",
      "{m} picks {g} from the global queue ({1} there), in a last look under the lock",
      "{m} keeps {p} and searches again: a waker has found work but no idle P",
      "{m} had given up its P, but looks again and picks {g} from the global queue ({1} there)",
      "{m} had given up its P, but looks again, sees work on another P, and starts its search again",
      "{m} had given up its P, but looks again, sees marking to do, and picks the idle GC worker {g}",
      "{m} becomes the blocking poller {6}: {5}",
      "{m} is back from the blocking poll, gets {p}, and picks {g}",
      "{m} is back from the blocking poll with no goroutine, gets {p}, and starts its search again",
      "{m} is back from the blocking poll but no P is idle, so it leaves any goroutines on the global queue",
      "{m} finds no work: {5}{7}");
  return scene.say(what, find.tick, find.global, scene.header.policy.fairnessPeriod,
                   counted(find.waiters, "network waiter"), whyNoPoll(find), fruitlessSearch(find),
                   whyBlock(find), whyPark(find));
}

std::string tell(const Scene& scene, const ev::PState& state) {
  if (state.from == PStatus::Dead && state.to != PStatus::Running) return scene.say("{p} is created");
  const bool fromIdle = state.from == PStatus::Idle;
  const char* what = textFor(state.to, "{p} is removed", "{p} stops", "{p} goes on the idle list",
                             fromIdle ? "{m} takes {p} off the idle list" : "{p} is free to be handed on",
                             fromIdle ? "{m} takes the idle {p}" : "{m} acquires {p}");
  const char* why =
      textFor(state.cause, "", "", ", having no work", ", in a handoff", ", taken from a system call",
              ", because of a goroutine that is locked to its thread", ", because the world is stopping",
              ", as the world restarts", ", as GOMAXPROCS changes");
  return scene.say(what) + why;
}

std::string tell(const Scene& scene, const ev::MStart& start) {
  if (start.cause == StartCause::Boot)
    return scene.say("the process starts with the thread {0}", mName(start.target));
  const char* why = textFor(start.cause, "", " to be sysmon", ", because there may be work for an idle P",
                            ", in a handoff", ", for goroutines just woken", ", as the world restarts",
                            ", to run the goroutine that is locked to it");
  return scene.say("{m} {0} {1}{2}{3}{4}", start.created ? "creates the thread" : "wakes",
                   mName(start.target), start.given == kNoP ? "" : " with " + pName(start.given),
                   start.spinning ? ", spinning" : "", why);
}

std::string tell(const Scene& scene, const ev::MState& state) {
  return scene.say(textFor(state.to, "{m} exits", "{m} is starting", "{m} is awake",
                           "{m} sleeps until it is given a P",
                           "{m} sleeps until the goroutine locked to it can run"));
}

std::string tell(const Scene& scene, const ev::MSpin& spin) {
  return scene.say(
      textFor(
          spin.cause,
          "{m} starts spinning to look for work: with {0} and {1}, under half of the busy Ps have a spinner",
          "{m} starts spinning, because a waker found no idle P",
          "{m} spins again, having seen work in its last look", "{m} spins again after the blocking poll",
          "{m} stops spinning, having found work", "{m} stops spinning, having found nothing",
          "{m} stops spinning, because the world is stopping"),
      counted(spin.spinning, "spinning M"), counted(spin.idle, "idle P"));
}

std::string tell(const Scene& scene, const ev::Sysmon& sysmon) {
  return scene.say(sysmon.deep ? "no P is running, so sysmon sleeps for up to {0}"
                               : "sysmon now sleeps {0} between rounds",
                   formatDuration(sysmon.delay));
}

std::string tell(const Scene& scene, const ev::Preempt& preempt) {
  if (preempt.by != Requester::Sysmon)
    return scene.say("{m} asks {g} to stop, for {0}", requesterName(preempt.by));
  return scene.say("sysmon has noted no new time slice on {p} for {0}, and asks {g} to stop",
                   formatDuration(preempt.age));
}

std::string tell(const Scene& scene, const ev::Retake& retake) {
  if (retake.by != Requester::Sysmon)
    return scene.say("{m} takes {p} from {g}'s system call, for {0}", requesterName(retake.by));
  if (scene.header.source == Source::Go) return scene.say("sysmon takes {p} from {g}'s system call");
  // `age` is not the length of this call, so it is told only where it decided the matter, and as what it is.
  const char* why = retake.queued       ? "{p} has goroutines queued"
                    : retake.spare == 0 ? "no other P is idle and no M spins"
                                        : "it has noted no new call on {p} for {0}";
  return scene.say("sysmon takes {p} from {g}'s system call: {0}{1}",
                   scene.say(why, formatDuration(retake.age)),
                   retake.overdue ? ", and the time slice is over" : "");
}

std::string tell(const Scene& scene, const ev::Hold& hold) {
  return scene.say("the scenario holds {m} for {0} {1}", formatDuration(hold.duration),
                   textFor(hold.point, "between EAGAIN and the wait", "before it sets the word to wait",
                           "before it commits the park", "between epoll_wait and waking the waiters",
                           "before it steals", "before it gives up its P", "before the blocking poll"));
}

std::string tell(const Scene& scene, const ev::Timer& timer) {
  const std::string which = scene.say(
      textFor(timer.timer, "{g}'s sleep timer", "{g}'s select timer",
              "the read deadline timer of pollDesc {0}", "the write deadline timer of pollDesc {0}"),
      timer.pd);
  const std::string late = timer.when >= 0 && timer.when < scene.event.t
                               ? fmt::format(", {} late", formatDuration(scene.event.t - timer.when))
                               : "";
  return scene.say(
      textFor(timer.op, "{0} is set on {1} for {2}", "{0} is stopped",
              timer.round == 0 ? "{0} fires on {1}{3}" : "{m}, out stealing, fires {0} for {1}{3}",
              "{0} moves to {1}, because its P is removed"),
      which, pName(timer.owner), formatInstant(timer.when), late);
}

}  // namespace gmpsim::phrases
