#include "ui/model/draft.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "core/scenario/loader.hpp"

namespace gmpsim::ui {
namespace {

constexpr int kBurstConnections = 50;

std::string timeLiteral(Time time) {
  constexpr std::array<std::pair<Duration, const char*>, 3> kUnits{
      {{kSecond, "s"}, {kMillisecond, "ms"}, {kMicrosecond, "us"}}};
  for (const auto& [unit, suffix] : kUnits) {
    if (time < unit) continue;
    std::string fraction = std::to_string(unit + time % unit).substr(1);
    fraction.erase(fraction.find_last_not_of('0') + 1);
    return std::to_string(time / unit) + (fraction.empty() ? "" : "." + fraction) + suffix;
  }
  return std::to_string(time) + "ns";
}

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

Draft::Draft(std::string origin, std::string content)
    : text(std::move(content)), origin_(std::move(origin)), saved_(text) {
  check();
}

bool Draft::check() {
  scenario_.reset();
  problem_.clear();
  problemLine_ = 0;
  try {
    scenario_ = std::make_shared<const Scenario>(parseScenario(text, origin_));
  } catch (const ScenarioError& error) {
    problem_ = error.what();
    if (error.place().origin == origin_) problemLine_ = error.place().line;
  } catch (const Error& error) {
    problem_ = error.what();
  }
  return scenario_ != nullptr;
}

void Draft::saveAs(const std::string& path) {
  writeWholeFile(path, text);
  origin_ = path;
  saved_ = text;
}

void Draft::set(const KeyPath& path, const std::string& json) {
  if (check()) text = withValue(text, path, json);
}

void Draft::addEvent(Time at, const std::string& what) {
  if (check()) text = withAppended(text, {"events"}, "{ \"at\": " + timeJson(at) + ", " + what + " }");
}

void Draft::addGc(Time at) { addEvent(at, "\"gc\": true"); }

void Draft::addStop(Time at) { addEvent(at, R"("stw": "1ms")"); }

void Draft::addBurst(Time at) {
  if (!check()) return;
  if (scenario_->listeners.empty())
    throw Error("a burst needs a listener, and this scenario has no `serve` step");
  // It speaks the protocol of the clients that are there.
  const auto clients =
      nlohmann::ordered_json::parse(scenario_->json).value("clients", nlohmann::ordered_json::object());
  auto group =
      clients.empty() ? nlohmann::ordered_json{{"to", scenario_->listeners.front()}} : clients.front();
  group.erase("rate");
  group.erase("think");
  group["connections"] = kBurstConnections;
  group["start"] = timeLiteral(at);
  if (!group.contains("script")) group["requests"] = 1;
  std::string name = "burst";
  for (int number = 2; clients.contains(name); ++number) name = "burst" + std::to_string(number);
  set({"clients", name}, group.dump());
}

std::string timeJson(Time time) { return jsonString(timeLiteral(time)); }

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

std::string Knob::json(const std::string& typed) {
  return nlohmann::json::accept(typed) ? typed : jsonString(typed);
}

std::vector<Knob> knobsOf(const Scenario& scenario) {
  const Policy& policy = scenario.policy;
  const Policy preset = presetOf(scenario.profile);
  std::vector<Knob> knobs;
#define GMPSIM_UI_KNOB(member, key, description, value, choices) \
  knobs.push_back({key, description, value, choices, policy.member != preset.member});
#define GMPSIM_UI_COUNT(member, key, current, old, least, most, description) \
  GMPSIM_UI_KNOB(member, key, description, std::to_string(policy.member), {})
#define GMPSIM_UI_TIME(member, key, current, old, least, most, description) \
  GMPSIM_UI_KNOB(member, key, description, timeLiteral(policy.member), {})
#define GMPSIM_UI_SWITCH(member, key, current, old, description) \
  GMPSIM_UI_KNOB(member, key, description, switchValues[policy.member ? 0 : 1], switchValues)
#define GMPSIM_UI_CHOICE(Enum, member, key, current, old, description) \
  GMPSIM_UI_KNOB(member, key, description, nameOf(policy.member), enumNames<Enum>())
  const std::vector<std::string> switchValues{"true", "false"};
  GMPSIM_POLICY(GMPSIM_UI_COUNT, GMPSIM_UI_TIME, GMPSIM_UI_SWITCH, GMPSIM_UI_CHOICE)
#undef GMPSIM_UI_KNOB
#undef GMPSIM_UI_COUNT
#undef GMPSIM_UI_TIME
#undef GMPSIM_UI_SWITCH
#undef GMPSIM_UI_CHOICE
  return knobs;
}

}  // namespace gmpsim::ui
