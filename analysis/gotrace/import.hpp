// Turns an execution trace of a Go program (runtime/trace, Go 1.22 to 1.26) into gmpsim's events.
#pragma once

#include <string>
#include <string_view>

#include "core/base/input_file.hpp"
#include "core/base/progress.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// The minor version follows it.
inline constexpr std::string_view kGoTracePrefix = "go 1.";

// Whether a file that begins with these bytes is a Go trace of any version.
constexpr bool looksLikeGoTrace(std::string_view firstBytes) {
  return firstBytes.starts_with(kGoTracePrefix);
}

// Sends the trace to `sink`, holding one generation (about a second) in memory at a time. A file that was
// cut short, or an import that is cancelled, ends without a RunEnd and with a note in the header. Throws
// Error, with the byte position, if the file is broken or of a version that is not known.
void importGoTrace(InputFile& in, TraceSink& sink, Progress* progress = nullptr);
void importGoTrace(const std::string& path, TraceSink& sink, Progress* progress = nullptr);

}  // namespace gmpsim
