// The checks on run queues: who moves a goroutine, from where, to where, and how many at a time.
#include <algorithm>

#include "analysis/validate/checker.hpp"

namespace gmpsim {

void Checker::checkMove(const Event& event) {
  const auto move = event.as<ev::QueueMove>();
  const GStatus status = g_ != nullptr ? g_->status : GStatus::Dead;
  if (!require(status == GStatus::Runnable, Rule::OneQueue, "G{} is moved between queues, but it is {}",
               event.g, status))
    return;
  checkSource(move);
  checkDestination(move);
  checkOwedMove(move);
  if (move.from == Queue::Runnext && move.cause == MoveCause::Pick && g_->lockedTo == kNoM)
    mn_->inherits = event.g;
  if (move.cause == MoveCause::Dump) totals_.dumpUnnoticed = true;
  gn_->last = here();
}

void Checker::checkSource(const ev::QueueMove& move) {
  const GId g = g_->id;
  if (!require(g_->queue == move.from, Rule::OneQueue,
               g_->queue == Queue::None   ? "G{0} is in no queue, not in {2}"
               : move.from == Queue::None ? "G{0} is in {1} already"
                                          : "G{0} is in {1}, not in {2}",
               g, g_->queue, move.from)) {
    return;
  }
  if (move.from == Queue::None) {
    require(g_->m == event_->m, Rule::OneQueue, "G{} is in the hands of M{}, not of M{}", g, g_->m,
            event_->m);
    require(move.to != Queue::None, Rule::OneQueue, "G{} is moved from no queue to none", g);
    return;
  }
  if (move.from != Queue::Global) {
    if (!require(g_->queueOwner == move.owner, Rule::OneQueue, "G{} is queued on P{}, not on P{}", g,
                 g_->queueOwner, move.owner))
      return;
    require(move.owner == event_->p || move.cause == MoveCause::Steal || move.cause == MoveCause::Resize,
            Rule::QueueOrder, "M{} takes from P{}, which is not its own, without stealing", event_->m,
            move.owner);
  }
  require(g_->link.previous == kNoSlot, Rule::QueueOrder, "G{} leaves {} before those ahead of it", g,
          move.from);
}

void Checker::checkDestination(const ev::QueueMove& move) {
  require(move.to != Queue::GlobalFront || move.cause == MoveCause::Resize, Rule::QueueOrder,
          "G{} jumps to the front of the global queue", g_->id);
  if (move.to != Queue::Runnext && move.to != Queue::Ring) return;
  const PInfo* p = state_.p(event_->p);
  if (!require(p != nullptr, Rule::QueueOrder, "M{} adds to a local queue, but holds no P", event_->m))
    return;
  if (move.to == Queue::Runnext) {
    require(p->runnext.empty(), Rule::OneQueue, "runnext of P{} is taken already", p->id);
  } else {
    require(p->ring.size < header_->policy.ringSize, Rule::QueueOrder, "the ring of P{} is full, with {}",
            p->id, p->ring.size);
  }
}

void Checker::checkOwedMove(const ev::QueueMove& move) {
  const bool announced = move.cause == MoveCause::Steal || move.cause == MoveCause::GlobalBatch ||
                         move.cause == MoveCause::Overflow || move.cause == MoveCause::Inject;
  if (!announced) return;
  if (!require(mn_->movesOwed > 0 && mn_->batch == move.cause, Rule::BatchSizes,
               "M{} moves more than its {} announced", event_->m, move.cause)) {
    return;
  }
  --mn_->movesOwed;
  if (move.cause == MoveCause::Steal) {
    require(move.from == mn_->stealsFrom && move.owner == mn_->victim, Rule::LastRoundSteals,
            "M{} steals from {} of P{}, but its search ended at {} of P{}", event_->m, move.from, move.owner,
            mn_->stealsFrom, mn_->victim);
  } else if (mn_->globalOwed > 0) {
    --mn_->globalOwed;
    require(move.to == Queue::Global, Rule::BatchSizes, "G{} of this {} belongs on the global queue", g_->id,
            move.cause);
  }
}

void Checker::checkBatch(const Event& event) {
  const auto batch = event.as<ev::Batch>();
  const auto ringSize = static_cast<std::uint64_t>(header_->policy.ringSize);
  require(mn_->movesOwed == 0, Rule::BatchSizes, "M{} still owes {} moves of its {}", event.m, mn_->movesOwed,
          mn_->batch);
  mn_->batch = batch.cause;
  mn_->globalOwed = 0;
  if (batch.cause == MoveCause::Overflow) {
    const std::uint32_t size = state_.p(event.p) != nullptr ? state_.p(event.p)->ring.size : 0;
    require(size == ringSize, Rule::BatchSizes, "a ring of {} overflows, but it takes {}", size, ringSize);
    require(batch.count == ringSize / 2 + 1, Rule::BatchSizes, "an overflow moves {}, not {}",
            ringSize / 2 + 1, batch.count);
    mn_->movesOwed = 2 * batch.count - 1;
  } else if (batch.cause == MoveCause::GlobalBatch) {
    const std::uint64_t size = state_.global().size;
    const std::uint64_t due = std::min({size, size / std::max(state_.procs(), 1U) + 1, ringSize / 2});
    require(batch.seen == size, Rule::BatchSizes, "the global queue holds {}, not {}", size, batch.seen);
    require(batch.count == due, Rule::BatchSizes, "a batch from a global queue of {} is {}, not {}", size,
            due, batch.count);
    mn_->movesOwed = batch.count;
  } else if (batch.cause == MoveCause::Inject) {
    checkIdleCount(batch.seen);
    mn_->movesOwed = batch.count;
    mn_->globalOwed = event.p == kNoP ? batch.count : std::min(batch.count, batch.seen);
  } else {
    require(batch.count == m_->inHands, Rule::BatchSizes, "M{} has taken {} goroutines, not {}", event.m,
            m_->inHands, batch.count);
  }
}

void Checker::checkSteal(const Event& event) {
  const auto steal = event.as<ev::Steal>();
  require(m_->spinning, Rule::SpinningGuard, "M{} steals without spinning", event.m);
  require(steal.round == kStealRounds ||
              (steal.result != StealResult::Runnext && steal.result != StealResult::Timer),
          Rule::LastRoundSteals, "M{} steals a {} in round {}", event.m, steal.result, steal.round);
  if (steal.result != StealResult::Ring && steal.result != StealResult::Runnext) return;
  requireNothingInHand(0);
  const PInfo* victim = state_.p(steal.victim);
  if (!require(victim != nullptr && steal.victim != event.p, Rule::QueueOrder, "M{} cannot steal from P{}",
               event.m, steal.victim))
    return;
  if (steal.result == StealResult::Ring) {
    // The owner may have added more since the thief looked.
    require(steal.seen > 0 && steal.seen <= victim->ring.size, Rule::BatchSizes,
            "the ring of P{} holds {}, not {}", victim->id, victim->ring.size, steal.seen);
    require(steal.taken == (steal.seen + 1) / 2, Rule::BatchSizes,
            "a steal from a ring of {} takes {}, not {}", steal.seen, (steal.seen + 1) / 2, steal.taken);
  } else {
    require(steal.seen == 0 && steal.taken == 1, Rule::LastRoundSteals,
            "runnext is stolen after seeing a ring of {}", steal.seen);
  }
  mn_->batch = MoveCause::Steal;
  mn_->stealsFrom = steal.result == StealResult::Ring ? Queue::Ring : Queue::Runnext;
  mn_->victim = steal.victim;
  mn_->movesOwed = steal.taken;
}

void Checker::checkFind(const Event& event) {
  const auto find = event.as<ev::Find>();
  require(m_->g == kNoG, Rule::OneOwner, "M{} looks for work while it is running G{}", event.m, m_->g);
  require(mn_->picked == kNoG, Rule::RunnableIsQueued, "M{} has picked G{}, and has not run it", event.m,
          mn_->picked);
  requireNothingInHand(event.g != kNoG ? 1 : 0);
  if (event.g != kNoG && requireStatus(GStatus::Runnable)) {
    require(g_->queue == Queue::None && g_->m == event.m, Rule::OneQueue,
            "M{} picks G{} without having taken it", event.m, event.g);
    if (g_->lockedTo == kNoM) mn_->picked = event.g;
  }
  // After these outcomes the thread may have given up the P whose tick it read.
  if (find.outcome <= FindOutcome::NeedSpinning) {
    const PInfo* p = state_.p(event.p);
    if (!require(p != nullptr, Rule::CodeNeedsP, "M{} looks for work without a P", event.m)) return;
    require(find.tick == p->tick, Rule::Schedtick, "the tick of P{} is {}, not {}", p->id, p->tick,
            find.tick);
  }
  const auto period = static_cast<std::uint64_t>(header_->policy.fairnessPeriod);
  require(find.outcome != FindOutcome::Fairness || (period != 0 && find.tick % period == 0), Rule::Schedtick,
          "the global queue goes first at tick {}, which is no multiple of {}", find.tick, period);
  checkWaiterCount(find);
  settleWaiters();
}

}  // namespace gmpsim
