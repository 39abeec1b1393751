// The summary for people: how the run ended, its distributions, and a line for each part of the runtime.

#include <algorithm>
#include <array>

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "report/phrases.hpp"
#include "report/poller_words.hpp"
#include "report/summary_text.hpp"
#include "report/table.hpp"
#include "report/terms.hpp"
#include "report/wall_clock.hpp"

namespace gmpsim {
namespace {

constexpr std::size_t kMostListedRows = 12;
constexpr std::size_t kMostListedMarks = 6;

// "12 steals, 3 retakes": a list that leaves out what is zero.
class CountList {
 public:
  // `item` is the amount in words.
  CountList& add(std::int64_t amount, std::string item) {
    if (amount != 0) items_.push_back(std::move(item));
    return *this;
  }
  CountList& add(std::int64_t count, const std::string& one, const std::string& many) {
    return add(count, count == 1 ? one : many);
  }
  void addTo(TextTable& table, const std::string& title) const {
    if (!items_.empty()) table.add({title, listText(items_)});
  }

 private:
  std::vector<std::string> items_;
};

// A program of the library has no duration that it could fall short of, and a signal is how a server is
// ended.
bool endedOnSignal(const Summary& summary) {
  return summary.source == Source::Library && summary.reason == EndReason::Cancelled;
}

std::string headline(const Summary& summary) {
  const std::string why = endedOnSignal(summary) ? say("ending.signal", "a signal ended it")
                                                 : endingText(summary.reason, summary.message);
  std::string text = say("summary.ending", "{} after {}: {}", termFor(summary.outcome),
                         formatDuration(summary.elapsed), why) +
                     '\n';
  const std::string source = sourceText(summary.source);
  const std::string events = formatCount(summary.events);
  if (summary.source == Source::Go || summary.source == Source::Library) {
    text += say("summary.run", "{}, {}, {} events, digest {}", source, procsText(summary), events,
                summary.digest);
  } else {
    text += say("summary.seeded_run", "{}, {}, seed {}, {} events, digest {}", source, procsText(summary),
                summary.seed, events, summary.digest);
  }
  if (summary.began) text = say("summary.began", "{}, from {}", text, wallClockText(*summary.began));
  text += '\n';
  for (const std::string& note : notesWithCut(summary.notes, summary.range)) text += noteText(note) + '\n';
  if (endedOnSignal(summary)) {
    text +=
        noteText(say("summary.until_signal", "these figures cover the whole run, up to the signal")) + '\n';
  } else if (summary.partial && summary.reason != EndReason::EndOfTrace) {
    text += noteText(say("summary.partial", "these figures are partial")) + '\n';
  }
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
  std::vector<std::string> cells{"", say("heading.count", "count")};
  if (anyFailed) cells.push_back(say("heading.failed", "failed"));
  if (anyUnfinished) cells.push_back(say("heading.unfinished", "unfinished"));
  cells.insert(cells.end(),
               {say("heading.mean", "mean"), "p50", "p90", "p99", "p99.9", say("heading.max", "max")});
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
  return table.text() + (anyBound ? lowerBoundLegend() + '\n' : "");
}

std::string distributionsText(const Summary& summary) {
  std::vector<Row> rows;
  std::size_t subjects = 0;
  if (const Summary::Served& served = summary.served; served.latency.begun() > 0) {
    rows.emplace_back(say("summary.served", "requests (inferred)"), &served.latency);
    rows.emplace_back("  " + say("summary.served_least", "at least"), &served.least);
    rows.emplace_back("  " + say("summary.served_most", "at most"), &served.most);
  }
  for (const Summary::Client& client : summary.clients) {
    ++subjects;
    if (subjects > kMostListedRows) continue;
    rows.emplace_back(summary.source == Source::Go ? say("summary.handler", "handler {}", client.name)
                                                   : say("summary.client", "client {}", client.name),
                      &client.latency);
    if (!client.late.empty())
      rows.emplace_back("  " + say("summary.sent_late", "of it, sent late"), &client.late);
  }
  for (const auto& [label, durations] : summary.spans) {
    ++subjects;
    if (subjects <= kMostListedRows) rows.emplace_back(say("summary.span", "span {}", label), &durations);
  }
  rows.emplace_back(say("summary.runnable_wait", "runnable wait"), &summary.goroutines.runnableWait);
  if (!summary.gc.pause.empty())
    rows.emplace_back(say("summary.world_stopped", "world stopped"), &summary.gc.pause);
  if (subjects <= kMostListedRows) return distributionsTable(rows);
  return distributionsTable(rows) +
         say("summary.more_rows", "({} more clients and spans are in --json)", subjects - kMostListedRows) +
         '\n';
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
    table.add({formatDuration(limits[i]), say("summary.histogram_to", "to"), formatDuration(limits[i + 1]),
               formatCount(counts[i]), std::string(columns, '#')});
  }
  return table.text("  ");
}

std::string latencyText(const Summary& summary) {
  Histogram all;
  for (const Summary::Client& client : summary.clients) all.merge(client.latency.completed());
  if (all.count() > 0)
    return '\n' + say("summary.latency", "latency of completed requests") + '\n' + histogramText(all);
  if (summary.goroutines.runnableWait.count() == 0 || summary.source != Source::Go) return "";
  return '\n' + say("summary.runnable_wait", "runnable wait") + '\n' +
         histogramText(summary.goroutines.runnableWait.completed());
}

CountList requestsLine(const Summary& summary) {
  std::int64_t done = 0, errors = 0, unfinished = 0;
  std::int64_t timeouts = 0, retries = 0;
  for (const Summary::Client& client : summary.clients) {
    done += client.latency.count();
    errors += client.latency.failed();
    unfinished += client.latency.unfinished();
    timeouts += client.timeouts;
    retries += client.retries;
  }
  const std::int64_t planned = done + errors + unfinished;
  const auto rate =
      summary.elapsed > 0 ? static_cast<std::int64_t>(__int128_t{done} * kSecond / summary.elapsed) : 0;
  return CountList()
      .add(summary.source == Source::Go ? 0 : planned,
           say("count.planned", "{} planned", formatCount(planned)))
      .add(done, say("count.completed", "{} completed", formatCount(done)))
      .add(errors, say("count.failed", "{} failed", formatCount(errors)))
      .add(unfinished, say("count.unfinished", "{} unfinished", formatCount(unfinished)))
      .add(rate, say("count.a_second", "{} a second", formatCount(rate)))
      .add(timeouts, say("count.timed_out", "{} timed out", formatCount(timeouts)))
      .add(retries, say("count.tried_again", "{} tried again", formatCount(retries)));
}

CountList marksLine(const Summary& summary) {
  CountList list;
  std::int64_t unlisted = 0;
  for (const auto& [label, count] : summary.markCounts) unlisted += count;
  for (const Summary::Mark& mark :
       std::span(summary.marks).first(std::min(summary.marks.size(), kMostListedMarks))) {
    // The index of a Go program's log is its task, which says nothing without the tasks beside it.
    list.add(1, summary.source == Source::Go
                    ? say("summary.log", "{} at {}", mark.label, formatDuration(mark.at))
                    : say("summary.mark", "{}[{}] at {}", mark.label, mark.index, formatDuration(mark.at)));
    --unlisted;
  }
  return list.add(unlisted, say("count.more", "{} more", formatCount(unlisted)));
}

std::string wokenText(PollSite site, const std::string& count) {
  switch (site) {
    case PollSite::FindRunnable:
      return say("summary.woken.find_runnable", "{} by findRunnable", count);
    case PollSite::Blocking:
      return say("summary.woken.blocking", "{} by the blocking poll", count);
    case PollSite::GcIdle:
      return say("summary.woken.gc_idle", "{} by idle GC workers", count);
    case PollSite::StartTheWorld:
      return say("summary.woken.start_the_world", "{} by startTheWorld", count);
    case PollSite::Sysmon:
      return say("summary.woken.sysmon", "{} by sysmon", count);
    case PollSite::None:
      return say("summary.woken.none", "{} by an unknown caller", count);
  }
  unknownEnumerator();
}

CountList wokenLine(const Summary::Netpoll& netpoll) {
  CountList list;
  const auto add = [&](PollSite site) {
    list.add(netpoll.wokenBy[site], wokenText(site, formatCount(netpoll.wokenBy[site])));
  };
  for (std::size_t site = 1; site < enumeratorCount<PollSite>(); ++site) add(static_cast<PollSite>(site));
  add(PollSite::None);
  return list;
}

CountList threadsLine(const Summary& summary) {
  const Summary::Threads& threads = summary.threads;
  return CountList()
      .add(threads.created, say("count.created", "{} created", formatCount(threads.created)))
      .add(threads.wakeups, say("count.wakeups.one", "1 wake-up"),
           say("count.wakeups.many", "{} wake-ups", formatCount(threads.wakeups)))
      .add(summary.cpu, say("summary.cpu", "{} of CPU", formatDuration(summary.cpu)))
      .add(summary.throttled, say("summary.throttled", "{} throttled", formatDuration(summary.throttled)));
}

CountList schedulerLine(const Summary::Scheduler& scheduler) {
  return CountList()
      .add(scheduler.switches, counted::switches(static_cast<std::uint64_t>(scheduler.switches)))
      .add(scheduler.steals, say("count.steals.one", "1 steal"),
           say("count.steals.many", "{} steals", formatCount(scheduler.steals)))
      .add(scheduler.preemptions, counted::preemptions(static_cast<std::uint64_t>(scheduler.preemptions)))
      .add(scheduler.retakes, say("count.retakes.one", "1 retake"),
           say("count.retakes.many", "{} retakes", formatCount(scheduler.retakes)))
      .add(scheduler.overflows, say("count.overflows.one", "1 overflow"),
           say("count.overflows.many", "{} overflows", formatCount(scheduler.overflows)));
}

CountList systemCallsLine(const Summary& summary) {
  const std::int64_t made = summary.syscalls.total();
  const std::int64_t again = summary.eagains.total();
  return CountList()
      .add(made, say("count.calls_made", "{} made", formatCount(made)))
      .add(again, say("count.eagains", "{} gave EAGAIN", formatCount(again)));
}

// For a poller other than epoll.
CountList pollerLine(const PollerFigures& poller) {
  const std::string_view name = pollerName(poller.kind);
  return CountList()
      .add(1, isSimulatedOnly(poller.kind) ? say("summary.poller.assumed", "{} (its costs are assumed)", name)
                                           : std::string(name))
      .add(poller.systemCalls,
           say("summary.poller.calls", "{} more system calls", formatCount(poller.systemCalls)))
      .add(poller.scanned, say("summary.poller.scanned", "{} entries passed", formatCount(poller.scanned)))
      .add(poller.refused,
           say("summary.poller.refused", "{} refused by fd_set_size", formatCount(poller.refused)))
      .add(poller.operations, say("summary.poller.operation", "1 operation"),
           say("summary.poller.operations", "{} operations", formatCount(poller.operations)))
      .add(poller.submissions, say("summary.poller.batch", "1 batch"),
           say("summary.poller.batches", "{} batches", formatCount(poller.submissions)))
      .add(poller.cancellations,
           say("summary.poller.cancelled", "{} cancelled", formatCount(poller.cancellations)))
      .add(poller.lateCancellations,
           say("summary.poller.late", "{} of them too late", formatCount(poller.lateCancellations)));
}

CountList collectorLine(const Summary::Gc& gc) {
  const Duration assists = gc.cpu[GcRole::Assist];
  return CountList()
      .add(gc.cycles, say("count.cycles.one", "1 cycle"),
           say("count.cycles.many", "{} cycles", formatCount(gc.cycles)))
      .add(gc.workerCpu(), say("summary.gc_workers", "{} of CPU in workers", formatDuration(gc.workerCpu())))
      .add(assists, say("summary.gc_assists", "{} in assists", formatDuration(assists)));
}

CountList heapLine(const HeapFigures& heap) {
  return CountList()
      .add(heap.allocated, say("summary.heap_allocated", "{} allocated", formatBytes(heap.allocated)))
      .add(heap.peak, say("summary.heap_peak", "{} at most", formatBytes(heap.peak)))
      .add(heap.goal, say("summary.heap_goal", "a last goal of {}", formatBytes(heap.goal)));
}

CountList memoryLine(const HeapFigures& heap) {
  return CountList()
      .add(heap.peakMemory, say("summary.memory_peak", "{} at most", formatBytes(heap.peakMemory)))
      .add(heap.timeAtLimit, say("summary.memory_limit", "the limit of {} set the heap's goal for {}",
                                 formatBytes(heap.limit), formatDuration(heap.timeAtLimit)))
      .add(heap.timeCpuLimited, say("summary.cpu_limited", "the GC's CPU limiter stopped assists for {}",
                                    formatDuration(heap.timeCpuLimited)));
}

std::string countersText(const Summary& summary) {
  TextTable table("l");
  requestsLine(summary).addTo(table, say("heading.requests", "requests"));
  marksLine(summary).addTo(table, say("heading.marks", "marks"));
  const Summary::Goroutines& goroutines = summary.goroutines;
  table.add(
      {say("heading.goroutines", "goroutines"),
       say("summary.goroutines", "{} created, {} at most, {} alive at the end",
           formatCount(goroutines.created), formatCount(goroutines.peak), formatCount(goroutines.alive))});
  threadsLine(summary).addTo(table, say("heading.threads", "threads"));
  schedulerLine(summary.scheduler).addTo(table, say("heading.scheduler", "scheduler"));
  wokenLine(summary.netpoll)
      .addTo(table, summary.source == Source::Go ? say("heading.netpoll_inferred", "netpoll woke (inferred)")
                                                 : say("heading.netpoll", "netpoll woke"));
  systemCallsLine(summary).addTo(table, say("heading.system_calls", "system calls"));
  if (summary.poller.kind != PollerKind::Epoll)
    pollerLine(summary.poller).addTo(table, say("heading.poller", "poller"));
  const Summary::Gc& gc = summary.gc;
  collectorLine(gc).addTo(table, say("heading.gc", "gc"));
  heapLine(gc.heap).addTo(table, say("heading.heap", "heap"));
  memoryLine(gc.heap).addTo(table, say("heading.memory", "memory"));
  if (gc.straggler != kNoG) {
    table.add({say("heading.slowest_stop", "slowest stop"),
               say("summary.straggler", "waited {} for G{} {}", formatDuration(gc.stopping.completed().max()),
                   gc.straggler, gc.stragglerName)});
  }
  return table.text();
}

}  // namespace

std::string sourceText(Source source) {
  switch (source) {
    case Source::Simulated:
      return say("source.simulated", "simulated");
    case Source::Real:
      return say("source.real", "real");
    case Source::Explored:
      return say("source.explored", "explored");
    case Source::Library:
      return say("source.library", "library");
    case Source::Go:
      return say("source.go", "Go trace");
  }
  unknownEnumerator();
}

std::string procsText(const Summary& summary) {
  if (summary.cpus == 0) return say("summary.procs", "GOMAXPROCS {}", summary.gomaxprocs);
  return say("summary.procs_on_cpus", "GOMAXPROCS {} on {}", summary.gomaxprocs,
             counted::cpus(static_cast<std::uint64_t>(summary.cpus)));
}

std::string summaryText(const Summary& summary) {
  return headline(summary) + '\n' + distributionsText(summary) + latencyText(summary) + '\n' +
         countersText(summary);
}

}  // namespace gmpsim
