#include "analysis/open.hpp"

#include <fmt/core.h>  // for errors

#include "analysis/cut/cut.hpp"
#include "analysis/file_kind.hpp"
#include "analysis/gotrace/import.hpp"
#include "analysis/requests/request_finder.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"  // for errors
#include "core/trace/files.hpp"
#include "core/trace/read/read.hpp"
#include "core/trace/read/unpack.hpp"

namespace gmpsim {
namespace {

void readWhole(const std::string& path, TraceSink& sink, Progress* progress) {
  InputFile in = openUnpacked(path);
  const std::string_view start = leadingBytesOf(in);
  if (const auto format = formatByContent(start)) return readTraceFile(in, *format, sink, progress);
  if (!looksLikeGoTrace(start)) throw Error(printable(path) + ": " + whyNotATrace(start));
  importGoTrace(in, sink, progress);
}

}  // namespace

void readTrace(const std::string& path, TraceSink& sink, Progress* progress, TimeRange range) {
  if (range.from > range.until) throw Error("--from is later than --until");
  CutStart start(sink);
  RequestFinder finder(start);
  if (range.isWhole()) return readWhole(path, finder, progress);
  CutEnd end(finder, range);
  try {
    readWhole(path, end, progress);
  } catch (const CutEnd::Reached&) {
    if (!start.endedEarlyAt()) return;
    throw Error(fmt::format("{}: --until {} is before the beginning of this cut", printable(path),
                            formatInstant(range.until)));
  }
  const std::optional<Time> last = start.endedEarlyAt();
  if (!last || (progress != nullptr && progress->cancel)) return;
  throw Error(fmt::format("{}: --from {} is past the end of the trace, which is at {}", printable(path),
                          formatInstant(range.from), formatInstant(*last)));
}

bool isTraceFile(const std::string& path) {
  InputFile in = openUnpacked(path);
  const FileKind kind = kindOfContent(leadingBytesOf(in));
  return kind == FileKind::Trace || kind == FileKind::GoTrace || kind == FileKind::OtherProfile ||
         kind == FileKind::WebPage;
}

}  // namespace gmpsim
