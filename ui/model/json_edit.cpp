#include "ui/model/json_edit.hpp"

#include <nlohmann/json.hpp>

#include "workload/scenario/overrides.hpp"

namespace gmpsim::ui {
namespace {

void layOut(const nlohmann::ordered_json& value, std::size_t indent, std::string& out) {
  constexpr std::size_t kShortValue = 36;
  if (const std::string flat = value.dump(); !value.is_structured() || flat.size() <= kShortValue) {
    out += flat;
    return;
  }
  const char* separator = value.is_object() ? "{\n" : "[\n";
  for (const auto& item : value.items()) {
    out.append(separator).append(indent + 2, ' ');
    if (value.is_object()) out.append(jsonString(item.key())).append(": ");
    layOut(item.value(), indent + 2, out);
    separator = ",\n";
  }
  out.append("\n").append(indent, ' ').append(value.is_object() ? "}" : "]");
}

}  // namespace

JsonPath overriddenPath(std::string_view text, const std::string& dotted) {
  return splitOverridePath(dotted, [&](const JsonPath& path) { return isJsonObject(text, path); });
}

std::string typedJson(const std::string& typed) {
  return nlohmann::json::accept(typed) ? typed : jsonString(typed);
}

std::string laidOut(std::string_view json) {
  std::string out;
  layOut(nlohmann::ordered_json::parse(json), 0, out);
  return out + "\n";
}

}  // namespace gmpsim::ui
