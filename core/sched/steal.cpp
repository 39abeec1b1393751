#include "core/sched/steal.hpp"

#include <algorithm>
#include <optional>

namespace gmpsim::rt {
namespace {

class Thief {
 public:
  Thief(M& m, Time& now) : m_(m), rt_(m.rt), census_(rt_.census), now_(now), count_(rt_.sched.procs.peek()) {}

  StealOutcome search() {
    for (int round = 1; round <= kStealRounds && count_ > 1; ++round) {
      search_.round = static_cast<std::uint64_t>(round);
      draw_ = static_cast<std::uint32_t>(m_.random.next());
      for (std::uint32_t place = passOver(0); place < count_; place = passOver(place + 1)) {
        const bool ends = visit(rt_.ps[order().at(place)]);
        if (ends) return outcome_;
      }
    }
    m_.charge(owed_ + rt_.costs.stealVisit);
    report(outcome_.restart ? StealResult::Timer : StealResult::Nothing, kNoP);
    return outcome_;
  }

 private:
  [[nodiscard]] bool lastRound() const { return search_.round == kStealRounds; }
  // It takes divisions, and most rounds never need it.
  [[nodiscard]] StealOrder order() const {
    const std::vector<Stride>& strides = rt_.sched.strides;
    const std::uint32_t choice = rt_.policy.independentStride ? draw_ / count_ : draw_;
    return {count_, draw_ % count_, strides[choice % static_cast<std::uint32_t>(strides.size())]};
  }

  // True if it ends the search.
  bool visit(P& victim) {
    if (rt_.sched.stopRequested.load(m_)) {
      outcome_.restart = true;
      report(StealResult::WorldStop, kNoP);
      return true;
    }
    if (&victim == m_.p) return false;
    ++search_.visits;
    if (lastRound()) stealTimers(victim);
    if (outcome_.g != nullptr) {
      report(StealResult::Timer, victim.id);
      return true;
    }
    if (victim.status.load(m_) == PStatus::Idle) return false;
    owed_ += rt_.costs.stealVisit;
    outcome_.g = m_.p->queue.stealFrom(m_, victim, lastRound(), search_);
    if (outcome_.g == nullptr) return false;
    m_.charge(owed_);
    return true;
  }

  // Runs the victim's due timers here. What they ready lands in this P's queue, and the first of it is taken.
  void stealTimers(P& victim) {
    if (!mayStealTimers(m_, victim)) return;
    const bool fired = runTimers(m_, victim, now_, kStealRounds);
    outcome_.earliestTimer = std::min(outcome_.earliestTimer, victim.timers.earliest.peek());
    if (!fired) return;
    outcome_.restart = true;
    outcome_.g = m_.p->queue.takeNext(m_, MoveCause::Pick);
    outcome_.inherit = outcome_.g != nullptr;
    if (outcome_.g == nullptr) outcome_.g = m_.p->queue.takeOldest(m_, MoveCause::Pick);
  }

  // Gives the first place, from that one on, where a visit may find something, and counts the visits before
  // it as made. See census.hpp.
  std::uint32_t passOver(std::uint32_t from) {
    if (!census_.kept() || from == count_ || rt_.sched.stopRequested.peek()) return from;
    const std::uint32_t to = firstPromising(from);
    if (to - from == count_) {
      countVisits(count_ - 1, census_.busy().size() - 1, [&](std::uint32_t id) { return id != m_.pid; });
    } else if (to > from) {
      const StealOrder places = order();
      const auto within = [&](std::uint32_t id) { return places.placeOf(id) - from < to - from; };
      const auto passed = [&](std::uint32_t id) { return id != m_.pid && within(id); };
      std::uint32_t busy = 0;
      census_.busy().forEach([&](std::uint32_t id) { busy += static_cast<std::uint32_t>(passed(id)); });
      countVisits(to - from - static_cast<std::uint32_t>(within(m_.pid)), busy, passed);
    }
    return to;
  }

  std::uint32_t firstPromising(std::uint32_t from) {
    std::uint32_t first = count_;
    std::optional<StealOrder> places;
    const auto consider = [&](std::uint32_t id) {
      if (id == m_.pid) return;
      if (!places) places = order();
      const std::uint32_t place = places->placeOf(id);
      if (place >= from) first = std::min(first, place);
    };
    census_.queued().forEach([&](std::uint32_t id) {
      const RunQueue& queue = rt_.ps[id].queue;
      if (queue.empty(m_)) return census_.noteEmpty(id);
      if (lastRound() || !queue.ringEmpty()) consider(id);
    });
    if (lastRound()) census_.stealableTimers().forEachBefore(after(now_ != 0 ? now_ : m_.now(), 1), consider);
    return first;
  }

  // All that remains of visits which find nothing: their number, their cost, and the timers that they see.
  template <class Visited>
  void countVisits(std::uint32_t all, std::uint32_t toBusyPs, const Visited& visited) {
    search_.visits += all;
    owed_ += rt_.costs.stealVisit * toBusyPs;
    if (!lastRound()) return;
    const Time earliest = census_.stealableTimers().earliestWhere(visited);
    outcome_.earliestTimer = std::min(outcome_.earliestTimer, earliest);
    if (earliest != kForever && now_ == 0) now_ = m_.now();
  }

  void report(StealResult result, PId victim) {
    search_.result = result;
    search_.victim = victim;
    m_.emit(kNoG, search_);
  }

  M& m_;
  Runtime& rt_;
  Census& census_;
  Time& now_;
  const std::uint32_t count_;
  std::uint32_t draw_ = 0;  // of this round
  Duration owed_ = 0;
  ev::Steal search_{StealResult::Nothing, kStealRounds, kNoP};
  StealOutcome outcome_;
};

}  // namespace

[[gnu::flatten]] StealOutcome stealWork(M& m, Time& now) {
  reach(m, Point::BeforeSteal);
  return Thief(m, now).search();
}

}  // namespace gmpsim::rt
