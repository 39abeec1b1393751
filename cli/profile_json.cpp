#include "cli/profile_json.hpp"

#include <nlohmann/json.hpp>

#include "report/profile/frame_text.hpp"
#include "report/profile/profile_text.hpp"

namespace gmpsim::cli {
namespace {

nlohmann::ordered_json weightJson(const Weight& weight) {
  return {{"time_ns", weight.time}, {"count", weight.count}};
}

nlohmann::ordered_json profileSampleJson(const StackProfile& profile, const ProfileSample& sample) {
  nlohmann::ordered_json out = weightJson(sample.weight);
  const ProfileFrame& place = profile.frames[sample.place];
  const auto* code = std::get_if<CodeFrame>(&place);
  out["function"] = profileFrameText(place);
  out["file"] = code != nullptr ? code->file : "";
  out["line"] = code != nullptr ? code->line : 0;
  if (const auto* cause = std::get_if<CauseFrame>(&profile.frames[sample.manner])) {
    out["cause"] = nameOf(cause->cause);
    out["kind"] = nameOf(cause->kind);
  }
  out["stack"] = nlohmann::ordered_json::array();
  for (auto frame = sample.stack.rbegin(); frame != sample.stack.rend(); ++frame)
    out["stack"].push_back(profileFrameText(profile.frames[*frame]));
  return out;
}

}  // namespace

nlohmann::ordered_json profileJson(const StackProfile& profile) {
  nlohmann::ordered_json out{{"kind", nameOf(profile.kind)}};
  out.update(weightJson(profile.total));
  if (profile.kind == ProfileKind::Latency) {
    out["paths"] = profile.paths;
  } else {
    out["before_first_run"] = weightJson(profile.beforeFirstRun);
    out["unfinished"] = weightJson(profile.unfinished);
  }
  out["samples"] = nlohmann::ordered_json::array();
  for (const ProfileSample& sample : profile.samples)
    out["samples"].push_back(profileSampleJson(profile, sample));
  out["remarks"] = profileRemarks(profile);
  return out;
}

nlohmann::ordered_json goroutineGroupsJson(const std::vector<GoroutineGroup>& groups) {
  nlohmann::ordered_json out{{"kind", "groups"}, {"groups", nlohmann::ordered_json::array()}};
  for (const GoroutineGroup& group : groups) {
    nlohmann::ordered_json each{{"name", group.name},
                                {"role", nameOf(group.role)},
                                {"count", group.count},
                                {"total_ns", group.times.total()}};
    for (const Activity activity : kGoroutineActivities)
      each["time_ns"][nameOf(activity)] = group.times[activity];
    out["groups"].push_back(std::move(each));
  }
  return out;
}

nlohmann::ordered_json utilisationJson(const MutatorUtilisation& utilisation) {
  nlohmann::ordered_json out{
      {"kind", "mmu"}, {"mean", utilisation.mean()}, {"curve", nlohmann::ordered_json::array()}};
  for (const UtilisationWindow& point : utilisation.curve()) {
    nlohmann::ordered_json each{{"window_ns", point.length}, {"minimum", point.utilisation}};
    for (const UtilisationWindow& window : utilisation.worstWindows(point.length, kWorstWindowsShown))
      each["worst"].push_back({{"from_ns", window.from}, {"utilisation", window.utilisation}});
    out["curve"].push_back(std::move(each));
  }
  return out;
}

}  // namespace gmpsim::cli
