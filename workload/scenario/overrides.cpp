#include "workload/scenario/overrides.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/spelling.hpp"
#include "core/config/costs_json.hpp"
#include "core/json/field.hpp"
#include "workload/scenario/sections.hpp"

namespace gmpsim {
namespace {

// If the value at `path` is the name of a file, its content takes its place. `check` reads that first, so
// that a mistake is shown at its line in that file.
void inlineFile(Document& document, const JsonPath& path, const char* advice, void (*check)(const Field&),
                AppliedOverrides& applied) {
  const auto name = document.find(path);
  if (!name || !name->isText()) return;
  std::error_code ignored;
  std::filesystem::path file = name->text();
  // A name that was typed on the command line is tried from the working directory first.
  if (!document.isOverridden(path) || !std::filesystem::exists(file, ignored)) {
    file = std::filesystem::path(document.origin()).parent_path() / file;
  }
  if (!std::filesystem::is_regular_file(file, ignored))
    name->fail("there is no file " + inQuotes(file.string()) + "; " + advice);
  const std::string text = readJsonFile(file);
  Document content(text, file);
  check(content.root());
  document.graft(path, content);
  applied.files.push_back(file);
}

void inlineCostFile(Document& document, AppliedOverrides& applied) {
  const auto check = [](const Field& table) {
    Costs checked;
    readCosts(table, checked);
  };
  inlineFile(document, {"machine", "costs"}, "`gmpsim calibrate -o FILE` writes one", check, applied);
}

void inlineArrivalFiles(Document& document, AppliedOverrides& applied) {
  const auto clients = document.find({"clients"});
  if (!clients || !clients->isObject()) return;
  const auto check = [](const Field& list) { readArrivals(list); };
  for (const auto& [name, group] : clients->members()) {
    inlineFile(document, {"clients", name, "arrivals"},
               R"(copy it with the scenario, or give a list of times, such as ["1ms", "3ms"])", check,
               applied);
  }
}

bool holdsObject(const Document& document, const JsonPath& path) {
  const std::optional<Field> field = document.find(path);
  return field && field->isObject();
}

Field::Words keysAt(const Document& document, const JsonPath& path) {
  Field::Words keys;
  if (const std::optional<Field> field = document.find(path)) {
    for (const auto& member : field->members()) keys.push_back(member.first);
  }
  return keys;
}

// The sections whose entries an override may add, if it gives one whole.
bool takesNewNames(const std::string& section) {
  return section == "programs" || section == "clients" || section == "backends" || section == "pools";
}

[[noreturn]] void refuseUnknownName(const Document& document, const JsonPath& path,
                                    const std::string& blamed) {
  throw InputError({blamed, 0, 0, path[0]},
                   "unknown name " + inQuotes(path[1]) + spellingHint(path[1], keysAt(document, {path[0]})));
}

// A slip in a name would otherwise add an entry that nothing uses, and leave the run as it was.
void checkOverriddenName(const Document& document, const JsonPath& path, const std::string& blamed) {
  const bool mustExist = path[0] == "channels" ? path.size() == 2 : takesNewNames(path[0]) && path.size() > 2;
  if (mustExist && !document.find({path[0], path[1]})) refuseUnknownName(document, path, blamed);
}

// Removing a key that is not there is only a warning, since one command line may serve several scenarios. A
// key that no scenario may have is refused when its section is read.
InputError nothingToRemove(const Document& document, const JsonPath& path, const std::string& blamed) {
  const std::string nearest = nearestSpelling(path.back(), keysAt(document, {path.begin(), path.end() - 1}));
  return {{blamed, 0, 0, dottedPath(path)},
          "there is nothing here to remove" +
              (nearest.empty() ? "" : "; did you mean " + inQuotes(nearest) + "?")};
}

void applyOverride(Document& document, const std::string& override, AppliedOverrides& applied) {
  const std::string author = "--set " + override;
  const std::string blamed = document.origin() + ": " + author;
  const std::size_t equals = override.find('=');
  const JsonPath path = splitOverridePath(
      override.substr(0, equals), [&](const JsonPath& place) { return holdsObject(document, place); });
  if (equals == std::string::npos || std::count(path.begin(), path.end(), "") != 0)
    throw InputError({blamed}, "write PATH=VALUE, such as runtime.gomaxprocs=2");
  checkOverriddenName(document, path, blamed);
  if (path.size() > 2 && path[1] == "costs") inlineCostFile(document, applied);

  const bool wasThere = document.find(path).has_value();
  document.set(path, std::string_view(override).substr(equals + 1), author);
  if (wasThere || document.find(path)) return;
  if (path.size() == 2 && takesNewNames(path[0])) refuseUnknownName(document, path, blamed);
  applied.warnings.push_back(nothingToRemove(document, path, blamed));
}

}  // namespace

JsonPath splitOverridePath(const std::string& dotted,
                           const std::function<bool(const JsonPath&)>& isObjectAt) {
  JsonPath path(1);
  for (const char c : dotted) {
    if (c == '.' && (path.size() == 1 || (path[0] != "expect" && path[0] != "expect_real"))) {
      path.emplace_back();
    } else {
      path.back() += c;
    }
  }
  if (path.back().ends_with(".min") || path.back().ends_with(".max")) {
    const std::size_t dot = path[1].rfind('.');
    const JsonPath range{path[0], path[1].substr(0, dot)};
    if (isObjectAt(range)) return {range[0], range[1], path[1].substr(dot + 1)};
  }
  return path;
}

AppliedOverrides applyOverrides(Document& document, const std::vector<std::string>& overrides) {
  AppliedOverrides applied;
  for (const std::string& override : overrides) applyOverride(document, override, applied);
  inlineCostFile(document, applied);
  inlineArrivalFiles(document, applied);
  inlineFile(
      document, {"tables"}, "`gmpsim derive` writes one beside its scenario",
      [](const Field& tables) { readTables(tables); }, applied);
  return applied;
}

}  // namespace gmpsim
