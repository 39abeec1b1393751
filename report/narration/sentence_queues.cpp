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
      return say("noun.queue.ring", "{}'s local queue", pName(owner));
    case Queue::Global:
      return say("noun.queue.global", "the global queue");
    case Queue::GlobalFront:
      return say("noun.queue.global_front", "the front of the global queue");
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

std::string whyNoPoll(const ev::Find& find) {
  if (find.polled) return say("find.poll.empty", "netpoll has nothing");
  if (!find.pollerExists) return say("find.poll.no_poller", "there is no poller yet");
  if (find.waiters == 0) return say("find.poll.no_waiter", "no goroutine waits for the network");
  if (find.pollerBlocked) return say("find.poll.other_blocked", "another M is blocked in the poller");
  return say("find.poll.other_polling", "another M is polling");
}

// What a pass that got to the end of the search has tried.
std::string fruitlessSearch(const ev::Find& find) {
  if (find.searched)
    return say("find.search.nothing_to_steal", "the queues are empty, {}, and there is nothing to steal",
               whyNoPoll(find));
  return say("find.search.enough_spinning", "the queues are empty, {}, and enough Ms spin ({}, with {})",
             whyNoPoll(find), find.spinning, counted::idlePs(find.idle));
}

std::string tellBlockInPoller(const Narrator& narrator, const ev::Find& find) {
  const std::string tried = fruitlessSearch(find);
  if (find.waiters == 0)
    return narrator.say("event.find.block_for_timer",
                        "{m} becomes the blocking poller for the next timer: {0}", tried);
  const std::string waiters = counted::networkWaiters(find.waiters);
  if (find.timerPending)
    return narrator.say("event.find.block_for_both",
                        "{m} becomes the blocking poller for {0} and the next timer: {1}", waiters, tried);
  return narrator.say("event.find.block_for_waiters", "{m} becomes the blocking poller for {0}: {1}", waiters,
                      tried);
}

std::string tellNoWork(const Narrator& narrator, const ev::Find& find) {
  const std::string tried = fruitlessSearch(find);
  if (find.brokePoller)
    return narrator.say(
        "event.find.park_and_break",
        "{m} finds no work: {0}; it interrupts the blocked poller, which would miss an earlier timer", tried);
  if (find.pollerBlocked || find.waiters > 0 || find.timerPending)
    return narrator.say("event.find.park_and_leave_poll",
                        "{m} finds no work: {0}; the blocking poll is left to another M", tried);
  return narrator.say("event.find.park", "{m} finds no work: {0}", tried);
}

}  // namespace

std::string tell(const Narrator& narrator, const ev::QueueMove& move) {
  const std::string clause = moveClause(narrator, move);
  switch (move.cause) {
    case MoveCause::Go:
      return narrator.say("event.move.go", "{0}, being new", clause);
    case MoveCause::Ready:
      return narrator.say("event.move.ready", "{0}, having woken", clause);
    case MoveCause::Kicked:
      return narrator.say("event.move.kicked", "{0}, to make way for a newer goroutine", clause);
    case MoveCause::Yield:
      return narrator.say("event.move.yield", "{0}, having yielded", clause);
    case MoveCause::Preempted:
      return narrator.say("event.move.preempted", "{0}, having been preempted", clause);
    case MoveCause::SyscallExit:
      return narrator.say("event.move.syscall_exit", "{0}, to wait for a P", clause);
    case MoveCause::Inject:
      return narrator.say("event.move.inject", "{0}, as one of a list of woken goroutines", clause);
    case MoveCause::Overflow:
      return narrator.say("event.move.overflow", "{0}, because the local queue is full", clause);
    case MoveCause::Pick:
      return narrator.say("event.move.pick", "{0} to run it", clause);
    case MoveCause::Fairness:
      return narrator.say("event.move.fairness", "{0}, so that the global queue does not starve", clause);
    case MoveCause::GlobalBatch:
      return narrator.say("event.move.global_batch", "{0}, as part of a batch", clause);
    case MoveCause::Steal:
      return narrator.say("event.move.steal", "{0} by stealing", clause);
    case MoveCause::Resize:
      return narrator.say("event.move.resize", "{0}, because its P is removed", clause);
    case MoveCause::Dump:
      return narrator.say("event.move.dump", "{0}, to make way for a dedicated GC worker", clause);
  }
  unknownEnumerator();
}

