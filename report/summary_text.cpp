// The summary for people: how the run ended, its distributions, and a line for each part of the runtime.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/summary/summary_json.hpp"
#include "core/base/text.hpp"
#include "report/narration/sentence.hpp"
#include "report/summary_text.hpp"
#include "report/table.hpp"

namespace gmpsim {
namespace {

constexpr std::size_t kMostListedRows = 12;
constexpr std::size_t kMostListedMarks = 6;

// "12 steals, 3 retakes": a list that leaves out what is zero.
class CountList {
 public:
  CountList& add(const std::string& item) {
    text_ += (text_.empty() ? "" : ", ") + item;
    return *this;
  }
  // `what` is the same for one and for many, unless `one` is given.
  CountList& add(std::int64_t count, std::string_view what, std::string_view one = "") {
    return count == 0
               ? *this
               : add(fmt::format("{} {}", formatCount(count), count == 1 && !one.empty() ? one : what));
  }
  CountList& addTime(Duration time, std::string_view what) {
    return time == 0 ? *this : add(fmt::format("{} {}", formatDuration(time), what));
  }
  void addTo(TextTable& table, const std::string& title) const {
    if (!text_.empty()) table.add({title, text_});
  }

 private:
  std::string text_;
};

std::string headline(const Summary& summary) {
  constexpr std::array kSources{"simulated", "real", "explored", "library", "Go trace"};
  const bool hasSeed = summary.source != Source::Go && summary.source != Source::Library;
  std::string text =
      fmt::format("{} after {}: {}\n", nameOf(summary.outcome), formatDuration(summary.elapsed),
                  endingText(summary.reason, summary.message));
  text += fmt::format("{}, GOMAXPROCS {}{}{}, {} events, digest {}\n",
                      kSources.at(static_cast<std::size_t>(summary.source)), summary.gomaxprocs,
                      cpusText(summary), hasSeed ? fmt::format(", seed {}", summary.seed) : "",
                      formatCount(summary.events), summary.digest);
  for (const std::string& note : summary.notes) text += "note: " + printable(note) + '\n';
  if (summary.partial && summary.reason != EndReason::EndOfTrace) text += "note: these figures are partial\n";
  return text;
}

using Row = std::pair<std::string, const Durations*>;

std::string distributionsTable(const std::vector<Row>& rows) {
  const auto any = [&](auto test) {
    return std::any_of(rows.begin(), rows.end(), [&](const Row& row) { return test(*row.second); });
  };
  const bool anyFailed = any([](const Durations& values) { return values.failed() > 0; });
  const bool anyUnfinished = any([](const Durations& values) { return values.unfinished() > 0; });
  TextTable table("lr");
  std::vector<std::string> cells{"", "count"};
  if (anyFailed) cells.emplace_back("failed");
  if (anyUnfinished) cells.emplace_back("unfinished");
  cells.insert(cells.end(), {"mean", "p50", "p90", "p99", "p99.9", "max"});
  table.add(cells);
  for (const auto& [title, values] : rows) {
    cells = {title, formatCount(values->count())};
    if (anyFailed) cells.push_back(values->failed() > 0 ? formatCount(values->failed()) : "");
    if (anyUnfinished) cells.push_back(values->unfinished() > 0 ? formatCount(values->unfinished()) : "");
    if (!values->empty()) {
      cells.push_back(formatEstimate(values->mean()));
      for (const double share : {0.5, 0.9, 0.99, 0.999, 1.0})
        cells.push_back(formatEstimate(values->percentile(share)));
    }
    table.add(cells);
  }
  const bool anyBound = any([](const Durations& values) { return values.max().lowerBound; });
  return table.text() + (anyBound ? fmt::format("{}\n", kLowerBoundLegend) : "");
}

std::string distributionsText(const Summary& summary) {
  std::vector<Row> rows;
  std::size_t subjects = 0;
  for (const Summary::Client& client : summary.clients) {
    if (++subjects > kMostListedRows) continue;
    rows.emplace_back("client " + client.name, &client.latency);
    if (!client.late.empty()) rows.emplace_back("  of it, sent late", &client.late);
  }
  for (const auto& [label, durations] : summary.spans) {
    if (++subjects <= kMostListedRows) rows.emplace_back("span " + label, &durations);
  }
  rows.emplace_back("runnable wait", &summary.goroutines.runnableWait);
  if (!summary.gc.pause.empty()) rows.emplace_back("world stopped", &summary.gc.pause);
  if (subjects <= kMostListedRows) return distributionsTable(rows);
  return distributionsTable(rows) +
         fmt::format("({} more clients and spans are in --json)\n", subjects - kMostListedRows);
}

// Round limits (1, 2, 5, 10...) that enclose the values: finer for a narrow range, coarser for a wide one.
std::vector<Duration> histogramLimits(const Histogram& values) {
  constexpr std::size_t kMostBars = 12;
  const std::array<std::vector<Duration>, 4> ladders{
      {{10, 12, 15, 20, 25, 30, 40, 50, 60, 80}, {10, 20, 50}, {10, 30}, {10}}};
  std::vector<Duration> limits;
  for (const auto& ladder : ladders) {
    limits = {0};
    for (Duration scale = 1; limits.back() <= std::min(values.max(), kForever / 10); scale *= 10) {
      for (const Duration step : ladder) {
        if (step * scale <= values.min()) limits.clear();
        if (limits.empty() || limits.back() <= values.max()) limits.push_back(step * scale);
      }
    }
    if (limits.size() <= kMostBars + 1) break;
  }
  return limits;
}

std::string histogramText(const Histogram& values) {
  constexpr std::int64_t kBarColumns = 40;
  const std::vector<Duration> limits = histogramLimits(values);
  std::vector<std::int64_t> counts;
  for (std::size_t i = 1; i < limits.size(); ++i)
    counts.push_back(values.countBelow(limits[i]) - values.countBelow(limits[i - 1]));
  const std::int64_t most = std::max<std::int64_t>(*std::max_element(counts.begin(), counts.end()), 1);
  TextTable table("rlrrl");
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const auto columns = static_cast<std::size_t>((counts[i] * kBarColumns + most - 1) / most);
    table.add({formatDuration(limits[i]), "to", formatDuration(limits[i + 1]), formatCount(counts[i]),
               std::string(columns, '#')});
  }
  return table.text("  ");
}

std::string latencyText(const Summary& summary) {
  Histogram all;
  for (const Summary::Client& client : summary.clients) all.merge(client.latency.completed());
  if (all.count() > 0) return "\nlatency of completed requests\n" + histogramText(all);
  if (summary.goroutines.runnableWait.count() == 0 || summary.source != Source::Go) return "";
  return "\nrunnable wait\n" + histogramText(summary.goroutines.runnableWait.completed());
}

CountList requestsLine(const Summary& summary) {
  std::int64_t done = 0, errors = 0, unfinished = 0;
  for (const Summary::Client& client : summary.clients) {
    done += client.latency.count();
    errors += client.latency.failed();
    unfinished += client.latency.unfinished();
  }
  CountList list;
  list.add(done + errors + unfinished, "planned")
      .add(done, "completed")
      .add(errors, "failed")
      .add(unfinished, "unfinished");
  if (summary.elapsed > 0)
    list.add(static_cast<std::int64_t>(__int128_t{done} * kSecond / summary.elapsed), "a second");
  return list;
}

CountList marksLine(const Summary& summary) {
  CountList list;
  std::int64_t unlisted = 0;
  for (const auto& [label, count] : summary.markCounts) unlisted += count;
  for (std::size_t i = 0; i < std::min(summary.marks.size(), kMostListedMarks); ++i, --unlisted) {
    const Summary::Mark& mark = summary.marks[i];
    list.add(fmt::format("{}[{}] at {}", mark.label, mark.index, formatDuration(mark.at)));
  }
  return list.add(unlisted, "more");
}

CountList wokenLine(const Summary::Netpoll& netpoll) {
  const auto& woken = netpoll.wokenBy;
  return CountList()
      .add(woken[PollSite::FindRunnable], "by findRunnable")
      .add(woken[PollSite::Blocking], "by the blocking poll")
      .add(woken[PollSite::GcIdle], "by idle GC workers")
      .add(woken[PollSite::StartTheWorld], "by startTheWorld")
      .add(woken[PollSite::Sysmon], "by sysmon")
      .add(woken[PollSite::None], "by an unknown caller");
}

std::string countersText(const Summary& summary) {
  const Summary::Scheduler& scheduler = summary.scheduler;
  const Summary::Gc& gc = summary.gc;
  TextTable table("l");
  requestsLine(summary).addTo(table, "requests");
  marksLine(summary).addTo(table, "marks");
  const Summary::Goroutines& goroutines = summary.goroutines;
  table.add({"goroutines",
             fmt::format("{} created, {} at most, {} alive at the end", formatCount(goroutines.created),
                         formatCount(goroutines.peak), formatCount(goroutines.alive))});
  CountList()
      .add(summary.threads.created, "created")
      .add(summary.threads.wakeups, "wake-ups", "wake-up")
      .addTime(summary.cpu, "of CPU")
      .addTime(summary.throttled, "throttled")
      .addTo(table, "threads");
  CountList()
      .add(scheduler.switches, "switches", "switch")
      .add(scheduler.steals, "steals", "steal")
      .add(scheduler.preemptions, "preemptions", "preemption")
      .add(scheduler.retakes, "retakes", "retake")
      .add(scheduler.overflows, "overflows", "overflow")
      .addTo(table, "scheduler");
  wokenLine(summary.netpoll)
      .addTo(table, summary.source == Source::Go ? "netpoll woke (inferred)" : "netpoll woke");
  CountList()
      .add(summary.syscalls.total(), "made")
      .add(summary.eagains.total(), "gave EAGAIN")
      .addTo(table, "system calls");
  CountList()
      .add(gc.cycles, "cycles", "cycle")
      .addTime(gc.workerCpu(), "of CPU in workers")
      .addTime(gc.cpu[GcRole::Assist], "in assists")
      .addTo(table, "gc");
  if (gc.straggler != kNoG) {
    table.add(
        {"slowest stop", fmt::format("waited {} for G{} {}", formatDuration(gc.stopping.completed().max()),
                                     gc.straggler, gc.stragglerName)});
  }
  return table.text();
}

}  // namespace

std::string cpusText(const Summary& summary) {
  return summary.cpus == 0 ? "" : fmt::format(" on {} CPU{}", summary.cpus, summary.cpus == 1 ? "" : "s");
}

std::string summaryText(const Summary& summary) {
  return headline(summary) + '\n' + distributionsText(summary) + latencyText(summary) + '\n' +
         countersText(summary);
}

}  // namespace gmpsim
