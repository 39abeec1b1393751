// The figures of a run, beside those of the previous one.
#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/poller_words.hpp"
#include "report/wall_clock.hpp"
#include "study/diff/figures.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

struct SummaryRow {
  std::string group, name;
  std::int64_t value = 0;
  bool isTime = false;
  bool headline = false;
  bool lowerBound = false;

  [[nodiscard]] Estimate estimate() const { return {value, lowerBound}; }
  [[nodiscard]] std::string text() const { return isTime ? formatEstimate(estimate()) : formatCount(value); }
};

// The headlines are those of the series with that title.
std::vector<SummaryRow> summaryRows(const RunFigures& figures, std::string_view headlined = "") {
  const Summary& summary = figures.summary;
  std::vector<SummaryRow> list;
  std::string group;
  const auto count = [&](std::string name, std::int64_t value, bool headline = false) {
    list.push_back({group, std::move(name), value, false, headline});
  };
  const auto time = [&](std::string name, Duration value, bool headline = false) {
    list.push_back({group, std::move(name), value, true, headline});
  };
  const auto percentile = [&](std::string name, const Durations& all, double share, bool headline = false) {
    const Estimate estimate = all.percentile(share);
    if (!all.empty())
      list.push_back({group, std::move(name), estimate.value, true, headline, estimate.lowerBound});
  };
  for (const Series& series : figures.series) {
    group = series.title();
    const bool headline = group == headlined;
    count(say("figures.completed", "completed"), series.durations.count(), headline);
    // Requests keep their zeros, so that a what-if which cures the failures shows that it does.
    const bool always = series.of == Series::Of::Requests || headline;
    if (series.durations.failed() > 0 || (always && series.of != Series::Of::Waits))
      count(say("latency.failed", "failed"), series.durations.failed(), headline);
    if (series.durations.unfinished() > 0 || always)
      count(say("latency.unfinished", "unfinished"), series.durations.unfinished(), headline);
    for (std::size_t i = 0; i < kPercentiles.size(); ++i) {
      const auto& [name, share] = kPercentiles[i];
      percentile(percentileName(i), series.durations, share, headline && std::string_view(name) != "p90");
    }
    if (series.of == Series::Of::Requests && summary.source != Source::Go)
      percentile(say("figures.sent_late", "sent late, p99"), summary.clients.at(series.group).late, 0.99);
  }
  group = say("figures.run", "Run");
  time(say("figures.length", "length"), summary.elapsed);
  count(say("figures.events", "events"), summary.events);
  count("GOMAXPROCS", summary.gomaxprocs);
  if (summary.cpus != 0) count(say("knob.cpus", "CPUs"), summary.cpus);
  time(say("figures.cpu_time", "CPU time"), summary.cpu);
  if (summary.source == Source::Simulated) time(say("band.throttled", "throttled"), summary.throttled);
  group = say("tab.scheduler", "Scheduler");
  count(say("figures.created", "goroutines created"), summary.goroutines.created);
  count(say("figures.left", "goroutines left"), summary.goroutines.alive);
  percentile(say("figures.wait_p50", "wait for a P, p50"), summary.goroutines.runnableWait, 0.5);
  percentile(say("figures.wait_p99", "wait for a P, p99"), summary.goroutines.runnableWait, 0.99);
  count(say("figures.still_waiting", "still waiting for a P"), summary.goroutines.runnableWait.unfinished());
  count(say("figures.threads", "threads"), summary.threads.created);
  count(say("figures.switches", "switches"), summary.scheduler.switches);
  count(say("figures.preemptions", "preemptions"), summary.scheduler.preemptions);
  if (summary.source != Source::Go) count(say("figures.steals", "steals"), summary.scheduler.steals);
  count(say("figures.hand_offs", "syscall hand-offs"), summary.scheduler.retakes);
  group = summary.source == Source::Go ? say("figures.woken_inferred", "Woken by netpoll, from (inferred)")
                                       : say("figures.woken", "Woken by netpoll, from");
  for (const auto& [site, name] :
       {std::pair(PollSite::FindRunnable, std::string("findRunnable")),
        std::pair(PollSite::Blocking, say("figures.blocking_poller", "the blocking poller")),
        std::pair(PollSite::Sysmon, std::string("sysmon")),
        std::pair(PollSite::GcIdle, say("figures.idle_workers", "idle GC workers")),
        std::pair(PollSite::StartTheWorld, say("figures.restart", "starting the world"))}) {
    count(name, summary.netpoll.wokenBy[site]);
  }
  group = say("figures.gc", "GC and world stops");
  count(say("figures.cycles", "cycles"), summary.gc.cycles);
  count(say("figures.stops", "stops"), summary.gc.pause.count());
  percentile(say("figures.longest_stop", "longest stop"), summary.gc.pause, 1);
  time(say("figures.assists", "time in assists"), summary.gc.cpu[GcRole::Assist]);
  return list;
}

