#include "analysis/state/seeker.hpp"

#include <algorithm>

namespace gmpsim {
namespace {

// Checkpoints take 8 bytes an event while that keeps a seek within kLongReplay events, and for a larger
// state up to 64, twice the size of the events themselves.
EventIndex checkpointSpacing(const State& state) {
  constexpr EventIndex kShortReplay = 8192, kLongReplay = 300'000;
  const EventIndex bytes = state.bytes();
  return std::max(std::clamp(bytes / 8, kShortReplay, kLongReplay), bytes / 64);
}

}  // namespace

Seeker::Seeker(const Trace& trace, Progress* progress, const Observer& before, const Observer& after)
    : trace_(&trace), checkpoints_(1) {
  constexpr EventIndex kStride = 4096;
  const EventIndex total = trace.events.size();
  while (size_ < total && (progress == nullptr || !progress->cancel)) {
    for (const EventIndex stop = std::min(total, size_ + kStride); size_ < stop; ++size_) {
      const Event& event = trace.events[size_];
      if (before) before(current_, event);
      current_.apply(event);
      if (after) after(current_, event);
    }
    if (size_ - checkpoints_.back().applied() >= checkpointSpacing(current_))
      checkpoints_.push_back(current_);
    if (progress != nullptr) progress->fraction = static_cast<double>(size_) / static_cast<double>(total);
  }
}

const State& Seeker::seek(EventIndex count) {
  constexpr EventIndex kStepsBack = 512;
  count = std::min(count, size_);
  const auto isLater = [](EventIndex wanted, const State& state) { return wanted < state.applied(); };
  const State* start =
      &*std::prev(std::upper_bound(checkpoints_.begin(), checkpoints_.end(), count, isLater));
  if (behind_.applied() <= count && behind_.applied() > start->applied()) start = &behind_;

  const bool backwards = count < current_.applied();
  const bool stepping = backwards && current_.applied() - count <= kStepsBack;
  if (backwards || start->applied() > current_.applied() + kStepsBack) current_ = *start;
  if (stepping && count - current_.applied() > 2 * kStepsBack) {
    advanceTo(count - kStepsBack);
    behind_ = current_;
  }
  advanceTo(count);
  return current_;
}

void Seeker::advanceTo(EventIndex count) {
  while (current_.applied() < count) current_.apply(trace_->events[current_.applied()]);
}

EventIndex Seeker::countAt(Time time) const {
  const auto first = trace_->events.begin();
  const auto isLater = [](Time wanted, const Event& event) { return wanted < event.t; };
  return static_cast<EventIndex>(
      std::upper_bound(first, first + static_cast<std::ptrdiff_t>(size_), time, isLater) - first);
}

}  // namespace gmpsim
