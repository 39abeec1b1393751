// Looks up figures in the summary's JSON by their dotted paths.
#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "analysis/summary/summary_json.hpp"

namespace gmpsim {

const nlohmann::ordered_json* valueAt(const nlohmann::ordered_json& document, std::string_view path) {
  const nlohmann::ordered_json* value = &document;
  for (;;) {
    const std::string key(path.substr(0, path.find('.')));
    if (value->is_array()) {
      std::size_t index = 0;
      const auto parsed = std::from_chars(key.data(), key.data() + key.size(), index);
      if (parsed.ec != std::errc{} || parsed.ptr != key.data() + key.size() || index >= value->size())
        return nullptr;
      value = &(*value)[index];
    } else {
      if (!value->contains(key)) return nullptr;
      value = &(*value)[key];
    }
    if (key.size() == path.size()) return value;
    path.remove_prefix(key.size() + 1);
  }
}

Certainty certaintyAt(const nlohmann::ordered_json& summary, const std::string& path) {
  const std::size_t dot = path.rfind('.');
  const nlohmann::ordered_json* parent =
      dot == std::string::npos ? nullptr : valueAt(summary, path.substr(0, dot));
  if (parent == nullptr || !isDurationPath(path) || !parent->contains("lower_bound")) return Certainty::Known;
  const nlohmann::ordered_json& bounds = (*parent)["lower_bound"];
  if (std::find(bounds.begin(), bounds.end(), path.substr(dot + 1)) != bounds.end())
    return Certainty::LowerBound;
  return (*parent)["count"] == 0 ? Certainty::NoValues : Certainty::Known;
}

std::string subjectOf(std::string_view path) {
  if (!path.starts_with("clients.") && !path.starts_with("spans.")) return "";
  return std::string(path.substr(0, path.find('.', path.find('.') + 1)));
}

NearestValue nearestValue(const nlohmann::ordered_json& summary, const std::string& path) {
  NearestValue nearest{path};
  const nlohmann::ordered_json* value = nullptr;
  while (value == nullptr) {
    const std::size_t dot = nearest.path.rfind('.');
    nearest.path.erase(dot == std::string::npos ? 0 : dot);
    value = nearest.path.empty() ? &summary : valueAt(summary, nearest.path);
  }
  if (value->is_structured()) nearest.entries = value->size();
  if (value->is_object()) {
    for (const auto& item : value->items()) nearest.keys.push_back(item.key());
  }
  return nearest;
}

bool isDurationPath(std::string_view path) {
  // The second part of these is a user's name, which may itself end in _ns.
  if (path.starts_with("mark_counts.")) return false;
  path.remove_prefix(subjectOf(path).size());
  if (path.find(".lower_bound") != std::string_view::npos) return false;
  return path.ends_with("_ns") || (path.find("_ns.") != std::string_view::npos && !path.ends_with(".count"));
}

}  // namespace gmpsim
