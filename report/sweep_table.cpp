// A sweep as rows: for a terminal, and as CSV.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/summary/summary_json.hpp"
#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/sweep_report.hpp"
#include "report/table.hpp"
#include "report/terms.hpp"
#include "study/sweep/sweep_json.hpp"

namespace gmpsim {
namespace {

// How many runs ended in each way other than by finishing.
std::map<std::optional<Outcome>, int> unusualOutcomes(const std::vector<const study::SweepRun*>& runs) {
  std::map<std::optional<Outcome>, int> counts;
  for (const study::SweepRun* run : runs) {
    if (run->outcome != Outcome::Finished) ++counts[run->outcome];
  }
  return counts;
}

// "1 error, 2 deadlock"; empty if every run finished.
std::string outcomesText(const std::vector<const study::SweepRun*>& runs) {
  std::vector<std::string> items;
  for (const auto& [outcome, count] : unusualOutcomes(runs))
    items.push_back(say("sweep.outcome_count", "{} {}", count,
                        outcome ? termFor(*outcome) : say("sweep.outcome_error", "error")));
  return listText(items);
}

// The same for programs to read: in no language, and in the order of the alphabet.
std::string outcomesCsv(const std::vector<const study::SweepRun*>& runs) {
  std::map<std::string, int> counts;
  for (const auto& [outcome, count] : unusualOutcomes(runs)) counts[study::outcomeKey(outcome)] = count;
  std::string text;
  for (const auto& [key, count] : counts)
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, key);
  return text;
}

std::string medianText(const std::string& path, const study::SeedRange& range) {
  return (range.lowerBound ? "≥ " : "") + metricText(path, range.median);
}

// How the spread over the seeds is given. All cells of a column have one form, so that they can be compared.
enum class SpreadForm : std::uint8_t { None, Share, Amount };

// A spread is a share of its median, unless a median of 0 in the column rules that out.
SpreadForm spreadFormOf(const study::Sweep& sweep, std::size_t metric) {
  if (sweep.grid.seeds == 1) return SpreadForm::None;
  bool anyZeroMedian = false, anyAboveZero = false;
  for (std::uint64_t cell = 0; cell < sweep.grid.cells(); ++cell) {
    const auto range = sweep.range(cell, metric);
    if (!range) continue;
    anyZeroMedian |= range->median == 0;
    anyAboveZero |= range->max > 0;
  }
  if (!anyAboveZero) return SpreadForm::None;
  return anyZeroMedian ? SpreadForm::Amount : SpreadForm::Share;
}

std::string rangeText(const std::string& path, const std::optional<study::SeedRange>& range,
                      SpreadForm form) {
  if (!range) return "-";
  if (form == SpreadForm::None) return medianText(path, *range);
  const double reach = std::max(range->max - range->median, range->median - range->min);
  const std::string spread = form == SpreadForm::Amount ? metricText(path, reach)
                                                        : fmt::format("{:.0f}%", 100 * reach / range->median);
  return fmt::format("{} {:>4}", medianText(path, *range), "±" + spread);
}

std::string cellsTable(const study::Sweep& sweep) {
  const study::SweepGrid& grid = sweep.grid;
  const std::vector<std::size_t> shown = sweep.shownMetrics();
  TextTable table(std::string(grid.axes.size(), 'l') + std::string(shown.size(), 'r') + 'l');
  std::vector<std::string> row;
  for (const study::SweepAxis& axis : grid.axes) row.push_back(axis.path);
  std::vector<SpreadForm> forms(grid.metrics.size());
  for (const std::size_t metric : shown) {
    row.push_back(metricTitle(grid.metrics[metric]));
    forms[metric] = spreadFormOf(sweep, metric);
  }
  table.add(row);
  for (std::uint64_t cell = 0; cell < grid.cells(); ++cell) {
    const auto runs = sweep.runsOf(cell);
    if (runs.empty()) continue;
    row = grid.settings(cell);
    for (const std::size_t i : shown) {
      row.push_back(rangeText(grid.metrics[i], sweep.range(cell, i), forms[i]));
    }
    row.push_back(outcomesText(runs));
    table.add(row);
  }
  return table.text();
}

std::string shortfallBeside(const study::Sweep& sweep, std::uint64_t cell, const std::string& path) {
  const std::vector<std::string>& metrics = sweep.grid.metrics;
  const auto medianOf = [&](const char* counter) -> std::int64_t {
    const auto found = std::find(metrics.begin(), metrics.end(), subjectOf(path) + counter);
    if (found == metrics.end() || !isDurationPath(path)) return 0;
    const auto range = sweep.range(cell, static_cast<std::size_t>(found - metrics.begin()));
    return std::llround(std::min(range.value_or(study::SeedRange{}).median, static_cast<double>(kForever)));
  };
  return formatShortfall(medianOf(".errors"), medianOf(".unfinished"));
}

// Of the first p99, or else the first metric.
std::string barsText(const study::Sweep& sweep) {
  constexpr double kBarColumns = 50;
  constexpr std::uint64_t kMostBars = 24;
  const study::SweepGrid& grid = sweep.grid;
  if (grid.cells() < 2 || grid.cells() > kMostBars) return "";
  const auto tail = std::find_if(grid.metrics.begin(), grid.metrics.end(),
                                 [](const std::string& path) { return path.ends_with(".p99"); });
  const auto metric = static_cast<std::size_t>(tail == grid.metrics.end() ? 0 : tail - grid.metrics.begin());
  double most = 0;
  for (std::uint64_t cell = 0; cell < grid.cells(); ++cell)
    most = std::max(most, sweep.range(cell, metric).value_or(study::SeedRange{}).median);
  if (most == 0) return "";
  TextTable table(std::string(grid.axes.size(), 'l') + "rll");
  for (std::uint64_t cell = 0; cell < grid.cells(); ++cell) {
    const auto range = sweep.range(cell, metric);
    if (!range) continue;
    std::vector<std::string> row = grid.settings(cell);
    row.push_back(medianText(grid.metrics[metric], *range));
    row.emplace_back(static_cast<std::size_t>(std::ceil(kBarColumns * (range->median / most))), '#');
    row.push_back(shortfallBeside(sweep, cell, grid.metrics[metric]));
    table.add(row);
  }
  return '\n' + printable(metricTitle(grid.metrics[metric])) + '\n' + table.text("  ");
}

// A spreadsheet would take a text that starts with one of =+-@ for a formula.
std::string csvText(const std::string& text) {
  const bool formula =
      text.find_first_of("=+-@") == 0 && text.find_first_not_of("0123456789.", 1) != std::string::npos;
  std::string out = fmt::format("{}{}", formula ? "'" : "", printable(text));
  if (out.find_first_of(",\"") == std::string::npos) return out;
  for (auto at = out.find('"'); at != std::string::npos; at = out.find('"', at + 2)) out.insert(at, 1, '"');
  return '"' + out + '"';
}

}  // namespace

