// Which Ps are worth a look: those that are busy, that may have goroutines queued, or that have timers.
//
// Go's searches look at every P, and nearly every look finds nothing. In virtual time no other M runs
// between two such looks, so a search may pass over those Ps and only count them. It then takes time for what
// it finds, however many Ps there are, and decides exactly as the whole walk would.
//
// In the other modes another M may act between any two looks, and that is just what `explore` tries. So no
// census is kept there, and every P is worth a look.
#pragma once

#include "core/base/index_set.hpp"
#include "core/base/time_tree.hpp"
#include "core/config/policy.hpp"
#include "core/sched/p.hpp"

namespace gmpsim::rt {

class Census {
 public:
  Census(Mode mode, const Policy& policy)
      : kept_(mode == Mode::Timed), timerStealing_(policy.timerStealing) {}

  [[nodiscard]] bool kept() const { return kept_; }

  // Before there are that many Ps.
  void makeRoomFor(std::uint32_t procs) {
    if (!kept_) return;
    busy_.raiseLimit(procs);
    queued_.raiseLimit(procs);
    stealableTimers_.raiseLimit(procs);
  }

  // Each of these three comes right after the change, before any cost is charged.
  void noteStatus(const P& p) {
    if (!kept_) return;
    busy_.set(p.id, p.status.peek() != PStatus::Idle && p.status.peek() != PStatus::Dead);
    if (!timerStealing_) noteTimers(p);
  }
  void noteTimers(const P& p) {
    if (!kept_) return;
    stealableTimers_.set(p.id, timerStealing_ || !busy_.has(p.id) ? p.timers.earliest.peek() : kForever);
  }
  void noteQueued(PId id) {
    if (kept_) queued_.set(id, true);
  }
  // A search has found the queue empty. Leaving this to searches keeps it out of the usual switch.
  void noteEmpty(std::uint32_t id) { queued_.set(id, false); }

  // The first P, from that one on, that is worth a look. If there is none, it is beyond every P.
  [[nodiscard]] std::uint32_t nextBusy(std::uint32_t from) const { return next(busy_, from); }
  [[nodiscard]] std::uint32_t nextQueued(std::uint32_t from) const { return next(queued_, from); }

  // These three need kept(). Every P that has a goroutine queued is in queued(), but others may be too.
  [[nodiscard]] const IndexSet& busy() const { return busy_; }
  [[nodiscard]] const IndexSet& queued() const { return queued_; }
  // The earliest timer of each P for which mayStealTimers() holds.
  [[nodiscard]] const TimeTree& stealableTimers() const { return stealableTimers_; }

 private:
  [[nodiscard]] std::uint32_t next(const IndexSet& set, std::uint32_t from) const {
    return kept_ ? set.lowestFrom(from).value_or(kNoP) : from;
  }

  const bool kept_;
  const bool timerStealing_;
  IndexSet busy_;
  IndexSet queued_;
  TimeTree stealableTimers_;
};

}  // namespace gmpsim::rt
