#include "analysis/state/seeker.hpp"

#include <algorithm>

#include "core/base/size.hpp"

namespace gmpsim {
namespace {

// Checkpoints take half a byte an event while that keeps a seek within kLongReplay events, and for a larger
// state up to 64.
EventIndex checkpointSpacing(const State& state) {
  constexpr EventIndex kShortReplay = 8192, kLongReplay = 300'000;
  const EventIndex bytes = state.bytes();
  return std::max(std::clamp(bytes * 2, kShortReplay, kLongReplay), bytes / 64);
}

}  // namespace

void Seeker::considerCheckpoint() {
  if (current_.applied() - checkpoints_.back().applied() < stretch_ * checkpointSpacing(current_)) return;
  checkpoints_.push_back(current_);
  bytes_ += current_.bytes();
  if (bytes_ > mostBytes_) thinOut();
}

void Seeker::thinOut() {
  std::vector<State> kept;
  bytes_ = 0;
  for (std::size_t i = 0; i < checkpoints_.size(); i += 2) {
    bytes_ += checkpoints_[i].bytes();
    kept.push_back(std::move(checkpoints_[i]));
  }
  checkpoints_ = std::move(kept);
  stretch_ *= 2;
}

const State& Seeker::seek(EventIndex count) {
  constexpr EventIndex kStepsBack = 512;
  count = std::min<EventIndex>(count, events_.size());
  const auto isLater = [](EventIndex wanted, const State& state) { return wanted < state.applied(); };
  const State* start =
      &*std::prev(std::upper_bound(checkpoints_.begin(), checkpoints_.end(), count, isLater));
  if (behind_.applied() <= count && behind_.applied() > start->applied()) start = &behind_;

  const bool backwards = count < current_.applied();
  const bool stepping = backwards && current_.applied() - count <= kStepsBack;
  if (backwards || start->applied() > current_.applied() + kStepsBack) current_ = *start;
  if (stepping && toSize(count - current_.applied()) > 2 * kStepsBack) {
    advanceTo(count - kStepsBack);
    behind_ = current_;
  }
  advanceTo(count);
  return current_;
}

void Seeker::advanceTo(EventIndex count) {
  while (current_.applied() < count) {
    const std::span<const Event> rest = events_.block(toSize(current_.applied() / EventStore::kBlockEvents))
                                            .subspan(current_.applied() % EventStore::kBlockEvents);
    for (const Event& event : rest.first(std::min(rest.size(), toSize(count - current_.applied()))))
      current_.apply(event);
  }
}

}  // namespace gmpsim
