#include "ui/model/sources.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "ui/model/disk.hpp"

namespace gmpsim::ui {
namespace {

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.push_back(line);
  }
  return lines;
}

// "get", from "func (c *cache) get(key string) {".
std::string_view declaredName(std::string_view line) {
  line.remove_prefix(std::string_view("func ").size());
  if (line.starts_with('(')) line.remove_prefix(std::min(line.find(')'), line.size() - 1) + 1);
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  return line.substr(0, line.find_first_of("(["));
}

// Go names a closure after the function that it is written in, and one outside any after the package's
// initialiser.
bool liesIn(std::span<const std::string_view> upToLine, std::string_view function) {
  const auto declaration = std::find_if(upToLine.rbegin(), upToLine.rend(), [](std::string_view line) {
    return line.starts_with("func ") || line.starts_with("var ");
  });
  if (declaration == upToLine.rend()) return false;
  const std::string name(declaration->starts_with("var ") ? "init" : declaredName(*declaration));
  const std::string whole = std::string(function) + ".";
  const std::array endings{".", "[", "-"};  // a closure, type parameters, a method value
  return std::any_of(endings.begin(), endings.end(), [&](const char* ending) {
    return whole.find("." + name + ending) != std::string::npos;
  });
}

Excerpt excerptOf(const std::string& path, const Frame& frame) {
  constexpr std::size_t kMostFileBytes = std::size_t{4} << 20, kMostLineBytes = 400;
  const std::string text = readRegularFile(path, kMostFileBytes);
  const std::vector<std::string_view> all = linesOf(text);
  if (frame.line > all.size() || !liesIn(std::span(all).first(frame.line), frame.function)) return {};
  Excerpt excerpt{path, frame.line - std::min(frame.line - 1, Sources::kLinesAround)};
  const std::size_t last = std::min<std::size_t>(frame.line + std::size_t{Sources::kLinesAround}, all.size());
  const auto shown = std::span(all).first(last).subspan(excerpt.firstLine - 1);
  std::size_t common = SIZE_MAX;
  for (const std::string_view line : shown) common = std::min(common, line.find_first_not_of('\t'));
  for (const std::string_view line : shown) {
    std::string spaced;
    for (const char byte : line.substr(std::min(common, line.size()), kMostLineBytes))
      spaced += byte == '\t' ? "  " : std::string(1, byte);
    excerpt.lines.push_back(printable(spaced));
  }
  return excerpt;
}

}  // namespace

void Sources::addFolder(const std::string& folder) {
  folders_.push_back(resolvePath(".", folder));
  roots_.clear();
  found_.clear();
}

void Sources::useTrace(const std::string& path) {
  traceFolder_ = resolvePath(path, "..");
  roots_.clear();
  found_.clear();
}

const std::vector<std::string>& Sources::roots() const {
  constexpr std::size_t kMostSubfolders = 64;  // of each; the trace may lie in a crowded /tmp
  if (!roots_.empty()) return roots_;
  std::vector<std::string> tops = folders_;
  if (!traceFolder_.empty()) tops.push_back(traceFolder_);
  for (const std::string& top : tops) {
    roots_.push_back(top);
    for (std::string& inner : subfoldersOf(top, kMostSubfolders)) roots_.push_back(std::move(inner));
  }
  return roots_;
}

std::vector<std::string> Sources::candidatesFor(std::string_view file) const {
  constexpr std::size_t kMostEndings = 16;
  std::vector<std::string_view> endings;  // shortest first
  for (std::size_t end = file.size(); end > 0 && endings.size() < kMostEndings;) {
    const std::size_t slash = file.rfind('/', end - 1);
    const std::size_t begin = slash == std::string_view::npos ? 0 : slash + 1;
    const std::string_view step = file.substr(begin, end - begin);
    if (step.empty() || step == "..") break;  // it would lead out of the folder
    endings.push_back(file.substr(begin));
    end = std::max<std::size_t>(begin, 1) - 1;
  }
  std::vector<std::string> candidates{std::string(file)};
  for (auto ending = endings.rbegin(); ending != endings.rend(); ++ending) {
    for (const std::string& root : roots()) candidates.push_back(root + "/" + std::string(*ending));
  }
  return candidates;
}

const Excerpt* Sources::around(const Frame& frame) const {
  const bool nameable = frame.file.find('\0') == std::string_view::npos;
  if (!nameable || !frame.file.ends_with(".go") || frame.line == 0) return nullptr;
  const auto [entry, isNew] =
      found_.try_emplace({std::string(frame.function), std::string(frame.file), frame.line});
  Excerpt& excerpt = entry->second;
  for (const std::string& path : isNew ? candidatesFor(frame.file) : std::vector<std::string>()) {
    excerpt = excerptOf(path, frame);
    if (!excerpt.lines.empty()) break;
  }
  return excerpt.lines.empty() ? nullptr : &excerpt;
}

}  // namespace gmpsim::ui