std::string metricTitle(const std::string& path) {
  if (path == "cpu_ns") return say("metric.cpu", "cpu");
  if (path == "elapsed_ns") return say("metric.elapsed", "elapsed");
  if (path == "throttled_ns") return say("metric.throttled", "throttled");
  if (const std::string subject = subjectOf(path); !subject.empty()) {
    const std::string name = subject.substr(subject.find('.') + 1);
    if (path == subject + ".per_second") return say("metric.per_second", "{} req/s", name);
    if (path == subject + ".errors") return say("metric.failed", "{} failed", name);
    if (path == subject + ".unfinished") return say("metric.unfinished", "{} unfinished", name);
  }
  // Any other is called by its path, made shorter.
  std::string title = path;
  const auto replace = [&](std::string_view from, std::string_view to) {
    if (const auto at = title.rfind(from); at != std::string::npos)
      title = fmt::format("{}{}{}", title.substr(0, at), to, title.substr(at + from.size()));
  };
  if (path.starts_with("clients.") || path.starts_with("spans.")) {
    title.erase(0, title.find('.') + 1);
    replace(".latency_ns.", ".");
    replace(".duration_ns.", ".");

  } else if (isDurationPath(path)) {
    replace("_ns", "");
  }
  std::replace(title.begin(), title.end(), '.', ' ');
  if (path.ends_with(".p999")) replace("p999", "p99.9");
  return title;
}

std::string metricText(const std::string& path, double value) {
  if (value >= static_cast<double>(kForever)) return fmt::format("{:.3g}", value);
  if (isDurationPath(path)) return formatDuration(std::llround(value));
  if (path.ends_with("_bytes")) return formatBytes(std::llround(value));
  return value >= 100 ? formatCount(std::llround(value)) : fmt::format("{:.3g}", value);
}

std::string sweepText(const study::Sweep& sweep) {
  const study::SweepGrid& grid = sweep.grid;
  std::string text = cellsTable(sweep);
  if (grid.seeds > 1)
    text += say("sweep.medians", "Medians of {} seeds; ± reaches the seed that is furthest from each.",
                grid.seeds) +
            '\n';
  if (sweep.hasLowerBounds()) text += lowerBoundLegend() + '\n';
  text += barsText(sweep);
  const auto failed = std::find_if(sweep.runs.begin(), sweep.runs.end(),
                                   [](const auto& numbered) { return !numbered.second.outcome; });
  if (failed != sweep.runs.end())
    text += '\n' + say("sweep.first_error", "The first error: {}", printable(failed->second.message)) + '\n';
  if (sweep.runs.size() < grid.runs())
    text +=
        '\n' + say("sweep.part", "This is {} of the sweep's {} runs.", sweep.runs.size(), grid.runs()) + '\n';
  return text;
}

std::string keptRunsText(const study::Sweep& sweep, const std::string& path) {
  return say("sweep.kept_runs", "the {} of {} runs that had finished are in {}", sweep.runs.size(),
             sweep.grid.runs(), printable(path));
}

std::string sweepCsv(const study::Sweep& sweep) {
  const study::SweepGrid& grid = sweep.grid;
  std::string out;
  for (const study::SweepAxis& axis : grid.axes) out += csvText(axis.path) + ',';
  out += "seeds,not_finished";
  for (const std::string& path : grid.metrics) {
    for (const char* ending : {"", ":min", ":max"}) out += ',' + csvText(path + ending);
  }
  out += ",lower_bound";
  for (std::uint64_t cell = 0; cell < grid.cells(); ++cell) {
    const auto runs = sweep.runsOf(cell);
    if (runs.empty()) continue;
    out += '\n';
    for (const std::string& value : grid.settings(cell)) out += csvText(value) + ',';
    out += fmt::format("{},{}", runs.size(), csvText(outcomesCsv(runs)));
    std::string lowerBounds;
    for (std::size_t i = 0; i < grid.metrics.size(); ++i) {
      const auto range = sweep.range(cell, i);
      if (range && range->lowerBound) lowerBounds += (lowerBounds.empty() ? "" : " ") + grid.metrics[i];
      out += range ? fmt::format(",{},{},{}", range->median, range->min, range->max) : ",,,";
    }
    out += ',' + csvText(lowerBounds);
  }
  return out + '\n';
}

}  // namespace gmpsim
