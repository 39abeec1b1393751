#include "study/predict/predict.hpp"

#include <algorithm>

#include "analysis/explain/populations.hpp"
#include "analysis/explain/recorder.hpp"
#include "core/base/cpus.hpp"
#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "sim/simulate.hpp"
#include "study/derive/labels.hpp"
#include "study/derive/scenario_text.hpp"
#include "study/derive/statistics.hpp"
#include "study/parallel.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::study {
namespace {

// A client sees this much more than the server's own trace does: loopback, and the waking of two threads.
constexpr double kClientsPart = 120.0 * kMicrosecond;

// The factors by which the unchanged model may differ from the trace, in either direction.
struct Tolerance {
  double rate = 1, p50 = 1, p99 = 1;
};
constexpr Tolerance kForGoodTrust{.rate = 1.1, .p50 = 1.15, .p99 = 1.3};
constexpr Tolerance kForRoughTrust{.rate = 1.3, .p50 = 2, .p99 = 2};

struct Loaded {
  Scenario scenario;
  Duration leadIn = 0;
};

// People know these by the names of Go's variables.
void refuseBareSetting(const std::string& setting) {
  constexpr std::pair<std::string_view, std::string_view> kPaths[] = {
      {"gomaxprocs", "runtime.gomaxprocs"}, {"gogc", "gc.gogc"},        {"gomemlimit", "gc.memory_limit"},
      {"memory_limit", "gc.memory_limit"},  {"quota", "machine.quota"}, {"cpus", "machine.cpus"}};
  const std::string key = lowerCase(setting.substr(0, setting.find('=')));
  for (const auto& [bare, path] : kPaths) {
    if (key == bare) throw Error("--set " + inQuotes(setting) + ": did you mean " + inQuotes(path) + "?");
  }
}

Loaded load(const Model& model, const Change& change) {
  for (const std::string& setting : change.overrides) refuseBareSetting(setting);
  const derive::ScenarioText text = scenarioTextOf(changed(model, change));
  return {parseScenario(text.scenario, "the model of " + model.origin, change.overrides), text.leadIn};
}

struct Run {
  Figures figures;
  Parts tail;
  bool ranToEnd = false;
};

Run runOnce(const Model& model, const Loaded& loaded, std::uint64_t nth, bool explains, Progress& progress) {
  Scenario scenario = loaded.scenario;
  scenario.seed += nth;
  Summarizer summarizer;
  HistorySink history;
  TeeSink sinks({&summarizer});
  if (explains) sinks.add(history);
  sim::simulate(scenario, sinks, &progress);

  const Summary& summary = summarizer.summary();
  const Duration length = std::max<Duration>(summary.elapsed - loaded.leadIn, 1);
  const auto users =
      std::find_if(summary.clients.begin(), summary.clients.end(),
                   [](const Summary::Client& client) { return client.name == derive::kClients; });
  const bool serves = model.serves() && users != summary.clients.end();
  Run run{derive::figuresOf(summary, length, serves ? &users->latency : nullptr), {}, !summary.isFinding()};
  if (const auto turns = summary.markCounts.find(std::string(derive::kTurnMark));
      turns != summary.markCounts.end())
    run.figures.perSecond = derive::shareOf(turns->second, length) * kSecond;
  if (!explains) return run;
  if (const std::optional<Population> all = allRequestsOf(history.history)) run.tail = all->tail.mean;
  return run;
}

Forecast forecastOf(std::span<const Run> runs) {
  Forecast all{.tail = runs.front().tail};
  for (const auto figure : Figures::kAll) {
    std::vector<double> values;
    for (const Run& run : runs) values.push_back(run.figures.*figure);
    all.median.*figure = derive::median(values);
    all.low.*figure = derive::quantile(values, 0);
    all.high.*figure = derive::quantile(values, 1);
  }
  all.ranToEnd = std::all_of(runs.begin(), runs.end(), [](const Run& run) { return run.ranToEnd; });
  return all;
}

bool isWithin(double simulated, double recorded, double factor, double slack) {
  return simulated <= recorded * factor + slack && simulated >= recorded / factor - slack;
}

// What only the runs can tell.
std::vector<Caveat> caveatsOfRuns(const Prediction& prediction) {
  constexpr double kHeapFactor = 1.25, kSlack = 1 << 20;
  const Forecast& predicted = prediction.predicted;
  const double peak = prediction.baseline.median.peakHeap;
  std::vector<Caveat> caveats;
  if (!predicted.ranToEnd) return {{CaveatKind::Deadlocks}};
  if (predicted.saturates()) caveats.push_back({CaveatKind::Saturates});
  if (predicted.median.failed > 0) caveats.push_back({CaveatKind::Fails, "", predicted.median.failed});
  if (const auto limit = static_cast<double>(predicted.memoryLimit);
      limit > 0 && predicted.median.peakHeap > limit)
    caveats.push_back({CaveatKind::OverMemoryLimit, "", limit});
  if (peak > 0 && prediction.recorded.peakHeap > kHeapFactor * peak + kSlack)
    caveats.push_back({CaveatKind::HeapDiffers, "", prediction.recorded.peakHeap / peak});
  return caveats;
}

}  // namespace

