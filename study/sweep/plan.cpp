#include "study/sweep/plan.hpp"

#include <fmt/core.h>  // for errors

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/summary/summary_json.hpp"
#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/random.hpp"
#include "core/base/spelling.hpp"
#include "study/summary_paths.hpp"
#include "workload/scenario/loader.hpp"
#include "workload/scenario/warnings.hpp"

namespace gmpsim::study {
namespace {

std::vector<std::string> suitableMetrics(const Summary& blank, bool hasQuota) {
  constexpr std::size_t kMostSubjects = 2;
  std::vector<std::string> metrics;
  const std::size_t clients = std::min(blank.clients.size(), kMostSubjects);
  for (const Summary::Client& client : std::span(blank.clients).first(clients)) {
    for (const char* path : {".per_second", ".latency_ns.p50", ".latency_ns.p99", ".latency_ns.p999"})
      metrics.push_back("clients." + client.name + path);
  }
  std::size_t subjects = clients;
  for (const auto& span : blank.spans) {
    if (subjects == kMostSubjects) break;
    ++subjects;
    for (const char* path : {".p50", ".p99"})
      metrics.push_back("spans." + span.first + ".duration_ns" + path);
  }
  if (subjects == 0)
    metrics = {"elapsed_ns", "goroutines.runnable_wait_ns.p50", "goroutines.runnable_wait_ns.p99"};
  metrics.emplace_back(hasQuota ? "throttled_ns" : "cpu_ns");
  return metrics;
}

void checkMetrics(const std::vector<std::string>& metrics, const Summary& blank) {
  const nlohmann::ordered_json document = summaryJson(blank);
  for (const std::string& path : metrics) {
    const nlohmann::ordered_json* value = valueAt(document, path);
    if (std::count(metrics.begin(), metrics.end(), path) > 1)
      throw Error("the metric " + inQuotes(path) + " is given twice");
    if (path.starts_with("marks.") || (value != nullptr && value->is_number())) continue;
    const std::string refusal = "the metric " + inQuotes(path) + " is not a number of the summary";
    if (value == nullptr) throw Error(refusal + ": " + whyAbsent(document, path));
    const std::vector<std::string> keys = nearestValue(document, path + '.').keys;
    throw Error(keys.empty() ? refusal : refusal + ", but a group of figures" + spellingHint("", keys));
  }
}

// A latency that improves because the slow requests fail or hang must not pass for a gain.
void addShortfalls(std::vector<std::string>& metrics) {
  const std::size_t asked = metrics.size();
  for (std::size_t i = 0; i < asked; ++i) {
    const std::string subject = subjectOf(metrics[i]);
    if (subject.empty() || !isDurationPath(metrics[i])) continue;
    for (const std::string& path : {subject + ".errors", subject + ".unfinished"}) {
      if (std::find(metrics.begin(), metrics.end(), path) == metrics.end()) metrics.push_back(path);
    }
  }
}

bool liesUnder(const std::string& path, const std::string& above) { return path.starts_with(above + '.'); }

// Whether one of the axis's values itself holds what lies at `path`.
bool givesValueTo(const SweepAxis& axis, const std::string& path) {
  return std::any_of(axis.values.begin(), axis.values.end(), [&](const std::string& text) {
    const auto value = nlohmann::ordered_json::parse(text, nullptr, false, true);
    return valueAt(value, path.substr(axis.path.size() + 1)) != nullptr;
  });
}

// Settings are applied in order, so one that covers another would leave rows with labels that are not true.
void refuseOverlaps(const SweepRequest& request) {
  for (auto axis = request.axes.begin(); axis != request.axes.end(); ++axis) {
    for (const std::string& setting : request.overrides) {
      const std::string path = setting.substr(0, setting.find('='));
      if (path == "seed" && axis->path == path)
        throw Error("--vary seed would overwrite the seed that --seed or --set gives; give only one of them");
      if (liesUnder(path, axis->path)) {
        throw Error(fmt::format("--vary {} would overwrite --set {}; put that setting in each of its values",
                                inQuotes(axis->path), inQuotes(path)));
      }
    }
    for (auto earlier = request.axes.begin(); earlier != axis; ++earlier) {
      if (earlier->path == axis->path) throw Error(inQuotes(axis->path) + " is varied twice");
      const bool covers = liesUnder(earlier->path, axis->path);
      if (covers || (liesUnder(axis->path, earlier->path) && givesValueTo(*earlier, axis->path))) {
        throw Error(
            fmt::format("--vary {} would overwrite what --vary {} sets; vary paths that do not overlap",
                        inQuotes(axis->path), inQuotes(earlier->path)));
      }
    }
  }
}

// A sweep reports figures and checks no expectation, so all the cells of such an axis would be alike.
void refuseVariedExpectations(const std::vector<SweepAxis>& axes) {
  for (const SweepAxis& axis : axes) {
    const std::string key = axis.path.substr(0, axis.path.find('.'));
    if (key != "expect" && key != "expect_real") continue;
    throw Error(
        fmt::format("--vary {} would change nothing, because a sweep does not check expectations; give "
                    "--metric to see a figure in each cell",
                    inQuotes(axis.path)));
  }
}

}  // namespace

Scenario scenarioOfCell(const SweepRequest& request, const SweepGrid& grid, std::uint64_t cell) {
  std::vector<std::string> overrides = request.overrides;
  const std::vector<std::string> settings = grid.settings(cell);
  for (std::size_t i = 0; i < settings.size(); ++i)
    overrides.push_back(grid.axes[i].path + '=' + settings[i]);
  Scenario scenario = parseScenario(request.scenario, request.origin, overrides);
  for (const std::string& file : scenario.files) {
    for (const std::string& output : request.outputs) refuseToOverwrite(file, output);
  }
  return scenario;
}

SweepGrid planSweep(const SweepRequest& request, const Progress* progress) {
  SweepGrid grid{0, request.axes, request.seeds, request.metrics};
  refuseOverlaps(request);
  refuseVariedExpectations(request.axes);
  bool hasQuota = false;
  for (std::uint64_t cell = 0; cell < grid.cells() && (progress == nullptr || !progress->cancel); ++cell) {
    const Scenario scenario = scenarioOfCell(request, grid, cell);
    if (scenario.refusal) throw InputError(*scenario.refusal);
    if (request.warn) {
      request.warn(scenario.warnings);
      request.warn(notesOnAssumedCosts(scenario.policy));
    }
    grid.fingerprint = Random::derive(grid.fingerprint, scenario.json);
    hasQuota = hasQuota || scenario.machine.quota > 0;
  }

  const Summary blank = blankSummary(scenarioOfCell(request, grid, 0));
  if (grid.metrics.empty()) grid.metrics = suitableMetrics(blank, hasQuota);
  checkMetrics(grid.metrics, blank);
  grid.asked = grid.metrics.size();
  addShortfalls(grid.metrics);
  return grid;
}

}  // namespace gmpsim::study
