#include "ui/model/change.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/text.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {
namespace {

struct ChangedValue {
  std::string path;
  bool simple = false;                       // neither value is a list or an object
  std::optional<std::string> before, after;  // none for the default
};

std::string changedValueText(const ChangedValue& value) {
  if (!value.simple) return say("change.whole", "{} changed", value.path);
  const std::string unset = say("change.default", "default");
  return say("change.value", "{}: {} → {}", value.path, value.before.value_or(unset),
             value.after.value_or(unset));
}

void listChanges(const nlohmann::json& before, const nlohmann::json& after, const std::string& path,
                 std::vector<ChangedValue>& changes) {
  if (before == after) return;
  const auto mapping = [](const nlohmann::json& value) { return value.is_object() || value.is_null(); };
  if (!mapping(before) || !mapping(after)) {
    const auto shown = [](const nlohmann::json& value) -> std::optional<std::string> {
      if (value.is_null() || value.is_structured()) return std::nullopt;
      return value.is_string() ? value.get<std::string>() : value.dump();
    };
    changes.push_back({path, before.is_primitive() && after.is_primitive(), shown(before), shown(after)});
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

Wording describeChange(const std::string& before, const std::string& after) {
  constexpr std::size_t kMostListed = 3;
  std::vector<ChangedValue> changes;
  listChanges(nlohmann::json::parse(before, nullptr, false), nlohmann::json::parse(after, nullptr, false), "",
              changes);
  const std::size_t unlisted = changes.size() - std::min(changes.size(), kMostListed);
  changes.resize(changes.size() - unlisted);
  return [changes, unlisted] {
    std::string text;
    for (const ChangedValue& value : changes)
      text = text.empty() ? changedValueText(value)
                          : say("change.next", "{}; {}", text, changedValueText(value));
    return printable(unlisted == 0 ? text : say("change.more", "{}; and {} more", text, unlisted));
  };
}

}  // namespace gmpsim::ui