bool Forecast::saturates() const {
  constexpr double kMostUnfinished = 0.03;
  return median.unfinished > kMostUnfinished;
}

double speedOver(const Forecast& baseline, const Forecast& forecast) {
  return derive::shareOf(forecast.median.perSecond, baseline.median.perSecond);
}

Scenario scenarioOf(const Model& model, const Change& change) { return load(model, change).scenario; }

std::vector<Forecast> forecast(const Model& model, const std::vector<Change>& changes, int seeds,
                               Progress* progress, bool withTails) {
  std::vector<Loaded> loaded(changes.size());
  runInParallel(changes.size(), usableCpus(), nullptr, [&](std::size_t index, Progress& /*progress*/) {
    loaded[index] = load(model, changes[index]);
    return true;
  });
  const auto each = static_cast<std::size_t>(seeds);
  const bool explains = model.serves() && withTails;
  std::vector<Run> runs(changes.size() * each);
  runInParallel(runs.size(), usableCpus(), progress, [&](std::size_t index, Progress& own) {
    runs[index] = runOnce(model, loaded[index / each], index % each, explains && index % each == 0, own);
    return true;
  });
  std::vector<Forecast> forecasts;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    forecasts.push_back(forecastOf(std::span(runs).subspan(i * each, each)));
    forecasts.back().warnings = loaded[i].scenario.notes;
    forecasts.back().memoryLimit = loaded[i].scenario.gc.memoryLimit;
  }
  return forecasts;
}

Trust trustIn(const Model& model, const Forecast& baseline) {
  const Figures &simulated = baseline.median, &recorded = model.recorded;
  if (!baseline.ranToEnd || hasTooLittle(model)) return Trust::None;
  const auto meets = [&](const Tolerance& most) {
    const bool rateMeets = isWithin(simulated.perSecond, recorded.perSecond, most.rate, 0) &&
                           isWithin(baseline.low.perSecond, recorded.perSecond, 2 * most.rate, 0);
    return rateMeets && (!model.serves() || (isWithin(simulated.p50, recorded.p50, most.p50, kClientsPart) &&
                                             isWithin(simulated.p99, recorded.p99, most.p99, kClientsPart)));
  };
  if (meets(kForGoodTrust) && !restsOnReplay(model)) return Trust::Good;
  return meets(kForRoughTrust) ? Trust::Rough : Trust::None;
}

Prediction predict(const Model& model, const Change& change, Progress* progress) {
  std::vector<Change> changes{Change()};
  if (change != Change()) changes.push_back(change);
  const std::vector<Forecast> forecasts = forecast(model, changes, kPredictionSeeds, progress, true);
  Prediction prediction{model.serves(), model.recorded, forecasts.front(), forecasts.back(),
                        trustIn(model, forecasts.front())};
  prediction.warnings = forecasts.back().warnings;
  const bool predicts = prediction.trust != Trust::None;
  if (predicts) prediction.caveats = caveatsOfRuns(prediction);
  for (Caveat& caveat : caveatsOf(model, predicts ? change : Change()))
    prediction.caveats.push_back(std::move(caveat));
  if (!prediction.predicted.ranToEnd) prediction.trust = Trust::None;
  return prediction;
}

}  // namespace gmpsim::study
