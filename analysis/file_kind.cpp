#include "analysis/file_kind.hpp"

#include <fmt/core.h>  // for errors

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "analysis/gotrace/import.hpp"
#include "analysis/gotrace/wire.hpp"
#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "core/base/text.hpp"  // for errors
#include "core/config/costs.hpp"
#include "core/trace/files.hpp"
#include "core/trace/read/unpack.hpp"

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
    case FileKind::OtherProfile:
      return {"a pprof profile", {}};
    case FileKind::WebPage:
      return {"a web page", {}};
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

// A profile has no signature. It is a protocol buffer, and lists its types of sample (field 1) after at most
// a few other fields of low numbers. Its numbers are written as a Go trace's are.
bool isProfile(std::string_view start) {
  constexpr std::uint8_t kSampleType = 0x0a, kNameOfType = 0x08;
  constexpr std::uint8_t kNumber = 0, kBytes = 2;
  try {
    for (gotrace::Payload rest(start, 0);;) {
      const std::uint8_t key = rest.byte();
      const std::uint8_t form = key & 7U;
      if (key < 8 || key >= 0x80 || (form != kNumber && form != kBytes)) return false;
      const std::uint64_t number = rest.number();
      const std::string_view content = rest.text(form == kBytes ? number : 0);
      if (key == kSampleType) return content.starts_with(kNameOfType);
    }
  } catch (const gotrace::BrokenTrace&) {
    return false;
  }
}

bool isWebPage(std::string_view text) {
  const std::string lower = lowerCase(text.substr(0, 16));
  constexpr std::string_view kBeginnings[] = {"<!doctype html", "<html", "<head", "<body", "<a href"};
  return std::any_of(std::begin(kBeginnings), std::end(kBeginnings),
                     [&](std::string_view beginning) { return lower.starts_with(beginning); });
}

// The first line, or as much of it as suits a message.
std::string_view excerptOf(std::string_view text) {
  constexpr std::size_t kMostBytes = 120;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, std::min(text.find_first_of("\r\n"), kMostBytes));
}

std::string_view titleOf(std::string_view page) {
  constexpr std::string_view kTag = "<title>";
  const std::size_t tag = lowerCase(page).find(kTag);
  if (tag == std::string::npos) return {};
  page.remove_prefix(tag + kTag.size());
  return excerptOf(page.substr(0, page.find('<')));
}

constexpr std::string_view kHowToFetch =
    "`curl -f -o FILE 'http://HOST/debug/pprof/trace?seconds=2'` fetches a trace";

// What net/http and net/http/pprof answer in place of a trace.
std::string_view remedyFor(std::string_view answer) {
  if (answer.starts_with("Could not enable tracing")) return "try again when no other trace is being taken";
  if (answer.find("WriteTimeout") != std::string_view::npos) return "ask for fewer seconds";
  if (answer.starts_with("404 ")) return "check the port, and that the program serves net/http/pprof";
  return {};
}

std::string whyNotText(std::string_view start) {
  const std::string_view line = excerptOf(start);
  if (const std::string_view remedy = remedyFor(line); !remedy.empty())
    return fmt::format("this is a server's error message, not a trace: \"{}\"; {}", printable(line), remedy);
  const std::string notOurs = "byte 0: this is not a .gmpt, .jsonl or Go execution trace";
  if (line.empty() || printable(line) != line) return notOurs;
  return fmt::format("{}, but text that begins \"{}\"; {}", notOurs, line, kHowToFetch);
}

// Compressed data that cannot be unpacked is of no known kind.
FileKind kindWhenUnpacked(const std::string& path) {
  InputFile file = openUnpacked(path);
  try {
    return kindOfContent(leadingBytesOf(file));
  } catch (const Error&) {
    return FileKind::Unknown;
  }
}

FileKind kindOfFile(const std::string& path) {
  constexpr std::size_t kFixedHeaderBytes = 10;
  InputFile file(path);
  const std::string_view start = file.peek(kFixedHeaderBytes + kProfileComment.size());
  const bool gzip = start.starts_with(kGzipSignature);
  if (gzip && start.find(kProfileComment) == kFixedHeaderBytes) return FileKind::Profile;
  const FileKind kind = kindWhenUnpacked(path);
  return gzip && kind == FileKind::Unknown ? FileKind::OtherGzip : kind;
}

}  // namespace

std::string_view leadingBytesOf(InputFile& unpacked) {
  return unpacked.peek(kTraceSignatureBytes).substr(0, kTraceSignatureBytes);
}

FileKind kindOfContent(std::string_view start) {
  if (formatByContent(start)) return FileKind::Trace;
  if (looksLikeGoTrace(start)) return FileKind::GoTrace;
  if (isProfile(start)) return FileKind::OtherProfile;
  // JSON may begin with a byte order mark, spaces or a comment.
  const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  if (first != std::string_view::npos && first == start.find_first_of("{[/")) return kindOfJson(start);
  if (start.starts_with("<svg")) return FileKind::Svg;
  if (first != std::string_view::npos && isWebPage(start.substr(first))) return FileKind::WebPage;
  const std::string headings = ',' + std::string(start.substr(0, start.find('\n')));
  return headings.find(",seeds,") != std::string::npos ? FileKind::SweepCsv : FileKind::Unknown;
}

std::string whyNotATrace(std::string_view start) {
  if (start.empty()) return "the file is empty";
  const FileKind kind = kindOfContent(start);
  if (kind == FileKind::Unknown || kind == FileKind::OtherJson) return whyNotText(start);
  const std::string what = fmt::format("this is {}, not a trace", factsOf(kind).description);
  if (kind == FileKind::Scenario) return what + "; `gmpsim run SCENARIO -o TRACE` makes a trace from it";
  if (kind == FileKind::OtherProfile)
    return fmt::format("{}; `go tool pprof` opens it, and {}", what, kHowToFetch);
  if (kind == FileKind::ChromeTrace)
    return "this is a trace in Chrome's format, which only viewers such as Perfetto read; give the trace "
           "that it was made from";
  if (kind != FileKind::WebPage) return what;
  const std::string_view title = titleOf(start);
  return fmt::format("{}{}; check the address and any login: {}", what,
                     title.empty() ? "" : fmt::format(", and its title is \"{}\"", printable(title)),
                     kHowToFetch);
}

void refuseToReplaceOtherKind(const std::string& path, FileKind kind) {
  std::error_code failed;
  if (isStandardOutput(path) || !std::filesystem::is_regular_file(path, failed)) return;
  const FileKind held = kindOfFile(path);
  if (std::filesystem::is_empty(path, failed) || held == kind) return;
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
