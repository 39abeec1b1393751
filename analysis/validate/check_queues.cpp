// The checks on run queues: who moves a goroutine, from where, to where, and how many at a time.
#include <algorithm>

#include "analysis/validate/checker.hpp"

namespace gmpsim {

void Checker::checkMove(const Event& event) {
  const auto move = event.as<ev::QueueMove>();
  const GStatus status = g_ != nullptr ? g_->status : GStatus::Dead;
  if (status != GStatus::Runnable) return fail(Violation::MoveOfNonRunnable, event.g, status);
  checkSource(move);
  checkDestination(move);
  checkOwedMove(move);
  if (move.from == Queue::Runnext && move.cause == MoveCause::Pick && g_->lockedTo == kNoM)
    mNotes_->inherits = event.g;
  if (move.cause == MoveCause::Dump) totals_.dumpUnnoticed = true;
  gNotes_->last = here();
}

void Checker::checkSource(const ev::QueueMove& move) {
  const GId g = g_->id;
  if (g_->queue != move.from) {
    if (g_->queue == Queue::None) return fail(Violation::MoveOfUnqueued, g, move.from);
    if (move.from == Queue::None) return fail(Violation::QueuedTwice, g, g_->queue);
    return fail(Violation::MoveFromWrongQueue, g, g_->queue, move.from);
  }
  if (move.from == Queue::None) {
    require(g_->m == event_->m, Violation::MoveFromOtherHands, g, g_->m, event_->m);
    require(move.to != Queue::None, Violation::MoveToNowhere, g);
    return;
  }
  if (move.from != Queue::Global) {
    if (g_->queueOwner != move.owner) return fail(Violation::MoveFromWrongP, g, g_->queueOwner, move.owner);
    require(move.owner == event_->p || move.cause == MoveCause::Steal || move.cause == MoveCause::Resize,
            Violation::TakesWithoutStealing, event_->m, move.owner);
  }
  require(g_->link.previous == kNoSlot, Violation::LeavesOutOfTurn, g, move.from);
}

void Checker::checkDestination(const ev::QueueMove& move) {
  require(move.to != Queue::GlobalFront || move.cause == MoveCause::Resize, Violation::JumpsGlobalQueue,
          g_->id);
  if (move.to != Queue::Runnext && move.to != Queue::Ring) return;
  const PInfo* p = state_.p(event_->p);
  if (p == nullptr) return fail(Violation::QueuesWithoutP, event_->m);
  if (move.to == Queue::Runnext) {
    require(p->runnext.empty(), Violation::RunnextTaken, p->id);
  } else {
    require(p->ring.size < header_->policy.ringSize, Violation::RingFull, p->id, p->ring.size);
  }
}

void Checker::checkOwedMove(const ev::QueueMove& move) {
  const bool announced = move.cause == MoveCause::Steal || move.cause == MoveCause::GlobalBatch ||
                         move.cause == MoveCause::Overflow || move.cause == MoveCause::Inject;
  if (!announced) return;
  if (mNotes_->movesOwed == 0 || mNotes_->batch != move.cause)
    return fail(Violation::MoveBeyondBatch, event_->m, move.cause);
  --mNotes_->movesOwed;
  if (move.cause == MoveCause::Steal) {
    require(move.from == mNotes_->stealsFrom && move.owner == mNotes_->victim,
            Violation::StealFromOtherVictim, event_->m, move.from, move.owner, mNotes_->stealsFrom,
            mNotes_->victim);
  } else if (mNotes_->globalOwed > 0) {
    --mNotes_->globalOwed;
    require(move.to == Queue::Global, Violation::BelongsOnGlobal, g_->id, move.cause);
  }
}

void Checker::checkBatch(const Event& event) {
  const auto batch = event.as<ev::Batch>();
  const auto ringSize = static_cast<std::uint64_t>(header_->policy.ringSize);
  require(mNotes_->movesOwed == 0, Violation::BatchUnfinished, event.m, mNotes_->movesOwed, mNotes_->batch);
  mNotes_->batch = batch.cause;
  mNotes_->globalOwed = 0;
  if (batch.cause == MoveCause::Overflow) {
    const std::uint32_t size = state_.p(event.p) != nullptr ? state_.p(event.p)->ring.size : 0;
    require(size == ringSize, Violation::EarlyOverflow, size, ringSize);
    require(batch.count == ringSize / 2 + 1, Violation::WrongOverflowSize, ringSize / 2 + 1, batch.count);
    mNotes_->movesOwed = 2 * batch.count - 1;
  } else if (batch.cause == MoveCause::GlobalBatch) {
    const std::uint64_t size = state_.global().size;
    const std::uint64_t due = std::min({size, size / std::max(state_.procs(), 1U) + 1, ringSize / 2});
    require(batch.seen == size, Violation::WrongGlobalLength, size, batch.seen);
    require(batch.count == due, Violation::WrongGlobalBatch, size, due, batch.count);
    mNotes_->movesOwed = batch.count;
  } else if (batch.cause == MoveCause::Inject) {
    checkIdleCount(batch.seen);
    mNotes_->movesOwed = batch.count;
    mNotes_->globalOwed = event.p == kNoP ? batch.count : std::min(batch.count, batch.seen);
  } else {
    require(batch.count == m_->inHands, Violation::WrongBatchCount, event.m, m_->inHands, batch.count);
  }
}

void Checker::checkSteal(const Event& event) {
  const auto steal = event.as<ev::Steal>();
  require(m_->spinning, Violation::StealWithoutSpinning, event.m);
  require(steal.round == kStealRounds ||
              (steal.result != StealResult::Runnext && steal.result != StealResult::Timer),
          Violation::StealBeforeLastRound, event.m, steal.result, steal.round);
  if (steal.result != StealResult::Ring && steal.result != StealResult::Runnext) return;
  requireNothingInHand(0);
  const PInfo* victim = state_.p(steal.victim);
  if (victim == nullptr || steal.victim == event.p)
    return fail(Violation::ImpossibleVictim, event.m, steal.victim);
  if (steal.result == StealResult::Ring) {
    // The owner may have added more since the thief looked.
    require(steal.seen > 0 && steal.seen <= victim->ring.size, Violation::WrongRingLength, victim->id,
            victim->ring.size, steal.seen);
    require(steal.taken == (steal.seen + 1) / 2, Violation::WrongStealSize, steal.seen, (steal.seen + 1) / 2,
            steal.taken);
  } else {
    require(steal.seen == 0 && steal.taken == 1, Violation::RunnextStolenBeforeRing, steal.seen);
  }
  mNotes_->batch = MoveCause::Steal;
  mNotes_->stealsFrom = steal.result == StealResult::Ring ? Queue::Ring : Queue::Runnext;
  mNotes_->victim = steal.victim;
  mNotes_->movesOwed = steal.taken;
}

void Checker::checkFind(const Event& event) {
  const auto find = event.as<ev::Find>();
  require(m_->g == kNoG, Violation::SearchWhileRunning, event.m, m_->g);
  require(mNotes_->picked == kNoG, Violation::PickNotRun, event.m, mNotes_->picked);
  requireNothingInHand(event.g != kNoG ? 1 : 0);
  const bool picksRunnable = event.g != kNoG && requireStatus(GStatus::Runnable);
  if (picksRunnable) {
    require(g_->queue == Queue::None && g_->m == event.m, Violation::PickNotTaken, event.m, event.g);
    if (g_->lockedTo == kNoM) mNotes_->picked = event.g;
  }
  // After these outcomes the thread may have given up the P whose tick it read.
  if (find.outcome <= FindOutcome::NeedSpinning) {
    const PInfo* p = state_.p(event.p);
    if (p == nullptr) return fail(Violation::SearchWithoutP, event.m);
    require(find.tick == p->tick, Violation::WrongTick, p->id, p->tick, find.tick);
  }
  const auto period = static_cast<std::uint64_t>(header_->policy.fairnessPeriod);
  require(find.outcome != FindOutcome::Fairness || (period != 0 && find.tick % period == 0),
          Violation::FairnessOffPeriod, find.tick, period);
  checkWaiterCount(find);
  settleWaiters();
}

}  // namespace gmpsim
