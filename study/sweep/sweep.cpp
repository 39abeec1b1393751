#include "study/sweep/sweep.hpp"

#include <fmt/core.h>  // for errors

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/summary/summary_json.hpp"
#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/base/size.hpp"
#include "core/base/spelling.hpp"
#include "core/base/text.hpp"  // for errors
#include "sim/simulate.hpp"
#include "study/summary_paths.hpp"
#include "workload/scenario/loader.hpp"
#include "workload/scenario/warnings.hpp"

namespace gmpsim::study {
namespace {

// The length of the first item of a list with commas.
std::size_t firstItemLength(std::string_view list) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const char c = list[i];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      i += c == '\\' ? 1 : 0;
    } else if (c == ',' && depth == 0) {
      return i;
    } else {
      depth += int{c == '{' || c == '['} - int{c == '}' || c == ']'};
    }
  }
  return list.size();
}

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

std::optional<SweepValue> metricOf(const nlohmann::ordered_json& summary, const std::string& path) {
  const nlohmann::ordered_json* value = valueAt(summary, path);
  if (value == nullptr || !value->is_number()) return std::nullopt;
  const Certainty certainty = certaintyAt(summary, path);
  if (certainty == Certainty::NoValues) return std::nullopt;
  return SweepValue{value->get<double>(), certainty == Certainty::LowerBound};
}

// Nothing if it is cancelled.
std::optional<SweepRun> makeSweepRun(const SweepRequest& request, const SweepGrid& grid, std::uint64_t number,
                                     Progress& progress) {
  Scenario scenario = scenarioOfCell(request, grid, number / grid.seeds);
  scenario.seed += number % grid.seeds;
  SweepRun run;
  run.seed = scenario.seed;
  Summarizer summarizer;
  try {
    sim::simulate(scenario, summarizer, &progress);
  } catch (const Error& error) {
    run.message = error.what();
    run.values.resize(grid.metrics.size());
    return run;
  }
  const Summary& summary = summarizer.summary();
  if (summary.partial) return std::nullopt;
  run.outcome = summary.outcome;
  run.message = summary.message;
  run.digest = summary.digest;
  const nlohmann::ordered_json document = summaryJson(summary);
  for (const std::string& path : grid.metrics) run.values.push_back(metricOf(document, path));
  return run;
}

}  // namespace

SweepAxis SweepAxis::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos) {
    throw Error(inQuotes(text) + " is not PATH=A,B,C; write e.g. runtime.gomaxprocs=1,2,4");
  }
  SweepAxis axis{std::string(text.substr(0, equals)), {}};
  for (std::size_t at = equals + 1; at <= text.size();) {
    std::string_view value = text.substr(at, firstItemLength(text.substr(at)));
    at += value.size() + 1;
    value.remove_prefix(std::min(value.find_first_not_of(' '), value.size()));
    if (value.empty()) throw Error(inQuotes(text) + " has an empty value");
    axis.values.emplace_back(value.substr(0, value.find_last_not_of(' ') + 1));
  }
  return axis;
}

std::uint64_t SweepGrid::runs() const {
  std::uint64_t count = seeds;
  for (const SweepAxis& axis : axes) count = std::min(count, kMostSweepRuns + 1) * axis.values.size();
  if (count == 0 || count > kMostSweepRuns) {
    throw Error(fmt::format("a sweep has from 1 to {} runs, counting every cell and seed",
                            formatCount(kMostSweepRuns)));
  }
  return count;
}

std::vector<std::string> SweepGrid::settings(std::uint64_t cell) const {
  std::vector<std::string> values(axes.size());
  for (std::size_t left = axes.size(); left > 0; --left) {
    const std::vector<std::string>& choices = axes[left - 1].values;
    values[left - 1] = choices[cell % choices.size()];
    cell /= choices.size();
  }
  return values;
}

std::vector<const SweepRun*> Sweep::runsOf(std::uint64_t cell) const {
  std::vector<const SweepRun*> own;
  for (auto at = runs.lower_bound(cell * grid.seeds); at != runs.end() && at->first / grid.seeds == cell;
       ++at) {
    own.push_back(&at->second);
  }
  return own;
}

std::optional<SeedRange> Sweep::range(std::uint64_t cell, std::size_t metric) const {
  std::vector<SweepValue> values;
  for (const SweepRun* run : runsOf(cell)) {
    if (const auto& value = run->values.at(metric)) values.push_back(*value);
  }
  if (values.empty()) return std::nullopt;
  std::stable_sort(values.begin(), values.end(),
                   [](SweepValue a, SweepValue b) { return a.number < b.number; });
  const std::size_t middle = values.size() / 2;
  // A value above the median can grow without moving it.
  const bool lowerBound =
      std::any_of(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(middle) + 1,
                  [](SweepValue value) { return value.lowerBound; });
  return SeedRange{(values[(values.size() - 1) / 2].number + values[middle].number) / 2,
                   values.front().number, values.back().number, lowerBound};
}

std::vector<std::size_t> Sweep::shownMetrics() const {
  std::vector<std::size_t> shown;
  for (std::size_t metric = 0; metric < grid.metrics.size(); ++metric) {
    const auto hasAny = [&](const auto& numbered) {
      return numbered.second.values.at(metric).value_or(SweepValue{}).number > 0;
    };
    if (metric < grid.asked || std::any_of(runs.begin(), runs.end(), hasAny)) shown.push_back(metric);
  }
  return shown;
}

bool Sweep::hasLowerBounds() const {
  for (std::uint64_t cell = 0; cell < grid.cells(); ++cell) {
    for (std::size_t metric = 0; metric < grid.asked; ++metric) {
      if (range(cell, metric).value_or(SeedRange{}).lowerBound) return true;
    }
  }
  return false;
}

Sweep runSweep(const SweepRequest& request, Progress* progress) {
  Sweep sweep{planSweep(request, progress), {}};
  std::vector<std::optional<SweepRun>> made(toSize(request.shard.share(sweep.grid.runs())));
  runInParallel(made.size(), request.threads, progress, [&](std::uint64_t nth, Progress& own) {
    made[toSize(nth)] = makeSweepRun(request, sweep.grid, request.shard.run(nth), own);
    return true;
  });
  for (std::uint64_t nth = 0; nth < made.size(); ++nth) {
    if (auto& run = made[toSize(nth)]) sweep.runs.emplace(request.shard.run(nth), std::move(*run));
  }
  return sweep;
}

}  // namespace gmpsim::study
