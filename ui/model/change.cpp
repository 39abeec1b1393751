#include "ui/model/change.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"

namespace gmpsim::ui {
namespace {

void listChanges(const nlohmann::json& before, const nlohmann::json& after, const std::string& path,
                 std::vector<std::string>& changes) {
  if (before == after) return;
  const auto mapping = [](const nlohmann::json& value) { return value.is_object() || value.is_null(); };
  if (!mapping(before) || !mapping(after)) {
    const auto shown = [](const nlohmann::json& value) {
      return value.is_null() ? "default" : value.is_string() ? value.get<std::string>() : value.dump();
    };
    const bool simple = before.is_primitive() && after.is_primitive();
    changes.push_back(simple ? path + ": " + shown(before) + " → " + shown(after) : path + " changed");
    return;
  }
  nlohmann::json keys = before.is_null() ? nlohmann::json::object() : before;
  if (!after.is_null()) keys.update(after);
  for (const auto& item : keys.items()) {
    const auto part = [&item](const nlohmann::json& value) {
      return value.contains(item.key()) ? value[item.key()] : nlohmann::json();
    };
    listChanges(part(before), part(after), path.empty() ? item.key() : path + "." + item.key(), changes);
  }
}

}  // namespace

std::string describeChange(const std::string& before, const std::string& after) {
  constexpr std::size_t kMostListed = 3;
  std::vector<std::string> changes;
  listChanges(nlohmann::json::parse(before, nullptr, false), nlohmann::json::parse(after, nullptr, false), "",
              changes);
  std::string text;
  for (std::size_t i = 0; i < std::min(changes.size(), kMostListed); ++i)
    text += (i == 0 ? "" : "; ") + changes[i];
  if (changes.size() > kMostListed) text += "; and " + std::to_string(changes.size() - kMostListed) + " more";
  return printable(text);
}

}  // namespace gmpsim::ui
