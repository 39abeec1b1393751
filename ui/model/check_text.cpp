#include "ui/model/check_text.hpp"

#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/poller_words.hpp"

namespace gmpsim::ui {
namespace {

CheckResult passedFairness(MId m, const ev::Find& find, std::int64_t period) {
  if (period == 0) {
    return {CheckStatus::Skipped, say("check.switched_off", "switched off"),
            say("check.fairness.off.told",
                "M{} never puts the global run queue first, as that is switched off", m)};
  }
  const std::uint64_t rest = find.tick % static_cast<std::uint64_t>(period);
  const std::string detail = say("check.fairness.detail", "tick {} mod {} = {}", find.tick, period, rest);
  if (rest != 0) {
    return {CheckStatus::Skipped, say("check.fairness.not_due", "only once in {} time slices", period),
            say("check.fairness.not_due.told",
                "M{} leaves the global run queue for later, as it is not its turn", m),
            detail};
  }
  return {CheckStatus::Nothing, say("check.fairness.empty", "its turn, but it is empty"),
          say("check.fairness.empty.told", "M{} gives the global run queue its turn, but finds it empty", m),
          detail};
}

std::string noPollerYet(PollerKind poller) {
  if (poller == PollerKind::Epoll) return say("check.no_poller", "there is no epoll instance yet");
  return say("check.no_other_poller", "{} is not set up yet", pollerName(poller));
}

std::string anotherIsBlocked(PollerKind poller) {
  return say("check.other_blocked", "another M waits in {}", shortPollerCall(poller));
}

CheckResult passedNetpoll(MId m, const ev::Find& find, const Policy& policy) {
  const std::string detail = say("check.netpoll.detail", "netpollWaiters = {}", find.waiters);
  if (find.polled && pollsOnlyWhenIdle(policy)) {
    return {CheckStatus::Nothing, say("check.netpoll.unasked", "the kernel is not asked"),
            say("check.netpoll.unasked.told",
                "M{} calls netpoll, which with poll returns nothing unless it may wait", m),
            detail};
  }
  if (find.polled) {
    return {CheckStatus::Nothing, say("check.netpoll.nothing", "no goroutine to wake"),
            say("check.netpoll.nothing.told", "M{} polls the network, and finds no goroutine to wake", m),
            detail};
  }
  std::string reason = say("check.netpoll.other_polling", "another M is polling");
  if (find.pollerBlocked) reason = anotherIsBlocked(policy.poller);
  if (find.waiters == 0) reason = say("check.netpoll.no_waiter", "no goroutine waits for a socket");
  if (!find.pollerExists) reason = noPollerYet(policy.poller);
  return {CheckStatus::Skipped, reason,
          say("check.netpoll.skipped.told", "M{} does not poll the network, because {}", m, reason), detail};
}

CheckResult passedSteal(MId m, const ev::Find& find, std::uint32_t procs) {
  if (find.searched && procs == 1) {
    return {CheckStatus::Nothing, say("check.steal.alone", "there is no other P"),
            say("check.steal.alone.told", "M{} has no other P to steal from", m)};
  }
  if (find.searched) {
    return {CheckStatus::Nothing, say("check.steal.nothing", "no other P has any to spare"),
            say("check.steal.nothing.told", "M{} finds nothing to steal from the other Ps", m),
            say("check.steal.nothing.detail", "{} rounds of the other Ps", kStealRounds)};
  }
  const std::uint64_t busy = procs - std::min<std::uint64_t>(find.idle, procs);
  return {
      CheckStatus::Skipped, say("check.steal.enough", "enough Ms are searching"),
      say("check.steal.enough.told", "M{} does not try to steal, because enough other threads are trying", m),
      say("check.steal.enough.detail", "2 × spinning Ms ({}) ≥ busy Ps ({})", find.spinning, busy)};
}

CheckResult passedRecheck(MId m, const ev::Find& find, const Policy& policy) {
  if (!find.searched && !find.wasSpinning) {
    return {
        CheckStatus::Skipped, say("check.recheck.not_spinning", "it was not spinning"),
        say("check.recheck.not_spinning.told", "M{} need not look again, because it was not spinning", m)};
  }
  if (!policy.recheckAfterSpinning) {
    return {CheckStatus::Skipped, say("check.switched_off", "switched off"),
            say("check.recheck.off.told", "M{} does not look again, because this guard is switched off", m)};
  }
  return {CheckStatus::Nothing, say("check.recheck.nothing", "no new work"),
          say("check.recheck.nothing.told", "M{} stops spinning, looks again, and sees no new work", m)};
}

CheckResult passedBlock(MId m, const ev::Find& find, const Policy& policy) {
  std::string reason = anotherIsBlocked(policy.poller);
  if (find.waiters == 0 && !find.timerPending)
    reason = say("check.block.no_waiter", "no socket or timer is awaited");
  if (!find.pollerExists) reason = noPollerYet(policy.poller);
  return {CheckStatus::Skipped, reason,
          say("check.block.skipped.told", "M{} does not block, because {}", m, reason)};
}

CheckResult passedGc(MId m, const ev::Find& find) {
  if (!find.marking) {
    return {CheckStatus::Skipped, say("check.gc.off", "the GC is not marking"),
            say("check.gc.off.told", "M{} has no GC work to do, because the GC is not marking", m)};
  }
  return {CheckStatus::Nothing, say("check.gc.enough", "the GC needs no more workers"),
          say("check.gc.enough.told", "M{} finds that the GC is marking, but needs no more workers", m)};
}

CheckResult passedTimers(MId m, const ev::Find& find) {
  if (find.ranTimers) {
    return {CheckStatus::Acted, say("check.timers.ran", "ran those that were due"),
            say("check.timers.ran.told", "M{} runs the timers that are due", m)};
  }
  return {CheckStatus::Nothing, say("check.timers.none", "none due"),
          say("check.timers.none.told", "M{} finds that no timer is due", m)};
}

std::string stolenText(const std::optional<Event>& search) {
  if (!search) return say("check.end.stolen", "stolen");
  const auto steal = search->as<ev::Steal>();
  if (steal.result == StealResult::Runnext)
    return say("check.end.stolen_runnext", "runnext of P{}", steal.victim);
  if (steal.result == StealResult::Timer)
    return say("check.end.stolen_timer", "woken by a timer of P{}", steal.victim);
  return say("check.end.stolen_half", "took {} of {} from P{}", steal.taken, steal.seen, steal.victim);
}

std::string outcomeText(const ev::Find& find, const std::optional<Event>& steal) {
  switch (find.outcome) {
    case FindOutcome::WorldStop:
      return say("check.end.world_stop", "yes: the P stops, the M sleeps");
    case FindOutcome::GcWorker:
      return say("check.end.gc_worker", "the GC needs this P");
    case FindOutcome::Fairness:
      return say("check.end.fairness", "global run queue's turn");
    case FindOutcome::Runnext:
      return say("check.end.runnext", "from runnext");
    case FindOutcome::Ring:
      return say("check.end.local", "first in the queue");
    case FindOutcome::Global:
      return say("check.end.global", "the first of {} queued", counted::number(find.global));
    case FindOutcome::Netpoll:
    case FindOutcome::Polled:
      return say("check.end.polled", "its socket is ready");
    case FindOutcome::Stolen:
      return stolenText(steal);
    case FindOutcome::StealRestart:
      return say("check.end.steal_restart", "a timer or a stop: start again");
    case FindOutcome::IdleGcWorker:
    case FindOutcome::RecheckGc:
      return say("check.end.idle_gc", "helps the GC while idle");
    case FindOutcome::StopPending:
      return say("check.end.stop_pending", "a stop is pending: start again");
    case FindOutcome::GlobalLocked:
    case FindOutcome::RecheckGlobal:
      return say("check.end.new_global", "new in global run queue");
    case FindOutcome::NeedSpinning:
      return say("check.end.need_spinning", "new work somewhere: start again");
    case FindOutcome::RecheckLocal:
      return say("check.end.recheck_local", "a P has new work: start again");
    case FindOutcome::BlockInPoller:
      if (!find.timerPending) return say("check.end.block_for_socket", "waits for a socket");
      return find.waiters == 0 ? say("check.end.block_for_timer", "waits for the next timer")
                               : say("check.end.block_for_both", "waits for a socket or a timer");
    case FindOutcome::PolledNothing:
      return say("check.end.polled_nothing", "woke with no G: start again");
    case FindOutcome::PolledNoP:
      return say("check.end.polled_no_p", "woke, but no P is idle: sleeps");
    case FindOutcome::Park:
      return find.brokePoller ? say("check.end.park_and_break", "wakes the poller, then sleeps")
                              : say("check.end.park", "sleeps until it is handed a P");
  }
  unknownEnumerator();
}

}  // namespace

CheckResult passedCheck(CheckRow row, const Event& event, const Policy& policy, std::uint32_t procs) {
  const auto find = event.as<ev::Find>();
  const MId m = event.m;
  if (find.skippedTop && (row == kGcRow || row == kFairnessRow)) {
    return {CheckStatus::Skipped, say("check.restarted", "not repeated after a restart"),
            say("check.restarted.told", "M{} has restarted its search, and does not repeat this check", m)};
  }
  switch (row) {
    case kStopRow:
      return {CheckStatus::Nothing, say("check.stop.none", "none pending"),
              say("check.stop.none.told", "M{} finds that nobody is stopping the world", m)};
    case kTimersRow:
      return passedTimers(m, find);
    case kGcRow:
    case kIdleGcRow:
      return passedGc(m, find);
    case kFairnessRow:
      return passedFairness(m, find, policy.fairnessPeriod);
    case kLocalRow:
      return {CheckStatus::Nothing, say("check.local.empty", "empty, and so is runnext"),
              say("check.local.empty.told", "M{} finds runnext and the local run queue empty", m)};
    case kGlobalRow:
      return {CheckStatus::Nothing, say("check.global.empty", "empty"),
              say("check.global.empty.told", "M{} finds the global run queue empty", m)};
    case kNetpollRow:
      return passedNetpoll(m, find, policy);
    case kStealRow:
      return passedSteal(m, find, procs);
    case kReleaseRow:
      return {CheckStatus::Acted, say("check.release", "the P becomes idle"),
              say("check.release.told", "M{} has found no work, and gives up its P", m)};
    case kRecheckRow:
      return passedRecheck(m, find, policy);
    case kBlockRow:
    case kParkRow:  // no pass goes beyond this one
      return passedBlock(m, find, policy);
  }
  unknownEnumerator();
}

std::string endingSummary(const Event& event, const std::optional<Event>& steal) {
  const std::string outcome = outcomeText(event.as<ev::Find>(), steal);
  return event.g == kNoG ? outcome : say("check.end.with_pick", "G{}: {}", event.g, outcome);
}

CheckInfo checkInfo(std::size_t row) {
  switch (static_cast<CheckRow>(row)) {
    case kStopRow:
      return {"world_stop", "1", "gcstopm", say("check.stop.name", "world stop?"),
              say("check.stop.purpose", "When the GC needs every P to stop, that comes before any work.")};
    case kTimersRow:
      return {"timers", "3", "timers.check", say("check.timers.name", "timers"),
              say("check.timers.purpose",
                  "Each P runs its own timers, which wake goroutines from sleeps and at deadlines.")};
    case kGcRow:
      return {
          "gc_worker", "5", "findRunnableGCWorker", say("check.gc.name", "GC worker"),
          say("check.gc.purpose", "While the GC marks live memory, its workers get a quarter of the Ps.")};
    case kFairnessRow:
      return {"fairness", "6", "globrunqget", say("check.fairness.name", "fairness"),
              say("check.fairness.purpose",
                  "Now and then the global run queue goes first, or busy Ps would never get to it.")};
    case kLocalRow:
      return {
          "local_queue", "8", "runqget", say("check.local.name", "local run queue"),
          say("check.local.purpose",
              "A P's own goroutines need no lock: first the one in runnext, then the oldest in the queue.")};
    case kGlobalRow:
      return {"global_queue", "9", "globrunqgetbatch", say("check.global.name", "global run queue"),
              say("check.global.purpose",
                  "A P with no work of its own takes its share of this queue, which all Ps use.")};
    case kNetpollRow:
      return {
          "netpoll", "10", "netpoll", say("check.netpoll.name", "netpoll(0)"),
          say("check.netpoll.purpose", "This check asks which sockets are ready, without waiting for any.")};
    case kStealRow:
      return {"steal", "11", "stealWork", say("check.steal.name", "steal"),
              say("check.steal.purpose",
                  "Taking half of another P's local run queue spreads the work over the Ps.")};
    case kIdleGcRow:
      return {"idle_gc", "12", "addIdleMarkWorker", say("check.idle_gc.name", "idle GC work"),
              say("check.idle_gc.purpose", "A P with nothing else to do helps the GC to finish sooner.")};
    case kReleaseRow:
      return {"release_p", "13-16", "pidleput", say("check.release.name", "give up the P"),
              say("check.release.purpose",
                  "A thread hands its P back before it sleeps, so that another thread can use it.")};
    case kRecheckRow:
      return {"recheck", "17-21", "checkRunqsNoP", say("check.recheck.name", "look again"),
              say("check.recheck.purpose",
                  "Work that came while a thread was spinning woke nobody, so that thread must find it.")};
    case kBlockRow:
      return {"blocking_netpoll", "22", "netpoll", say("check.block.name", "blocking netpoll"),
              say("check.block.purpose",
                  "At most one idle thread waits in the kernel, for a ready socket or the next timer.")};
    case kParkRow:
      return {"park", "23-24", "stopm", say("check.park.name", "sleep"),
              say("check.park.purpose",
                  "With nothing to do, the thread uses no CPU until another hands it a P.")};
  }
  unknownEnumerator();
}

}  // namespace gmpsim::ui
