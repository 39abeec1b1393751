#include "analysis/open.hpp"

#include "analysis/gotrace/import.hpp"
#include "analysis/requests/request_finder.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"  // for errors
#include "core/trace/files.hpp"
#include "core/trace/read/read.hpp"

namespace gmpsim {

void readTrace(const std::string& path, TraceSink& next, Progress* progress) {
  RequestFinder sink(next);
  InputFile in(path);
  const std::string_view start = in.peek(kTraceSignatureBytes).substr(0, kTraceSignatureBytes);
  if (const auto format = formatByContent(start)) return readTraceFile(in, *format, sink, progress);
  const auto refuse = [&](const char* cause) { throw Error(printable(path) + ": " + cause); };
  if (start.empty()) refuse("the file is empty");
  if (start.starts_with("\x1f\x8b")) refuse("the file is compressed with gzip; unpack it first");
  if (start.find("\"programs\"") != std::string_view::npos && !looksLikeGoTrace(start)) {
    refuse("this is a scenario, not a trace; `gmpsim run SCENARIO -o TRACE` makes a trace from it");
  }
  if (!looksLikeGoTrace(start)) refuse("byte 0: this is not a .gmpt, .jsonl or Go execution trace");
  importGoTrace(in, sink, progress);
}

bool isTraceFile(const std::string& path) {
  InputFile in(path);
  const std::string_view start = in.peek(kTraceSignatureBytes).substr(0, kTraceSignatureBytes);
  return looksLikeGoTrace(start) || formatByContent(start).has_value();
}

}  // namespace gmpsim
