#include "study/sweep/sweep.hpp"

#include <fmt/core.h>  // for errors

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/summary/summary_json.hpp"
#include "core/base/error.hpp"
#include "core/base/size.hpp"
#include "core/base/spelling.hpp"
#include "core/base/text.hpp"  // for errors
#include "sim/simulate.hpp"
#include "study/sweep/plan.hpp"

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
