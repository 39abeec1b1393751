// The state at any event of a stored trace, from checkpoints that are spaced by the size of the state.
#pragma once

#include <span>
#include <vector>

#include "analysis/state/event_store.hpp"
#include "analysis/state/state.hpp"

namespace gmpsim {

class Seeker {
 public:
  static constexpr std::size_t kCheckpointBytes = std::size_t{768} << 20;

  // The store must outlive the seeker. Past `checkpointBytes` the checkpoints are thinned out, and seeks slow
  // down in proportion.
  explicit Seeker(const EventStore& store, std::size_t checkpointBytes = kCheckpointBytes)
      : events_(store), mostBytes_(checkpointBytes), checkpoints_(1) {}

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

  // After the pass: the state after the first `count` events, or after all. It changes with the next call.
  const State& seek(EventIndex count);
  [[nodiscard]] std::size_t checkpoints() const { return checkpoints_.size(); }

 private:
  void considerCheckpoint();
  void thinOut();
  void advanceTo(EventIndex count);

  EventReader events_;
  std::size_t mostBytes_;
  std::size_t bytes_ = 0;   // of the checkpoints
  EventIndex stretch_ = 1;  // doubles each time that they are thinned out
  std::vector<State> checkpoints_;
  State behind_;  // a little before the latest seek backwards, as the next is likely to land there
  State current_;
};

}  // namespace gmpsim
