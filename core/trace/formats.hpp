// What the readers and writers of the two trace formats have in common. Their users include files.hpp.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/trace/fields.hpp"
#include "core/trace/files.hpp"

namespace gmpsim {

// Rises when a reader of the version before would misread a file, or meet a kind that it does not know.
inline constexpr std::uint32_t kTraceVersion = 1;

// As in PNG, the odd bytes give away a transfer that took the file for text.
inline constexpr std::string_view kGmptSignature = "\x89GMPT\r\n\x1a";
inline constexpr std::string_view kJsonlFormatName = "gmpsim-trace";

// The longest header, line or chunk that is read.
inline constexpr std::size_t kLargestTracePiece = std::size_t{128} << 20;

// The header as one line of JSON. Both throw an Error that names no file.
std::string headerToJson(const TraceHeader& header);
TraceHeader headerFromJson(std::string_view text);
void checkTraceVersion(std::uint64_t version);

// A recorded run may be slow and may be killed, so its events are not kept waiting for a full buffer. This
// goes by the events' own times: the same trace always gives the same file.
class FlushClock {
 public:
  void start(Source source) { live_ = source == Source::Real || source == Source::Library; }
  bool isDue(std::span<const Event> written) {
    if (!live_ || written.empty() || written.back().t < due_) return false;
    due_ = written.back().t + 100 * kMillisecond;
    return true;
  }

 private:
  bool live_ = false;
  Time due_ = 0;
};

// A reader's way to its sink: checks the events, reports progress, and notes an early end.
class TraceFeed {
 public:
  TraceFeed(InputFile& in, TraceSink& sink, Progress* progress) : in_(in), sink_(sink), progress_(progress) {}

  void begin(TraceHeader header);
  [[nodiscard]] TraceHeader& header() { return header_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  // Passes on the events before the first malformed one, and returns that.
  [[nodiscard]] std::optional<Malformed> pass(std::span<const Event> events);
  [[nodiscard]] bool cancelled() const { return progress_ != nullptr && progress_->cancel; }
  // `cutAt` is where the whole part of a file ends, if there was more.
  void end(const std::string& cutAt = "");

  [[noreturn]] void fail(const std::string& place, const std::string& cause) const;

 private:
  InputFile& in_;
  TraceSink& sink_;
  Progress* progress_;
  TraceHeader header_;
  std::uint64_t count_ = 0;
  Time last_ = 0;
  bool complete_ = false;
};

std::unique_ptr<TraceSink> makeGmptWriter(OutputFile& out);
std::unique_ptr<TraceSink> makeJsonlWriter(OutputFile& out);
void readGmpt(InputFile& in, TraceFeed& feed);

}  // namespace gmpsim