std::string tell(const Narrator& narrator, const ev::Batch& batch) {
  const std::string moved = counted::goroutines(batch.count);
  switch (batch.cause) {
    case MoveCause::Overflow:
      return narrator.say("event.batch.overflow",
                          "{p}'s local queue is full at {1}, so {m} moves {0} to the global queue", moved,
                          batch.seen);
    case MoveCause::GlobalBatch:
      return narrator.say("event.batch.global_batch",
                          "{m} takes {0} from the global queue, {p}'s share of the {1} there", moved,
                          batch.seen);
    case MoveCause::Inject:
      return narrator.say("event.batch.inject", "{m} hands out {0} just woken, having seen {1}", moved,
                          counted::idlePs(batch.seen));
    case MoveCause::Resize:
      return narrator.say("event.batch.resize", "{m} moves {0} of a removed P to the global queue", moved);
    case MoveCause::Dump:
      return narrator.say("event.batch.dump",
                          "a dedicated GC worker keeps {p}, so {m} moves {0} from it to the global queue",
                          moved);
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
      if (steal.visits == 0) return narrator.say("event.steal.no_victim", "{m} has no other P to steal from");
      if (steal.visits == 1)
        return narrator.say("event.steal.nothing.one", "{m} finds nothing to steal in 1 visit to other Ps");
      return narrator.say("event.steal.nothing.many", "{m} finds nothing to steal in {0} visits to other Ps",
                          counted::number(steal.visits));
    case StealResult::Ring:
      return narrator.say("event.steal.ring", "{m} steals {0} from {1}'s local queue of {2}, in round {3}",
                          steal.taken, victim, counted::goroutines(steal.seen), steal.round);
    case StealResult::Runnext:
      return narrator.say("event.steal.runnext", "{m} steals {0}'s runnext, in round {1}", victim,
                          steal.round);
    case StealResult::Timer:
      return narrator.say("event.steal.timer", "{m} runs {0}'s due timers, in round {1}", victim,
                          steal.round);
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
      return narrator.say("event.find.gc_worker",
                          "{m} picks the GC worker {g}: marking is on, and a worker is due");
    case FindOutcome::Fairness:
      return narrator.say(
          "event.find.fairness",
          "{m} picks {g} from the global queue ({0} there) before its own: tick {1} is a multiple of {2}",
          find.global, find.tick, narrator.header.policy.fairnessPeriod);
    case FindOutcome::Runnext:
      return narrator.say("event.find.runnext", "{m} picks {g} from {p}'s runnext (tick {0})", find.tick);
    case FindOutcome::Ring:
      return narrator.say("event.find.ring",
                          "{m} picks {g} from {p}'s local queue, as runnext is empty (tick {0})", find.tick);
    case FindOutcome::Global:
      return narrator.say("event.find.global",
                          "{m} picks {g} from the global queue ({0} there), as {p} has no work of its own",
                          find.global);
    case FindOutcome::Netpoll:
      return narrator.say("event.find.netpoll",
                          "{m} picks {g} from netpoll, which it called as the queues are empty, with {0}",
                          counted::networkWaiters(find.waiters));
    case FindOutcome::Stolen:
      return narrator.say("event.find.stolen",
                          "{m} picks {g}, taken from another P: the queues are empty, and {0}",
                          whyNoPoll(find));
    case FindOutcome::StealRestart:
      return narrator.say(
          "event.find.steal_restart",
          "{m} starts its search again: while stealing it ran a timer or saw the world stopping");
    case FindOutcome::IdleGcWorker:
      return narrator.say("event.find.idle_gc_worker", "{m} picks the idle GC worker {g}: marking is on, {0}",
                          fruitlessSearch(find));
    case FindOutcome::StopPending:
      return narrator.say("event.find.stop_pending",
                          "{m} starts its search again: about to give up {p}, it saw that the collector or a "
                          "stop of the world needs it");
    case FindOutcome::GlobalLocked:
      return narrator.say("event.find.global_locked",
                          "{m} picks {g} from the global queue ({0} there), in a last look under the lock",
                          find.global);
    case FindOutcome::NeedSpinning:
      return narrator.say("event.find.need_spinning",
                          "{m} keeps {p} and searches again: a waker has found work but no idle P");
    case FindOutcome::RecheckGlobal:
      return narrator.say(
          "event.find.recheck_global",
          "{m} had given up its P, but looks again and picks {g} from the global queue ({0} there)",
          find.global);
    case FindOutcome::RecheckLocal:
      return narrator.say(
          "event.find.recheck_local",
          "{m} had given up its P, but looks again, sees work on another P, and starts its search again");
    case FindOutcome::RecheckGc:
      return narrator.say(
          "event.find.recheck_gc",
          "{m} had given up its P, but looks again, sees marking to do, and picks the idle GC worker {g}");
    case FindOutcome::BlockInPoller:
      return tellBlockInPoller(narrator, find);
    case FindOutcome::Polled:
      return narrator.say("event.find.polled", "{m} is back from the blocking poll, gets {p}, and picks {g}");
    case FindOutcome::PolledNothing:
      return narrator.say(
          "event.find.polled_nothing",
          "{m} is back from the blocking poll with no goroutine, gets {p}, and starts its search again");
    case FindOutcome::PolledNoP:
      return narrator.say("event.find.polled_no_p",
                          "{m} is back from the blocking poll but no P is idle, so it leaves any goroutines "
                          "on the global queue");
    case FindOutcome::Park:
      return tellNoWork(narrator, find);
  }
  unknownEnumerator();
}

}  // namespace gmpsim::narration
