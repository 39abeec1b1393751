#include "ui/model/outlook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "report/message.hpp"
#include "study/derive/labels.hpp"
#include "ui/model/producers.hpp"

namespace gmpsim::ui {
namespace {

// Entering a stage would forget a cancel.
void enterUnlessCancelled(JobControl& control, JobStage stage) {
  if (control.progress.cancel) throw Error(say("problem.cancelled", "cancelled"));
  control.enter(stage);
}

std::shared_ptr<const Scenario> sharedScenarioOf(const study::Model& model, const study::Change& change) {
  return std::make_shared<const Scenario>(study::scenarioOf(model, change));
}

OutlookResult workOutStages(const OutlookRequest& request, JobControl& control) {
  const auto outlook = std::make_shared<Outlook>(request.earlier ? *request.earlier : Outlook());
  const TraceSource source = [&](TraceSink& sink) { request.goTrace->sendTo(sink, control.progress); };
  if (!outlook->model) {
    enterUnlessCancelled(control, JobStage::Deriving);
    outlook->model = std::make_shared<const study::Model>(study::deriveModel(source, request.origin));
  }
  if (!request.earlier || request.earlier->change != request.change) {
    enterUnlessCancelled(control, JobStage::Predicting);
    outlook->change = request.change;
    outlook->scenario = sharedScenarioOf(*outlook->model, request.change);
    outlook->prediction = study::predict(*outlook->model, request.change, &control.progress);
  }
  if (request.withAdvice) {
    enterUnlessCancelled(control, JobStage::Advising);
    outlook->advices =
        std::make_shared<const study::Advices>(study::advise(source, request.origin, {}, &control.progress));
  }
  if (!request.withRun) return {outlook};

  if (!outlook->baseline && request.change != study::Change()) {
    enterUnlessCancelled(control, JobStage::SimulatingBaseline);
    outlook->baseline = Run(fromSimulator(sharedScenarioOf(*outlook->model, {})), control).figures();
  }
  enterUnlessCancelled(control, JobStage::Simulating);
  return {outlook, std::make_shared<Run>(fromSimulator(outlook->scenario), control)};
}

void forgetFunction(study::Change& change, const std::string& function) {
  std::erase(change.without, function);
  std::erase_if(change.speedups, [&](const study::Speedup& one) { return one.function == function; });
}

}  // namespace

OutlookResult workOutOutlook(const OutlookRequest& request, JobControl& control) {
  try {
    OutlookResult result = workOutStages(request, control);
    if (!control.progress.cancel) return result;
  } catch (const Error&) {
    if (!control.progress.cancel) throw;
  }
  return {};
}

void setSetting(study::Change& change, const std::string& path, const std::string& value) {
  std::erase_if(change.overrides, [&](const std::string& one) { return one.starts_with(path + '='); });
  if (!value.empty()) change.overrides.push_back(path + '=' + value);
}

void setAssignment(study::Change& change, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw Error(say("problem.setting_form", "write a setting as PATH=VALUE, such as machine.cpus=8"));
  setSetting(change, text.substr(0, equals), text.substr(equals + 1));
}

void setSpeedup(study::Change& change, const study::Speedup& speedup) {
  forgetFunction(change, speedup.function);
  change.speedups.push_back(speedup);
}

void setWithout(study::Change& change, const std::string& function) {
  forgetFunction(change, function);
  change.without.push_back(function);
}

std::string settingIn(const study::Change& change, const std::string& path) {
  const auto found = std::find_if(change.overrides.begin(), change.overrides.end(),
                                  [&](const std::string& one) { return one.starts_with(path + '='); });
  return found == change.overrides.end() ? "" : found->substr(path.size() + 1);
}

void stepProcs(study::Change& change, std::int64_t recorded, int step) {
  const std::string asked = settingIn(change, kProcsPath);
  std::int64_t procs = recorded;
  std::from_chars(asked.data(), asked.data() + asked.size(), procs);
  procs = std::max<std::int64_t>(std::min(procs, limits::kProcs) + step, 1);
  setSetting(change, kProcsPath, procs == recorded ? "" : std::to_string(procs));
}

std::vector<study::Change> partsOf(const study::Change& change) {
  std::vector<study::Change> parts;
  for (const std::string& setting : change.overrides) parts.emplace_back().overrides = {setting};
  if (change.load != 1) parts.emplace_back().load = change.load;
  for (const study::Speedup& speedup : change.speedups) parts.emplace_back().speedups = {speedup};
  for (const std::string& function : change.without) parts.emplace_back().without = {function};
  return parts;
}

void takeBack(study::Change& change, const study::Change& part) {
  for (const std::string& setting : part.overrides) std::erase(change.overrides, setting);
  if (part.load != 1) change.load = 1;
  for (const study::Speedup& speedup : part.speedups) forgetFunction(change, speedup.function);
  for (const std::string& function : part.without) forgetFunction(change, function);
}

std::vector<std::string> culpritFunctionsIn(const Diagnosis& diagnosis) {
  std::vector<std::string> functions;
  for (const Culprit& culprit : diagnosis.explanation.verdict.culprits) {
    const std::string& function = culprit.holder.function;
    if (culprit.holder.ownCode && std::count(functions.begin(), functions.end(), function) == 0)
      functions.push_back(function);
  }
  return functions;
}

std::vector<std::string> sizeSettingsIn(const Outlook& outlook) {
  std::vector<std::string> settings;
  // A model's pools of connections have no limit. Where the program has one, it is a pool of its own.
  for (const PoolSpec& pool : outlook.scenario->pools) {
    if (!pool.backend)
      settings.push_back(fmt::format("pools.{}.size={}", outlook.scenario->names[pool.name], pool.size));
  }
  for (derive::Index queue = 0; queue < outlook.model->queues.size(); ++queue)
    settings.push_back(
        fmt::format("{}={}", derive::Labels::workersPath(queue), outlook.model->queues[queue].workers));
  return settings;
}

}  // namespace gmpsim::ui
