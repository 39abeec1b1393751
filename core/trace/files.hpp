// Traces as files: the compact .gmpt and the textual .jsonl (docs/traces.md).
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/progress.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

GMPSIM_ENUM(TraceFormat, Gmpt, Jsonl)

// .jsonl is Jsonl, and any other ending Gmpt.
TraceFormat formatByEnding(std::string_view path);
// From a file's first kTraceSignatureBytes, or all of a shorter one.
std::optional<TraceFormat> formatByContent(std::string_view firstBytes);
inline constexpr std::size_t kTraceSignatureBytes = std::size_t{256} << 10;

// A sink that writes to `out`, which the caller commits. The header is written by the time that begin()
// returns. If the sink is destroyed before end(), it writes what it holds, and the trace is partial.
std::unique_ptr<TraceSink> makeTraceWriter(OutputFile& out, TraceFormat format);

// A sink that records a run at `path`. A new file grows in place, so a killed run leaves a readable prefix;
// an existing one is replaced only at end().
class TraceFile final : public TraceSink {
 public:
  explicit TraceFile(const std::string& path) : TraceFile(path, formatByEnding(path)) {}
  TraceFile(const std::string& path, TraceFormat format);

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

 private:
  OutputFile out_;
  std::unique_ptr<TraceSink> writer_;
};

}  // namespace gmpsim
