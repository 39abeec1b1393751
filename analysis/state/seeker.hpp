// The state at any event of a stored trace, from checkpoints that are spaced by the size of the state.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "analysis/state/event_store.hpp"
#include "analysis/state/state.hpp"
#include "core/base/size.hpp"

namespace gmpsim {

// A Fold can be copied, and has apply(event), applied() and bytes(), as State does.
template <class Fold>
class SeekerOf {
 public:
  static constexpr std::size_t kCheckpointBytes = std::size_t{768} << 20;

  // The store must outlive the seeker. Past `checkpointBytes` the checkpoints are thinned out, and seeks slow
  // down in proportion.
  explicit SeekerOf(const EventStore& store, std::size_t checkpointBytes = kCheckpointBytes,
                    const Fold& start = {})
      : events_(store),
        mostBytes_(checkpointBytes),
        checkpoints_(1, start),
        behind_(start),
        current_(start) {}

  // The one pass, which does not read the store and so can run while that is written. `observe` is given
  // each event and the state after it.
  template <class Observer>
  void index(std::span<const Event> events, const Observer& observe) {
    constexpr EventIndex kStride = 4096;
    for (const Event& event : events) {
      current_.apply(event);
      observe(current_, event);
      if (current_.applied() % kStride == 0) considerCheckpoint();
    }
  }

  // During the pass, for a fold that learns better later: changes each checkpoint that has seen that event.
  template <class Change>
  void revise(EventIndex event, const Change& change) {
    for (auto at = checkpoints_.rbegin(); at != checkpoints_.rend() && at->applied() > event; ++at)
      change(*at);
  }

  // After the pass: the state after the first `count` events, or after all. It changes with the next call.
  const Fold& seek(EventIndex count);
  [[nodiscard]] std::size_t checkpoints() const { return checkpoints_.size(); }

 private:
  static EventIndex checkpointSpacing(const Fold& state);
  void considerCheckpoint();
  void thinOut();
  void advanceTo(EventIndex count);

  EventReader events_;
  std::size_t mostBytes_;
  std::size_t bytes_ = 0;   // of the checkpoints
  EventIndex stretch_ = 1;  // doubles each time that they are thinned out
  std::vector<Fold> checkpoints_;
  Fold behind_;  // a little before the latest seek backwards, as the next is likely to land there
  Fold current_;
};

// Checkpoints take half a byte an event while that keeps a seek within kLongReplay events, and for a larger
// state up to 64.
template <class Fold>
EventIndex SeekerOf<Fold>::checkpointSpacing(const Fold& state) {
  constexpr EventIndex kShortReplay = 8192, kLongReplay = 300'000;
  const EventIndex bytes = state.bytes();
  return std::max(std::clamp(bytes * 2, kShortReplay, kLongReplay), bytes / 64);
}

template <class Fold>
void SeekerOf<Fold>::considerCheckpoint() {
  if (current_.applied() - checkpoints_.back().applied() < stretch_ * checkpointSpacing(current_)) return;
  checkpoints_.push_back(current_);
  bytes_ += current_.bytes();
  if (bytes_ > mostBytes_) thinOut();
}

template <class Fold>
void SeekerOf<Fold>::thinOut() {
  std::vector<Fold> kept;
  bytes_ = 0;
  for (std::size_t i = 0; i < checkpoints_.size(); i += 2) {
    bytes_ += checkpoints_[i].bytes();
    kept.push_back(std::move(checkpoints_[i]));
  }
  checkpoints_ = std::move(kept);
  stretch_ *= 2;
}

template <class Fold>
const Fold& SeekerOf<Fold>::seek(EventIndex count) {
  constexpr EventIndex kStepsBack = 512;
  count = std::min<EventIndex>(count, events_.size());
  const auto isLater = [](EventIndex wanted, const Fold& state) { return wanted < state.applied(); };
  const Fold* start = &*std::prev(std::upper_bound(checkpoints_.begin(), checkpoints_.end(), count, isLater));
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

template <class Fold>
void SeekerOf<Fold>::advanceTo(EventIndex count) {
  while (current_.applied() < count) {
    const std::span<const Event> rest = events_.block(toSize(current_.applied() / EventStore::kBlockEvents))
                                            .subspan(current_.applied() % EventStore::kBlockEvents);
    for (const Event& event : rest.first(std::min(rest.size(), toSize(count - current_.applied()))))
      current_.apply(event);
  }
}

// The fold of the runtime is hot, so it is compiled once, beside the fold itself.
extern template class SeekerOf<State>;
using Seeker = SeekerOf<State>;

}  // namespace gmpsim
