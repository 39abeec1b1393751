// What changes a scenario's document before it is read: PATH=VALUE overrides, and a cost file.
#include <algorithm>
#include <filesystem>

#include "core/base/spelling.hpp"
#include "core/config/costs_json.hpp"
#include "core/json/scenario_error.hpp"
#include "workload/scenario/sections.hpp"

namespace gmpsim {
namespace {

std::optional<Field> findNested(Field field, const JsonPath& path) {
  for (const std::string& key : path) {
    const auto member = field.isObject() ? field.find(key) : std::nullopt;
    if (!member) return std::nullopt;
    field = *member;
  }
  return field;
}

void inlineCostFile(Document& document, const std::string& origin, std::string& costFile) {
  const JsonPath path{"machine", "costs"};
  const auto name = findNested(document.root(), path);
  if (!name || !name->isText()) return;
  std::error_code ignored;
  std::filesystem::path file = name->text();
  // A name that was typed on the command line is tried from the working directory first.
  if (!document.isOverridden(path) || !std::filesystem::exists(file, ignored)) {
    file = std::filesystem::path(origin).parent_path() / file;
  }
  if (!std::filesystem::is_regular_file(file, ignored)) {
    name->fail("there is no file " + inQuotes(file.string()) + "; `gmpsim calibrate -o FILE` writes one");
  }
  const std::string text = readScenarioFile(file);
  const Document table(text, file);
  Costs checked;
  readCosts(table.root(), checked);
  document.set(path, table.canonical(), "");
  costFile = file;
}

// The keys of `expect` are dotted paths themselves; only a bound of an existing range lies below one.
JsonPath splitOverridePath(const Field& root, const std::string& dotted) {
  JsonPath path(1);
  for (const char c : dotted) {
    if (c == '.' && (path.size() == 1 || (path[0] != "expect" && path[0] != "expect_real"))) {
      path.emplace_back();
    } else {
      path.back() += c;
    }
  }
  if (path.back().ends_with(".min") || path.back().ends_with(".max")) {
    const std::size_t dot = path[1].size() - 4;
    const JsonPath range{path[0], path[1].substr(0, dot)};
    if (const auto found = findNested(root, range); found && found->isObject()) {
      return {range[0], range[1], path[1].substr(dot + 1)};
    }
  }
  return path;
}

// A slip in a name would otherwise add an entry that nothing uses, and leave the run as it was.
void checkOverriddenName(const Field& root, const JsonPath& path, const std::string& blamed) {
  const std::string& section = path[0];
  const bool inside =
      path.size() > 2 && (section == "programs" || section == "clients" || section == "backends");
  if (!inside && (section != "channels" || path.size() != 2)) return;
  if (findNested(root, {section, path[1]})) return;
  Field::Words names;
  if (const auto entries = root.find(section)) {
    for (const auto& entry : entries->members()) names.push_back(entry.first);
  }
  throw ScenarioError({blamed, 0, 0, section},
                      "unknown name " + inQuotes(path[1]) + spellingHint(path[1], names));
}

}  // namespace

std::string applyOverrides(Document& document, const std::string& origin,
                           const std::vector<std::string>& overrides) {
  std::string costFile;
  for (const std::string& override : overrides) {
    const std::string author = "--set " + override;
    const std::string blamed = std::string(origin).append(": ").append(author);
    const std::size_t equals = override.find('=');
    const JsonPath path = splitOverridePath(document.root(), override.substr(0, equals));
    if (equals == std::string::npos || std::count(path.begin(), path.end(), "") != 0) {
      throw ScenarioError({blamed}, "write PATH=VALUE, such as runtime.gomaxprocs=2");
    }
    checkOverriddenName(document.root(), path, blamed);
    if (path.size() > 2 && path[1] == "costs") inlineCostFile(document, origin, costFile);
    document.set(path, std::string_view(override).substr(equals + 1), author);
  }
  inlineCostFile(document, origin, costFile);
  return costFile;
}

}  // namespace gmpsim
