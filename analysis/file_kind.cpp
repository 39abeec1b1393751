#include "analysis/file_kind.hpp"

#include <fmt/core.h>  // for errors

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "analysis/gotrace/import.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"  // for errors
#include "core/config/costs.hpp"
#include "core/trace/files.hpp"

namespace gmpsim {
namespace {

struct KindFacts {
  const char* description;
  std::vector<std::string> endings;
};

KindFacts factsOf(FileKind kind) {
  switch (kind) {
    case FileKind::Trace:
      return {"a gmpsim trace", {".gmpt", ".jsonl"}};
    case FileKind::GoTrace:
      return {"a Go execution trace", {}};
    case FileKind::ChromeTrace:
      return {"a trace in Chrome's format", {".json"}};
    case FileKind::Scenario:
      return {"a scenario", {".json"}};
    case FileKind::Costs:
      return {"a cost table", {".json"}};
    case FileKind::SweepJson:
      return {"a sweep as JSON", {".json"}};
    case FileKind::SweepCsv:
      return {"a sweep as CSV", {".csv"}};
    case FileKind::Svg:
      return {"an SVG picture", {".svg"}};
    case FileKind::Profile:
      return {"a profile of gmpsim's", {".pb.gz", ".pprof"}};
    case FileKind::OtherGzip:
      return {"something else that is compressed with gzip", {}};
    case FileKind::OtherJson:
      return {"JSON of another kind", {}};
    case FileKind::Unknown:
      break;
  }
  return {"something that gmpsim does not recognise", {}};
}

bool isCostTable(std::string_view text) {
#define GMPSIM_COST(member, key, ...) key,
  constexpr const char* kKeys[] = {GMPSIM_COSTS(GMPSIM_COST)};
#undef GMPSIM_COST
  const auto table = nlohmann::json::parse(text, nullptr, false, true);
  const auto known =
      std::count_if(std::begin(kKeys), std::end(kKeys), [&](const char* key) { return table.contains(key); });
  return table.is_object() && static_cast<std::size_t>(known) == table.size();
}

// By telltale keys, since a file may be too long to parse, and a scenario with a mistake is still a scenario.
FileKind kindOfJson(std::string_view start) {
  const auto has = [&](std::string_view text) { return start.find(text) != std::string_view::npos; };
  if (has(R"("traceEvents":)")) return FileKind::ChromeTrace;
  if (has(R"("gmpsim-sweep")") && has(R"("fingerprint":)")) return FileKind::SweepJson;
  if (has(R"("programs")")) return FileKind::Scenario;
  return isCostTable(start) ? FileKind::Costs : FileKind::OtherJson;
}

FileKind kindOfContent(std::string_view start) {
  if (formatByContent(start)) return FileKind::Trace;
  if (looksLikeGoTrace(start)) return FileKind::GoTrace;
  if (start.starts_with("\x1f\x8b")) {
    constexpr std::size_t kFixedHeaderBytes = 10;
    return start.find(kProfileComment) == kFixedHeaderBytes ? FileKind::Profile : FileKind::OtherGzip;
  }
  // JSON may begin with a byte order mark, spaces or a comment.
  const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  if (first != std::string_view::npos && first == start.find_first_of("{[/")) return kindOfJson(start);
  if (start.starts_with("<svg")) return FileKind::Svg;
  const std::string headings = ',' + std::string(start.substr(0, start.find('\n')));
  return headings.find(",seeds,") != std::string::npos ? FileKind::SweepCsv : FileKind::Unknown;
}

}  // namespace

void refuseToReplaceOtherKind(const std::string& path, FileKind kind) {
  std::error_code failed;
  if (isStandardOutput(path) || !std::filesystem::is_regular_file(path, failed)) return;
  InputFile file(path);
  const std::string_view start = file.peek(kTraceSignatureBytes).substr(0, kTraceSignatureBytes);
  const FileKind held = kindOfContent(start);
  if (start.empty() || held == kind) return;
  const KindFacts wanted = factsOf(kind);
  const bool namedAlike = std::any_of(wanted.endings.begin(), wanted.endings.end(),
                                      [&](const std::string& ending) { return path.ends_with(ending); });
  if (held == FileKind::Unknown && namedAlike) return;
  throw Error(fmt::format(
      "{}: this file holds {}, which would be overwritten with {}; choose another name, or remove "
      "the file first",
      printable(path), factsOf(held).description, wanted.description));
}

}  // namespace gmpsim
