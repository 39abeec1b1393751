#include "core/trace/files.hpp"

#include <fmt/core.h>

#include "core/trace/formats.hpp"

namespace gmpsim {

TraceFormat formatByEnding(std::string_view path) {
  return path.ends_with(".jsonl") ? TraceFormat::Jsonl : TraceFormat::Gmpt;
}

std::optional<TraceFormat> formatByContent(std::string_view firstBytes) {
  // The rest of the signature may have been damaged, which the reader then reports.
  constexpr std::size_t kThroughName = 5;
  if (firstBytes.starts_with(kGmptSignature.substr(0, kThroughName))) return TraceFormat::Gmpt;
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

}  // namespace gmpsim
