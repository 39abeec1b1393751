// The sentences about run queues, stealing and the passes of findRunnable.
#include "report/narration/narrator.hpp"

namespace gmpsim::narration {
namespace {

std::string queueName(Queue queue, PId owner) {
  switch (queue) {
    case Queue::None:
      return say("noun.queue.none", "no queue");
    case Queue::Runnext:
      return say("noun.queue.runnext", "{}'s runnext", pName(owner));
    case Queue::Ring:
      return say("noun.queue.local", "{}'s local run queue", pName(owner));
    case Queue::Global:
      return say("noun.queue.global", "the global run queue");
    case Queue::GlobalFront:
      return say("noun.queue.global_front", "the front of the global run queue");
  }
  unknownEnumerator();
}

std::string moveClause(const Narrator& narrator, const ev::QueueMove& move) {
  if (move.from == Queue::None)
    return narrator.say("event.move.into", "{g} goes to {0}", queueName(move.to, narrator.event.p));
  const std::string from = queueName(move.from, move.owner);
  if (move.to == Queue::None) return narrator.say("event.move.out_of", "{m} takes {g} from {0}", from);
  return narrator.say("event.move.between", "{g} moves from {0} to {1}", from,
                      queueName(move.to, narrator.event.p));
}

std::string tellBlockInPoller(const Narrator& narrator, const ev::Find& find) {
  if (find.waiters == 0)
    return narrator.say("event.find.block_for_timer",
                        "{m} has found nothing to run, so it becomes the one thread that waits in the kernel "
                        "for the next timer");
  if (find.timerPending)
    return narrator.say("event.find.block_for_both",
                        "{m} has found nothing to run, so it becomes the one thread that waits for a ready "
                        "socket or the next timer");
  return narrator.say(
      "event.find.block_for_waiters",
      "{m} has found nothing to run, so it becomes the one thread that waits for a socket to be ready");
}

std::string tellNoWork(const Narrator& narrator, const ev::Find& find) {
  if (find.brokePoller)
    return narrator.say("event.find.park_and_break",
                        "{m} has found nothing to run, and will sleep; first it wakes the thread that waits "
                        "for the network, which would miss a timer");
  if (find.pollerBlocked || find.waiters > 0 || find.timerPending)
    return narrator.say(
        "event.find.park_and_leave_poll",
        "{m} has found nothing to run, and another thread already waits for the network, so it will sleep");
  return narrator.say("event.find.park", "{m} has found nothing to run, so it will sleep");
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::QueueMove& move) {
  const std::string clause = moveClause(narrator, move);
  switch (move.cause) {
    case MoveCause::Go:
      if (move.to == Queue::Runnext)
        return narrator.say(
            "event.move.go_next",
            "the new {g} goes to {p}'s runnext, the slot for the goroutine that is to run next");
      return narrator.say("event.move.go", "{0}, to wait for its first turn", clause);
    case MoveCause::Ready:
      if (move.to == Queue::Runnext)
        return narrator.say(
            "event.move.ready_next",
            "the woken {g} goes to {p}'s runnext, the slot for the goroutine that is to run next");
      return narrator.say("event.move.ready", "{0}, to wait for its turn now that it is awake", clause);
    case MoveCause::Kicked:
      return narrator.say("event.move.kicked", "{0}, because a newer goroutine takes its slot", clause);
    case MoveCause::Yield:
      return narrator.say("event.move.yield", "{0}, so that others can run first", clause);
    case MoveCause::Preempted:
      return narrator.say("event.move.preempted", "{0}, to wait for another turn after being preempted",
                          clause);
    case MoveCause::SyscallExit:
      return narrator.say("event.move.syscall_exit", "{0}, to wait for a P", clause);
    case MoveCause::Inject:
      return narrator.say("event.move.inject", "{0}, to wait for its turn now that it is awake", clause);
    case MoveCause::Overflow:
      return narrator.say("event.move.overflow", "{0}, because the local run queue has overflowed", clause);
    case MoveCause::Pick:
      return narrator.say("event.move.pick", "{0} to run it", clause);
    case MoveCause::Fairness:
      return narrator.say("event.move.fairness", "{0}, so that those who wait there are not left for ever",
                          clause);
    case MoveCause::GlobalBatch:
      return narrator.say("event.move.global_batch", "{0}, as part of {p}'s share of that queue", clause);
    case MoveCause::Steal:
      return narrator.say("event.move.steal", "{0} by stealing", clause);
    case MoveCause::Resize:
      return narrator.say("event.move.resize", "{0}, because its P is removed", clause);
    case MoveCause::Dump:
      return narrator.say("event.move.dump", "{0}, because a GC worker is going to keep its P busy", clause);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Batch& batch) {
  const std::string moved = counted::goroutines(batch.count);
  switch (batch.cause) {
    case MoveCause::Overflow:
      return narrator.say("event.batch.overflow",
                          "{p}'s local run queue is full at {1}, so {m} moves {0} to the global run queue, "
                          "where any P can take them",
                          moved, batch.seen);
    case MoveCause::GlobalBatch:
      return narrator.say("event.batch.global_batch",
                          "{m} takes {0} from the global run queue, which is {p}'s share of the {1} there",
                          moved, batch.seen);
    case MoveCause::Inject:
      return narrator.say("event.batch.inject", "{m} has just woken {0}, to be placed in the run queues",
                          moved);
    case MoveCause::Resize:
      return narrator.say("event.batch.resize", "{m} moves {0} of a removed P to the global run queue",
                          moved);
    case MoveCause::Dump:
      return narrator.say(
          "event.batch.dump",
          "a GC worker is going to keep {p} busy, so {m} moves {0} from it to the global run queue", moved);
    case MoveCause::Go:
    case MoveCause::Ready:
    case MoveCause::Kicked:
    case MoveCause::Yield:
    case MoveCause::Preempted:
    case MoveCause::SyscallExit:
    case MoveCause::Pick:
    case MoveCause::Fairness:
    case MoveCause::Steal:
      return narrator.say("event.batch.other", "{m} moves {0}", moved);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Steal& steal) {
  const std::string victim = pName(steal.victim);
  switch (steal.result) {
    case StealResult::Nothing:
      if (steal.visits == 0)
        return narrator.say("event.steal.no_victim",
                            "{m} would steal goroutines from another P, but there is no other");
      return narrator.say("event.steal.nothing",
                          "{m} looks at the other Ps, and finds no goroutine to steal");
    case StealResult::Ring:
      return narrator.say(
          "event.steal.half",
          "{m} has no work, so it steals half of {1}'s local run queue, rounded up: {0} of {2}", steal.taken,
          victim, counted::goroutines(steal.seen));
    case StealResult::Runnext:
      return narrator.say(
          "event.steal.runnext",
          "{m} finds no queue to steal from, so as a last resort it steals the goroutine in {0}'s runnext",
          victim);
    case StealResult::Timer:
      return narrator.say(
          "event.steal.timer",
          "{m}, looking for work, finds that {0} has timers that are due, and runs them for it", victim);
    case StealResult::WorldStop:
      return narrator.say("event.steal.world_stop", "{m} gives up stealing, because the world is stopping");
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Find& find) {
  switch (find.outcome) {
    case FindOutcome::WorldStop:
      return narrator.say("event.find.world_stop",
                          "{m} stops looking for work, because the world is stopping");
    case FindOutcome::GcWorker:
      return narrator.say(
          "event.find.gc_worker",
          "{m} picks the GC worker {g}, because the GC is marking and its share of the CPU comes first");
    case FindOutcome::Fairness:
      return narrator.say("event.find.fairness",
                          "{m} picks {g} from the global run queue, which goes first once in {0} time slices "
                          "so that it is never starved",
                          narrator.header.policy.fairnessPeriod);
    case FindOutcome::Runnext:
      return narrator.say("event.find.runnext",
                          "{m} picks {g}, because {p}'s runnext goes before its local run queue");
    case FindOutcome::Ring:
      return narrator.say("event.find.local",
                          "{m} picks {g}, the first in {p}'s local run queue, as runnext is empty");
    case FindOutcome::Global:
      return narrator.say("event.find.global",
                          "{m} picks {g} from the global run queue, as {p} has no work of its own");
    case FindOutcome::Netpoll:
      if (narrator.completes())
        return narrator.say("event.find.completion",
                            "{m} picks {g}: the run queues were empty, so it polled the network, and {g}'s "
                            "operation was complete");
      return narrator.say(
          "event.find.netpoll",
          "{m} picks {g}: the run queues were empty, so it polled the network, and {g}'s socket was ready");
    case FindOutcome::Stolen:
      return narrator.say("event.find.stolen",
                          "{m} picks {g}, which it took from another P, as {p} had no work of its own");
    case FindOutcome::StealRestart:
      return narrator.say(
          "event.find.steal_restart",
          "{m} starts its search again, because while stealing it ran a timer or saw the world stopping");
    case FindOutcome::IdleGcWorker:
      return narrator.say(
          "event.find.idle_gc_worker",
          "{m} has found nothing else to run, so it picks the GC worker {g} to help with marking");
    case FindOutcome::StopPending:
      return narrator.say("event.find.stop_pending",
                          "{m} was about to give up {p}, but the GC or a stop of the world needs that P, so "
                          "it starts its search again");
    case FindOutcome::GlobalLocked:
      return narrator.say("event.find.global_locked",
                          "{m} takes a last look before it gives up {p}, and picks {g}, which has just "
                          "joined the global run queue");
    case FindOutcome::NeedSpinning:
      return narrator.say(
          "event.find.need_spinning",
          "{m} keeps {p} and searches again, because another thread had new work and found no idle P for it");
    case FindOutcome::RecheckGlobal:
      return narrator.say(
          "event.find.recheck_global",
          "{m} had given up its P, but looks once more, and picks {g} from the global run queue");
    case FindOutcome::RecheckLocal:
      return narrator.say(
          "event.find.recheck_local",
          "{m} had given up its P, but looks once more, sees work on another P, and starts its search again");
    case FindOutcome::RecheckGc:
      return narrator.say("event.find.recheck_gc",
                          "{m} had given up its P, but looks once more, sees that the GC has marking to do, "
                          "and picks the GC worker {g}");
    case FindOutcome::BlockInPoller:
      return tellBlockInPoller(narrator, find);
    case FindOutcome::Polled:
      return narrator.say(
          "event.find.polled",
          "{m} is back from waiting for the network, has {p}, and picks {g}, whose socket is ready");
    case FindOutcome::PolledNothing:
      return narrator.say("event.find.polled_nothing",
                          "{m} is back from waiting for the network with no goroutine to run, so it takes "
                          "{p} and starts its search again");
    case FindOutcome::PolledNoP:
      return narrator.say("event.find.polled_no_p",
                          "{m} is back from waiting for the network, but no P is idle, so any goroutines "
                          "that it woke must wait in the global run queue");
    case FindOutcome::Park:
      return tellNoWork(narrator, find);
  }
  unknownEnumerator();
}

}  // namespace gmpsim::narration
