#include "analysis/cut/cut.hpp"

#include <algorithm>

#include "analysis/cut/restatement.hpp"

namespace gmpsim {

void CutEnd::begin(const TraceHeader& header) {
  whole_ = &header;
  header_ = header;
  header_.range = {std::max(range_.from, header.range.from), std::min(range_.until, header.range.until)};
  next_.begin(header_);
}

void CutEnd::write(std::span<const Event> events) {
  header_.names.catchUpWith(whole_->names);
  const auto past = std::partition_point(events.begin(), events.end(),
                                         [this](const Event& event) { return event.t <= range_.until; });
  if (past != events.begin()) next_.write({events.begin(), past});
  if (past == events.end()) return;
  const Event last = Event::outside(range_.until, ev::RunEnd{Outcome::Finished, EndReason::EndOfTrace});
  next_.write({&last, 1});
  end();
  throw Reached();
}

void CutEnd::end() {
  header_.notes = whole_->notes;
  next_.end();
}

void CutStart::begin(const TraceHeader& header) {
  from_ = header.range.from;
  earlier_ = EarlierWork(from_);
  next_.begin(header);
}

void CutStart::write(std::span<const Event> events) {
  if (from_ == 0) return next_.write(events);
  out_.clear();
  for (const Event& event : events) {
    if (event.t < from_) {
      state_.apply(event);
      earlier_.note(event);
      if (event.is<ev::WallClock>()) wallClock_ = event;
      continue;
    }
    if (!opened_) open();
    earlier_.passOn(event, out_);
  }
  if (!out_.empty()) next_.write(out_);
}

void CutStart::open() {
  opened_ = true;
  Restatement restatement(from_, out_);
  restatement.addState(state_);
  earlier_.restateConnections(restatement);
  if (!wallClock_) return;
  const auto passed = static_cast<std::uint64_t>(from_ - wallClock_->t);
  restatement.add(kNoM, kNoP, kNoG, ev::WallClock{wallClock_->as<ev::WallClock>().unixNanos + passed});
}

std::optional<Time> CutStart::endedEarlyAt() const {
  return from_ == 0 || opened_ ? std::nullopt : std::optional(state_.now());
}

}  // namespace gmpsim
