#include "core/trace/files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/trace/formats.hpp"

namespace gmpsim {

TraceFormat formatByEnding(std::string_view path) {
  return path.ends_with(".jsonl") ? TraceFormat::Jsonl : TraceFormat::Gmpt;
}

std::optional<TraceFormat> formatByContent(std::string_view firstBytes) {
  if (firstBytes.starts_with(kGmptSignature.substr(0, 5))) return TraceFormat::Gmpt;
  // A scenario is JSON too, but has no such key and value. Tools may reorder the keys, or add spaces.
  const std::string_view line = firstBytes.substr(0, firstBytes.find('\n'));
  constexpr std::string_view kKey = "\"format\":";
  const std::string value = fmt::format("\"{}\"", kJsonlFormatName);
  for (auto at = line.find(kKey); at != std::string_view::npos; at = line.find(kKey, at + 1)) {
    const auto start = line.find_first_not_of(' ', at + kKey.size());
    if (start != std::string_view::npos && line.substr(start).starts_with(value)) return TraceFormat::Jsonl;
  }
  return std::nullopt;
}

std::unique_ptr<TraceSink> makeTraceWriter(OutputFile& out, TraceFormat format) {
  return format == TraceFormat::Gmpt ? makeGmptWriter(out) : makeJsonlWriter(out);
}

TraceFile::TraceFile(const std::string& path, TraceFormat format)
    : out_(path), writer_(makeTraceWriter(out_, format)) {}

void TraceFile::begin(const TraceHeader& header) {
  writer_->begin(header);
  out_.showIfNew();
}

void TraceFile::write(std::span<const Event> events) { writer_->write(events); }

void TraceFile::end() {
  writer_->end();
  out_.commit();
}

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
    const std::string cause = cancelled()     ? "reading was interrupted"
                              : cutAt.empty() ? "it ends before its run did"
                                              : "the file is cut short at " + cutAt;
    notes.push_back(fmt::format("{}{}, after {} events", kPartial, cause,
                                formatCount(static_cast<std::int64_t>(count_))));
  }
  sink_.end();
}

void TraceFeed::fail(const std::string& place, const std::string& cause) const {
  throw Error(printable(fmt::format("{}: {}: {}", in_.path(), place, cause)));
}

}  // namespace gmpsim