void drawFigures(Canvas& canvas, Column& column, const Session& session, bool headlinesOnly) {
  constexpr float kValueWidth = 78, kChangeWidth = 70;
  const bool beside = session.document().previous() != nullptr;
  const RunFigures& figures = *session.player()->run().figures();
  const std::string headlined = headlinesOnly ? figures.series.at(session.view().series()).title() : "";
  const std::vector<SummaryRow> before =
      beside ? summaryRows(*session.document().previous(), headlined) : std::vector<SummaryRow>();
  const auto cells = [&](Rect& row, std::string_view old, std::string_view now, std::string_view change,
                         Font font) {
    if (beside) canvas.text(row.takeRight(kChangeWidth), change, {Font::Small, color::kAccent, Align::Right});
    canvas.text(row.takeRight(kValueWidth), now,
                {font, font == Font::Small ? color::kFaint : color::kText, Align::Right});
    if (beside)
      canvas.text(row.takeRight(kValueWidth), old,
                  {Font::Small, font == Font::Small ? color::kFaint : color::kMuted, Align::Right});
  };
  std::string group;
  for (const SummaryRow& figure : summaryRows(figures, headlined)) {
    if (headlinesOnly && !figure.headline) continue;
    if (figure.group != group) {
      if (!group.empty()) column.take(6);
      Rect row = column.take(20, 2);
      canvas.line({row.x, row.bottom()}, {row.right(), row.bottom()}, color::kLine);
      if (beside && group.empty())
        cells(row, say("figures.previous", "previous"), say("figures.this_run", "this run"), "", Font::Small);
      canvas.text(row, figure.group, {Font::SmallBold});
      group = figure.group;
    }
    const auto old = std::find_if(before.begin(), before.end(), [&](const SummaryRow& f) {
      return f.group == group && f.name == figure.name;
    });
    Rect row = column.take(17);
    cells(row, old == before.end() ? "" : old->text(), figure.text(),
          old == before.end() ? "" : changeText(old->estimate(), figure.estimate()), Font::SmallBold);
    canvas.text(row, figure.name, kNotePen);
  }
}

std::string sourceName(Source source, PollerKind poller) {
  switch (source) {
    case Source::Simulated:
      if (isSimulatedOnly(poller))
        return say("figures.assumed", "simulated, {}'s costs assumed", pollerName(poller));
      return say("figures.simulated", "simulated");
    case Source::Real:
      return say("figures.real", "real {} and threads", pollerName(poller));
    case Source::Explored:
      return say("figures.explored", "explored");
    case Source::Library:
      return say("figures.library", "a program on the library");
    case Source::Go:
      return say("figures.go", "a Go execution trace");
  }
  return "";
}

}  // namespace

std::string sourceText(const Run& run) {
  const std::string source = sourceName(run.header().source, run.header().policy.poller);
  return run.header().scenario.empty() ? source
                                       : say("figures.seed", "{}, seed {}", source, run.header().seed);
}

void viewSummary(Canvas& canvas, Rect area, const Session& session) {
  const Run& run = session.player()->run();
  const Summary& summary = run.figures()->summary;
  Column column(canvas, area);
  column.paragraph(session.document().description());
  column.fact(say("figures.source", "Source"), sourceText(run));
  if (summary.began) column.fact(say("figures.began", "Began"), wallClockText(*summary.began));
  column.fact(say("figures.outcome", "Outcome"),
              summary.partial ? say("figures.cut_short", "cut short")
                              : say("figures.outcome_and_reason", "{} ({})", termFor(summary.outcome),
                                    wordsOf(summary.reason)));
  if (!summary.message.empty()) column.fact(say("figures.message", "Message"), printable(summary.message));
  for (const std::string& note : run.header().notes)
    column.fact(say("figures.note", "Note"), printable(note));
  if (const std::size_t more = run.figures()->seriesLeftOut; more > 0)
    column.fact(say("figures.left_out", "Left out"),
                say("figures.rarer", "{} rarer spans or client groups; `gmpsim stats` has them",
                    formatCount(static_cast<std::int64_t>(more))));
  if (session.document().previous() != nullptr)
    column.fact(say("figures.changed", "What changed"), session.document().baseline().change());
  column.take(4);
  drawFigures(canvas, column, session, false);
}

void viewComparison(Canvas& canvas, Rect area, const Session& session) {
  Column column(canvas, area);
  drawFigures(canvas, column, session, true);
}

}  // namespace gmpsim::ui
