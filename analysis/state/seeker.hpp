// The state at any event of a trace in memory, from checkpoints that are spaced by the size of the state.
#pragma once

#include <functional>
#include <vector>

#include "analysis/state/state.hpp"
#include "core/base/progress.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

class Seeker {
 public:
  // Called for each event of the one pass, with the state before it, in which applied() is its index, or
  // with the state after it.
  using Observer = std::function<void(const State&, const Event&)>;

  // `trace` must outlive the seeker. If the pass is cancelled, size() is the number of events that it got to.
  explicit Seeker(const Trace& trace, Progress* progress = nullptr, const Observer& before = {},
                  const Observer& after = {});

  // The state after the first `count` events, or after all. It changes with the next call.
  const State& seek(EventIndex count);
  [[nodiscard]] const State& state() const { return current_; }
  [[nodiscard]] EventIndex size() const { return size_; }
  // The number of events at or before `time`.
  [[nodiscard]] EventIndex countAt(Time time) const;
  [[nodiscard]] std::size_t checkpoints() const { return checkpoints_.size(); }

 private:
  void advanceTo(EventIndex count);

  const Trace* trace_;
  EventIndex size_ = 0;
  std::vector<State> checkpoints_;
  State behind_;  // a little before the latest seek backwards, as the next is likely to land there
  State current_;
};

}  // namespace gmpsim
