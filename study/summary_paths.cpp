#include "study/summary_paths.hpp"

#include "analysis/summary/summary_json.hpp"
#include "core/base/spelling.hpp"

namespace gmpsim {

Summary blankSummary(const Scenario& scenario) {
  Trace nothing;
  nothing.header.scenario = scenario.json;
  for (const ClientGroup& group : scenario.clients) nothing.header.clientGroups.push_back(group.name);
  return summarize(nothing);
}

std::string whyAbsent(const nlohmann::ordered_json& summary, const std::string& path) {
  const NearestValue nearest = nearestValue(summary, path);
  const std::string parent = nearest.path.empty() ? "the summary" : inQuotes(nearest.path);
  if (!nearest.entries) return parent + " is a single value";
  const std::string rest = path.substr(nearest.path.empty() ? 0 : nearest.path.size() + 1);
  const std::string key = rest.substr(0, rest.find('.'));
  return parent + " has no " + inQuotes(key) + (nearest.keys.empty() ? "" : spellingHint(key, nearest.keys));
}

}  // namespace gmpsim
