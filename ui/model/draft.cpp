#include "ui/model/draft.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "analysis/file_kind.hpp"
#include "core/base/output_file.hpp"
#include "core/base/text.hpp"
#include "report/error_text.hpp"
#include "report/message.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::ui {
namespace {

constexpr int kBurstConnections = 50;

}  // namespace

Draft::Draft(std::string origin, std::string content)
    : text(std::move(content)), origin_(std::move(origin)), saved_(text) {
  parse();
}

void Draft::parse() {
  scenario_.reset();
  problem_.clear();
  causeLength_ = 0;
  problemLine_ = 0;
  try {
    scenario_ = std::make_shared<const Scenario>(parseScenario(text, origin_));
  } catch (const InputError& error) {
    problem_ = error.what();
    causeLength_ = std::min(printable(error.cause()).size(), problem_.size());
    if (error.place().origin == origin_) problemLine_ = error.place().line;
  } catch (const Error& error) {
    problem_ = error.what();
  }
}

std::string Draft::translatedProblem() const {
  const std::size_t cause = problem_.size() - causeLength_;
  return problem_.substr(0, cause) + translatedCause(std::string_view(problem_).substr(cause));
}

void Draft::saveAs(const std::string& path) {
  if (path != origin_) refuseToReplaceOtherKind(path, FileKind::Scenario);
  writeWholeFile(path, text);
  origin_ = path;
  saved_ = text;
}

void Draft::requireObject() {
  if (isJsonObject(text)) return;
  parse();
  if (!scenario_) throw Error(translatedProblem());
}

void Draft::set(const JsonPath& path, const std::string& json) {
  requireObject();
  text = withValue(text, path, json);
}

void Draft::assign(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  set(overriddenPath(text, assignment.substr(0, equals)), typedJson(assignment.substr(equals + 1)));
}

void Draft::addEvent(Time at, const std::string& what) {
  requireObject();
  text = withAppended(text, {"events"}, "{ \"at\": " + jsonString(timeLiteral(at)) + ", " + what + " }");
}

void Draft::addGc(Time at) { addEvent(at, "\"gc\": true"); }

void Draft::addStop(Time at) { addEvent(at, R"("stw": "1ms")"); }

void Draft::addBurst(Time at) {
  parse();
  if (!scenario_) throw Error(translatedProblem());
  if (scenario_->listeners.empty())
    throw Error(say("problem.burst_needs_listener",
                    "a burst needs a listener, and this scenario has no `serve` step"));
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

}  // namespace gmpsim::ui
