#include "core/trace/read/feed.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace gmpsim {

void TraceFeed::begin(TraceHeader header) {
  header_ = std::move(header);
  last_ = header_.range.from;
  sink_.begin(header_);
}

std::optional<Malformed> TraceFeed::pass(std::span<const Event> events) {
  auto malformed = findMalformed(events, header_, last_);
  if (malformed) events = events.first(malformed->index);
  if (!events.empty()) {
    sink_.write(events);
    count_ += events.size();
    last_ = events.back().t;
    complete_ = events.back().is<ev::RunEnd>();
  }
  if (progress_ != nullptr) progress_->fraction = in_.fraction();
  return malformed;
}

void TraceFeed::end(const std::string& cutAt) {
  constexpr std::string_view kPartial = "the trace is partial: ";
  auto& notes = header_.notes;
  const bool noted = std::any_of(notes.begin(), notes.end(),
                                 [&](const std::string& note) { return note.starts_with(kPartial); });
  if (!complete_ && !noted) {
    std::string cause = cutAt.empty() ? "it ends before its run did" : "the file is cut short at " + cutAt;
    if (cancelled()) cause = "reading was interrupted";
    notes.push_back(fmt::format("{}{}, after {} events", kPartial, cause,
                                formatCount(static_cast<std::int64_t>(count_))));
  }
  sink_.end();
}

void TraceFeed::fail(const std::string& place, const std::string& cause) const {
  throw Error(printable(fmt::format("{}: {}: {}", in_.path(), place, cause)));
}

}  // namespace gmpsim
