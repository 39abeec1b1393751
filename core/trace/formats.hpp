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
  // Moves the clock on to the last of these events. True if the writer should flush now.
  bool advance(std::span<const Event> written) {
    constexpr Duration kLongestWait = 100 * kMillisecond;
    if (!live_ || written.empty() || written.back().t < due_) return false;
    due_ = written.back().t + kLongestWait;
    return true;
  }

 private:
  bool live_ = false;
  Time due_ = 0;
};

std::unique_ptr<TraceSink> makeGmptWriter(OutputFile& out);
std::unique_ptr<TraceSink> makeJsonlWriter(OutputFile& out);

}  // namespace gmpsim
