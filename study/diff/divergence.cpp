#include "study/diff/divergence.hpp"

namespace gmpsim {
namespace {

// What the event decides beyond its kind, G, M and P, without measurements and names. None if it is no
// decision.
std::optional<std::uint64_t> decisionOf(const Event& event) {
  switch (event.kind()) {
    case Kind::GRun:
    case Kind::GYield:
    case Kind::GReady:
    case Kind::MStart:
      return event.low;
    case Kind::GPark:
      return static_cast<std::uint64_t>(event.as<ev::GPark>().reason);
    case Kind::Steal:
      return event.as<ev::Steal>().taken > 0 ? std::optional<std::uint64_t>(event.as<ev::Steal>().victim)
                                             : std::nullopt;
    case Kind::Preempt:
    case Kind::Retake:
      return 0;
    case Kind::Stw:
      return static_cast<std::uint64_t>(event.as<ev::Stw>().phase);
    default:
      return std::nullopt;
  }
}

bool sameDecision(const Event& a, const Event& b) {
  return a.kind() == b.kind() && a.g == b.g && a.m == b.m && a.p == b.p && decisionOf(a) == decisionOf(b);
}

}  // namespace

void DivergenceFinder::Sink::write(std::span<const Event> events) {
  if (finder_.diverged_) return;
  const std::lock_guard<std::mutex> locked(finder_.mutex_);
  for (const Event& event : events) {
    if (decisionOf(event) && !finder_.diverged_) finder_.add(side_, {index_, event});
    ++index_;
  }
}

void DivergenceFinder::add(std::size_t side, const IndexedEvent& decision) {
  if (lead_.empty()) leader_ = side;
  if (leader_ == side) {
    lead_.push_back(decision);
    return;
  }
  const bool same = sameDecision(lead_.front().event, decision.event);
  auto& pair = same ? divergence_.lastAgreed : divergence_.next;
  pair[leader_] = lead_.front();
  pair[side] = decision;
  lead_.pop_front();
  if (same) {
    ++divergence_.agreed;
  } else {
    diverged_ = true;
    lead_.clear();
  }
}

Divergence DivergenceFinder::result() const {
  Divergence divergence = divergence_;
  if (!lead_.empty()) divergence.next[leader_] = lead_.front();
  return divergence;
}

}  // namespace gmpsim
