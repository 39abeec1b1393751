// The header of a trace as JSON: the first line of a .jsonl file, and the first chunk of a .gmpt.
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/config/policy_json.hpp"
#include "core/trace/event_json.hpp"
#include "core/trace/formats.hpp"

namespace gmpsim {
namespace {

template <class Texts>
std::string jsonList(const Texts& texts) {
  std::string list;
  for (std::uint32_t i = 0; i < texts.size(); ++i) list += (i == 0 ? "" : ",") + jsonString(texts[i]);
  return '[' + list + ']';
}

std::string rangeMembers(TimeRange range) {
  return (range.from == 0 ? "" : fmt::format(R"(,"from":{})", range.from)) +
         (range.until == kForever ? "" : fmt::format(R"(,"until":{})", range.until));
}

// Writing JSON out again recurses, so its depth has to be bounded first.
bool nestsTooDeeply(const nlohmann::json& root) {
  std::vector<std::pair<const nlohmann::json*, std::int64_t>> pending{{&root, 0}};
  while (!pending.empty()) {
    const auto [value, depth] = pending.back();
    pending.pop_back();
    if (depth > limits::kNesting + 1) return true;
    if (!value->is_structured()) continue;
    for (const auto& inner : *value) pending.emplace_back(&inner, depth + 1);
  }
  return false;
}

class HeaderMembers {
 public:
  explicit HeaderMembers(std::string_view text) : root_(nlohmann::json::parse(text, nullptr, false)) {
    if (!root_.is_object()) throw Error("the header is not a JSON object");
    if (nestsTooDeeply(root_)) throw Error("the header is nested too deeply");
    // A trace holds its cost table. A name in its place would make whoever loads the scenario open that file.
    const nlohmann::json::json_pointer costs("/scenario/machine/costs");
    if (root_.contains(costs) && root_[costs].is_string())
      throw Error("the header's scenario names a cost file");
  }

  // As JSON; empty if it is null or absent.
  [[nodiscard]] std::string object(const char* key) const {
    if (at(key).is_null()) return "";
    return checked(key, at(key).is_object(), "an object").dump();
  }
  [[nodiscard]] std::uint64_t number(const char* key) const {
    return checked(key, at(key).is_number_unsigned(), "a whole number");
  }
  [[nodiscard]] Time time(const char* key, Time otherwise) const {
    if (at(key).is_null()) return otherwise;
    return checked(key, number(key) <= static_cast<std::uint64_t>(kForever), "a time");
  }
  // The first release wrote no "cpus", and simulated four unless the scenario gave a number.
  [[nodiscard]] std::uint32_t cpus(Source source) const {
    constexpr std::uint32_t kOfFirstRelease = 4;
    const nlohmann::json::json_pointer inScenario("/scenario/machine/cpus");
    const bool stated = root_.contains("cpus");
    if (!stated && source != Source::Simulated && source != Source::Explored) return 0;
    if (!stated && !root_.contains(inScenario)) return kOfFirstRelease;
    const nlohmann::json& count = stated ? root_["cpus"] : root_[inScenario];
    if (!count.is_number() || count < 0 || count > UINT16_MAX)
      throw Error("the header's \"cpus\" must be a number of CPUs");
    return count;
  }
  [[nodiscard]] std::string text(const char* key) const {
    return checked(key, at(key).is_string(), "a text");
  }
  [[nodiscard]] std::vector<std::string> texts(const char* key) const {
    const nlohmann::json& list = at(key);
    if (list.is_null()) return {};
    const auto isText = [](const nlohmann::json& item) { return item.is_string(); };
    return checked(key, list.is_array() && std::all_of(list.begin(), list.end(), isText), "a list of texts");
  }

 private:
  [[nodiscard]] const nlohmann::json& at(const char* key) const {
    return root_.contains(key) ? root_[key] : absent_;
  }
  const nlohmann::json& checked(const char* key, bool right, const char* wanted) const {
    if (!right) throw Error(fmt::format("the header's \"{}\" must be {}", key, wanted));
    return at(key);
  }

  nlohmann::json root_, absent_;
};

}  // namespace

void checkTraceVersion(std::uint64_t version) {
  if (version > kTraceVersion) {
    throw Error(fmt::format(
        "this trace has format version {}, and this gmpsim reads up to version {}; it needs a newer gmpsim",
        version, kTraceVersion));
  }
  if (version == 0) throw Error("the file is damaged: there is no format version 0");
}

std::string headerToJson(const TraceHeader& header) {
  const std::string scenario =
      header.scenario.empty() ? "null" : nlohmann::json::parse(header.scenario).dump();
  return fmt::format(
      R"({{"format":"{}","version":{},"source":"{}","seed":{},"cpus":{},"scenario":{},"policy":{},"client_groups":{},"names":{},"notes":{}{}}})",
      kJsonlFormatName, kTraceVersion, nameOf(header.source), header.seed, header.cpus, scenario,
      policyToJson(header.policy), jsonList(header.clientGroups), jsonList(header.names),
      jsonList(header.notes), rangeMembers(header.range));
}

TraceHeader headerFromJson(std::string_view text) {
  const HeaderMembers members(text);
  checkTraceVersion(members.number("version"));
  TraceHeader header;
  const std::optional<Source> source = enumeratorNamed<Source>(members.text("source"));
  if (!source) throw Error("the header's \"source\" is not known");
  header.source = *source;
  header.seed = members.number("seed");
  header.scenario = members.object("scenario");
  header.cpus = members.cpus(header.source);
  if (const std::string policy = members.object("policy"); !policy.empty()) {
    header.policy = policyFromJson(policy, "the header's policy");
  }
  header.clientGroups = members.texts("client_groups");
  if (std::ssize(header.clientGroups) > limits::kClientGroups)
    throw Error("the header has too many client groups");
  if (std::set(header.clientGroups.begin(), header.clientGroups.end()).size() != header.clientGroups.size()) {
    throw Error("the header lists a client group twice");
  }
  for (const std::string& name : members.texts("names")) header.names.intern(name);
  header.range = {members.time("from", 0), members.time("until", kForever)};
  header.notes = members.texts("notes");
  return header;
}

}  // namespace gmpsim
