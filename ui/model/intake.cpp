#include "ui/model/intake.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {

void Intake::begin(const TraceHeader& flowing) {
  flowing_ = &flowing;
  header_ = flowing;
  for (TraceSink* sink : sinks_) sink->begin(header_);
}

void Intake::write(std::span<const Event> events) {
  // Several milliseconds of work, beside which starting a thread costs nothing.
  constexpr std::size_t kBatchEvents = std::size_t{1} << 17;
  if (events.size() > limit_ - taken_) {
    overflowed_ = true;
    control_.progress.cancel = true;
    events = events.first(limit_ - taken_);
  }
  if (!events.empty()) lastTime_ = events.back().t;
  taken_ += events.size();
  while (!events.empty()) {
    const std::span<const Event> part = events.first(std::min(events.size(), kBatchEvents - filling_.size()));
    filling_.insert(filling_.end(), part.begin(), part.end());
    events = events.subspan(part.size());
    if (filling_.size() == kBatchEvents) handOver();
  }
}

void Intake::end() {
  handOver();
  awaitSinks();
  header_.notes = flowing_->notes;
  if (overflowed_) {
    header_.notes.push_back(
        say("notice.cut_off",
            "Cut off at {}: the window holds at most {} events here. `--from` opens a later part of a trace, "
            "and `gmpsim run` and `gmpsim stats` take runs of any length.",
            formatInstant(lastTime_), formatCount(static_cast<std::int64_t>(limit_))));
  }
  for (TraceSink* sink : sinks_) sink->end();
}

void Intake::handOver() {
  awaitSinks();
  header_.names.catchUpWith(flowing_->names);
  handedOver_.swap(filling_);
  filling_.clear();
  control_.events = taken_;
  for (TraceSink* sink : sinks_)
    working_.push_back(control_.executor().start([this, sink] { sink->write(handedOver_); }));
}

void Intake::awaitSinks() {
  const std::vector<std::unique_ptr<Execution>> working = std::move(working_);
  working_.clear();
  for (const std::unique_ptr<Execution>& each : working) each->wait();
}

}  // namespace gmpsim::ui
