// A sweep as rows: for a terminal, and as CSV.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/summary/summary_json.hpp"
#include "core/base/text.hpp"
#include "report/sweep_report.hpp"
#include "report/table.hpp"

namespace gmpsim::sim {
namespace {

// "2 deadlock, 1 error"; empty if every run finished.
std::string unusualOutcomes(const std::vector<const SweepRun*>& runs) {
  std::map<std::string, int> counts;
  for (const SweepRun* run : runs) {
    if (run->outcome != nameOf(Outcome::Finished)) ++counts[run->outcome];
  }
  std::string text;
  for (const auto& [outcome, count] : counts)
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, outcome);
  return text;
}

std::string medianText(const std::string& path, const Spread& spread) {
  return (spread.lowerBound ? "≥ " : "") + metricText(path, spread.median);
}

std::string spreadText(const std::string& path, const std::optional<Spread>& spread, bool severalSeeds) {
  if (!spread) return "-";
  const std::string median = medianText(path, *spread);
  if (!severalSeeds || spread->max == 0) return median;
  const double reach = std::max(spread->max - spread->median, spread->median - spread->min);
  if (spread->median == 0 && reach > 0) return fmt::format("{} to {}", median, metricText(path, spread->max));
  return fmt::format("{} {:>4}", median,
                     fmt::format("±{:.0f}%", reach == 0 ? 0 : 100 * reach / spread->median));
}

std::string cellsTable(const Sweep& sweep) {
  const SweepGrid& grid = sweep.grid;
  const std::vector<std::size_t> shown = sweep.shownMetrics();
  TextTable table(std::string(grid.axes.size(), 'l') + std::string(shown.size(), 'r') + 'l');
  std::vector<std::string> row;
  for (const SweepAxis& axis : grid.axes) row.push_back(axis.path);
  for (const std::size_t metric : shown) row.push_back(metricTitle(grid.metrics[metric]));
  table.add(row);
  for (std::uint64_t cell = 0; cell < grid.cells(); ++cell) {
    const auto runs = sweep.runsOf(cell);
    if (runs.empty()) continue;
    row = grid.settings(cell);
    for (const std::size_t i : shown) {
      row.push_back(spreadText(grid.metrics[i], sweep.spread(cell, i), grid.seeds > 1));
    }
    row.push_back(unusualOutcomes(runs));
    table.add(row);
  }
  return table.text();
}

std::string shortfallBeside(const Sweep& sweep, std::uint64_t cell, const std::string& path) {
  const std::vector<std::string>& metrics = sweep.grid.metrics;
  const auto medianOf = [&](const char* counter) -> std::int64_t {
    const auto found = std::find(metrics.begin(), metrics.end(), subjectOf(path) + counter);
    if (found == metrics.end() || !isDurationPath(path)) return 0;
    const auto spread = sweep.spread(cell, static_cast<std::size_t>(found - metrics.begin()));
    return std::llround(std::min(spread.value_or(Spread{}).median, static_cast<double>(kForever)));
  };
  return formatShortfall(medianOf(".errors"), medianOf(".unfinished"));
}

// Of the first p99, or else the first metric.
std::string barsText(const Sweep& sweep) {
  constexpr double kBarColumns = 50;
  constexpr std::uint64_t kMostBars = 24;
  const SweepGrid& grid = sweep.grid;
  if (grid.cells() < 2 || grid.cells() > kMostBars) return "";
  const auto tail = std::find_if(grid.metrics.begin(), grid.metrics.end(),
                                 [](const std::string& path) { return path.ends_with(".p99"); });
  const auto metric = static_cast<std::size_t>(tail == grid.metrics.end() ? 0 : tail - grid.metrics.begin());
  double most = 0;
  for (std::uint64_t cell = 0; cell < grid.cells(); ++cell)
    most = std::max(most, sweep.spread(cell, metric).value_or(Spread{}).median);
  if (most == 0) return "";
  TextTable table(std::string(grid.axes.size(), 'l') + "rll");
  for (std::uint64_t cell = 0; cell < grid.cells(); ++cell) {
    const auto spread = sweep.spread(cell, metric);
    if (!spread) continue;
    std::vector<std::string> row = grid.settings(cell);
    row.push_back(medianText(grid.metrics[metric], *spread));
    row.emplace_back(static_cast<std::size_t>(std::ceil(kBarColumns * (spread->median / most))), '#');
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
  std::string title = path;
  const auto replace = [&](std::string_view from, std::string_view to) {
    if (const auto at = title.rfind(from); at != std::string::npos)
      title = fmt::format("{}{}{}", title.substr(0, at), to, title.substr(at + from.size()));
  };
  if (path.starts_with("clients.") || path.starts_with("spans.")) {
    title.erase(0, title.find('.') + 1);
    replace(".latency_ns.", ".");
    replace(".duration_ns.", ".");
    replace(".per_second", ".req/s");
    if (path.ends_with(".errors")) replace(".errors", ".failed");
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

std::string sweepText(const Sweep& sweep) {
  const SweepGrid& grid = sweep.grid;
  std::string text = cellsTable(sweep);
  if (grid.seeds > 1)
    text += fmt::format("Medians of {} seeds; ± reaches the seed that is furthest from each.\n", grid.seeds);
  if (sweep.hasLowerBounds()) text += fmt::format("{}\n", kLowerBoundLegend);
  text += barsText(sweep);
  const auto failed = std::find_if(sweep.runs.begin(), sweep.runs.end(), [](const auto& numbered) {
    return numbered.second.outcome == SweepRun::kFailed;
  });
  if (failed != sweep.runs.end()) text += "\nThe first error: " + printable(failed->second.message) + '\n';
  if (sweep.runs.size() < grid.runs())
    text += fmt::format("\nThis is {} of the sweep's {} runs.\n", sweep.runs.size(), grid.runs());
  return text;
}

std::string sweepCsv(const Sweep& sweep) {
  const SweepGrid& grid = sweep.grid;
  std::string out;
  for (const SweepAxis& axis : grid.axes) out += csvText(axis.path) + ',';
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
    out += fmt::format("{},{}", runs.size(), csvText(unusualOutcomes(runs)));
    std::string lowerBounds;
    for (std::size_t i = 0; i < grid.metrics.size(); ++i) {
      const auto spread = sweep.spread(cell, i);
      if (spread && spread->lowerBound) lowerBounds += (lowerBounds.empty() ? "" : " ") + grid.metrics[i];
      out += spread ? fmt::format(",{},{},{}", spread->median, spread->min, spread->max) : ",,,";
    }
    out += ',' + csvText(lowerBounds);
  }
  return out + '\n';
}

}  // namespace gmpsim::sim
