#include "report/diff_text.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/finding_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/summary_text.hpp"
#include "report/table.hpp"
#include "report/terms.hpp"
#include "report/verdict_text.hpp"

namespace gmpsim {
namespace {

constexpr std::array<const char*, 2> kSideNames{"A", "B"};

std::string settingsText(const std::vector<SettingPair>& settings) {
  constexpr std::size_t kMostSettings = 12;
  if (settings.empty()) return "";
  TextTable table("lr");
  table.add({say("diff.settings", "settings"), "A", "B"});
  for (const SettingPair& setting : std::span(settings).first(std::min(kMostSettings, settings.size()))) {
    table.add({"  " + setting.path, setting.json[0].value_or("-"), setting.json[1].value_or("-")});
  }
  if (settings.size() > kMostSettings)
    table.add({"  " + say("diff.more_settings", "and {} more, in --json", settings.size() - kMostSettings)});
  return table.text() + '\n';
}

std::string causesText(const std::array<std::optional<Population>, 2>& pair) {
  const Population& either = pair[0] ? *pair[0] : *pair[1];
  const Population a = pair[0].value_or(Population{});
  const Population b = pair[1].value_or(Population{});
  Parts order;
  for (std::size_t cause = 0; cause < kCauses; ++cause) {
    for (const Band* band : {&a.median, &a.tail, &b.median, &b.tail}) {
      order.byCause[cause] = std::max(order.byCause[cause], band->mean.byCause[cause]);
    }
  }
  TextTable table("lr");
  table.add({either.spans ? say("diff.spans", "spans `{}`", either.name)
                          : say("diff.requests", "requests of `{}`", either.name),
             say("diff.median_a", "median A"), say("diff.median_b", "median B"), say("diff.tail_a", "tail A"),
             say("diff.tail_b", "tail B")});
  for (const auto& [cause, largest] : order.ranked()) {
    table.add({"  " + termFor(cause), durationCell(a.median.mean[cause]), durationCell(b.median.mean[cause]),
               durationCell(a.tail.mean[cause]), durationCell(b.tail.mean[cause]),
               changeText({a.tail.mean[cause]}, {b.tail.mean[cause]})});
  }
  const auto total = [](const Band& band) { return band.count == 0 ? "-" : formatEstimate(band.total()); };
  table.add({"  " + say("heading.total", "total"), total(a.median), total(b.median), total(a.tail),
             total(b.tail), changeText(a.tail.total(), b.tail.total())});
  if (a.failed + b.failed > 0)
    table.add({"  " + say("heading.failed", "failed"), "", "", formatCount(a.failed), formatCount(b.failed)});
  if (a.unfinished + b.unfinished > 0)
    table.add({"  " + say("heading.unfinished", "unfinished"), "", "", formatCount(a.unfinished),
               formatCount(b.unfinished)});
  return table.text() + '\n';
}

// How the latency of what both verdicts are about has changed.
std::string latencyChangeText(const std::array<Verdict, 2>& verdicts) {
  const std::optional<Population>& a = verdicts[0].population;
  const std::optional<Population>& b = verdicts[1].population;
  if (!a || !b || a->spans != b->spans || (a->spans && a->name != b->name)) return "";
  TextTable table("lr");
  table.add(
      {a->spans ? say("diff.spans", "spans `{}`", a->name) : say("heading.requests", "requests"), "A", "B"});
  const auto addCount = [&](const std::string& title, std::int64_t Population::*count) {
    if (*a.*count + *b.*count > 0)
      table.add({"  " + title, formatCount(*a.*count), formatCount(*b.*count),
                 changeText({*a.*count}, {*b.*count})});
  };
  addCount(say("diff.completed", "completed"), &Population::count);
  addCount(say("heading.failed", "failed"), &Population::failed);
  addCount(say("heading.unfinished", "unfinished"), &Population::unfinished);
  if (a->tail.count == 0 || b->tail.count == 0) return table.text() + '\n';
  for (const auto& [title, figure] :
       {std::pair("  p50", &Population::p50), std::pair("  p90", &Population::p90),
        std::pair("  p99", &Population::p99)})
    table.add(
        {title, formatEstimate(*a.*figure), formatEstimate(*b.*figure), changeText(*a.*figure, *b.*figure)});
  return table.text() + '\n';
}

// With no requests or spans the paths have no natural length, so only their shares can be compared.
std::string culpritChangesText(const RunDiff& diff) {
  constexpr std::size_t kMostCulprits = 6;
  if (diff.culprits.empty()) return "";
  const bool timed = diff.verdicts[0].population && diff.verdicts[1].population;
  TextTable table("rrl");
  table.add({"A", "B",
             timed ? say("diff.culprits", "time that each of the slowest 1% lost, because")
                   : say("diff.bottlenecks", "share of the critical path on which")});
  for (const CulpritPair& pair :
       std::span(diff.culprits).first(std::min(kMostCulprits, diff.culprits.size()))) {
    const auto amount = [&](const std::optional<Culprit>& culprit) {
      if (!culprit) return std::string("-");
      return timed ? formatDuration(culprit->parts.total()) : fmt::format("{:.0f}%", 100 * culprit->share);
    };
    const Culprit& either = pair[1] ? *pair[1] : *pair[0];
    const std::string line = sourceLineText(either.holder);
    table.add({amount(pair[0]), amount(pair[1]),
               line.empty() ? culpritText(either)
                            : say("diff.culprit_at", "{}, at {}", culpritText(either), line)});
  }
  return table.text("  ") + '\n';
}

std::string divergenceText(const RunDiff& diff) {
  const Divergence& divergence = diff.divergence;
  const std::string agreed = formatCount(divergence.agreed);
  if (diff.identical()) return say("diff.identical", "the runs are identical, event for event") + '\n';
  if (!divergence.found())
    return say("diff.same_decisions",
               "the runs make the same {} scheduling decisions, but differ in timing or in other events",
               agreed) +
           '\n';
  TextTable table("l");
  if (divergence.lastAgreed[0])
    table.add({say("diff.both", "both"), eventText(*divergence.lastAgreed[0], diff.headers[0])});
  for (std::size_t side = 0; side < 2; ++side) {
    const auto& next = divergence.next[side];
    table.add(
        {kSideNames[side], next ? eventText(*next, diff.headers[side]) : say("diff.ended", "has ended")});
  }
  return say("diff.diverge", "the runs diverge after {} scheduling decisions", agreed) + '\n' +
         table.text("  ");
}

}  // namespace

std::string figuresText(const std::vector<FigurePair>& figures, const std::string& a, const std::string& b) {
  TextTable table("lr");
  table.add({"", a, b});
  bool anyBound = false;
  for (const FigurePair& figure : figures) {
    const Estimate inA{figure.a.value_or(0), figure.lowerBound[0]};
    const Estimate inB{figure.b.value_or(0), figure.lowerBound[1]};
    const auto shown = [&](Estimate value) {
      return figure.isDuration ? formatEstimate(value) : formatCount(value.value);
    };
    table.add({figure.path, figure.a ? shown(inA) : "-", figure.b ? shown(inB) : "-", changeText(inA, inB)});
    anyBound |= inA.lowerBound || inB.lowerBound;
  }
  return table.text() + (anyBound ? lowerBoundLegend() + '\n' : "");
}

std::string diffText(const RunDiff& diff, const std::array<std::string, 2>& paths) {
  std::string out;
  for (std::size_t side = 0; side < 2; ++side) {
    const Summary& summary = diff.summaries[side];
    const std::string run =
        say("diff.run", "{}: {}, {}, {}, {} events", printable(paths[side]), sourceText(summary.source),
            termFor(summary.outcome), procsText(summary), formatCount(summary.events));
    out += fmt::format("{}  {}\n", kSideNames[side], run);
    for (const std::string& note : notesWithCut(summary.notes, summary.range))
      out += "   " + noteText(note) + '\n';
  }
  out += '\n' + settingsText(diff.settings) + latencyChangeText(diff.verdicts) + culpritChangesText(diff);
  out += figuresText(diff.figures, kSideNames[0], kSideNames[1]) + '\n';
  constexpr std::size_t kMostTables = 10;
  for (const auto& pair : std::span(diff.populations).first(std::min(kMostTables, diff.populations.size())))
    out += causesText(pair);
  if (diff.populations.size() > kMostTables)
    out += say("diff.more_groups", "and {} more groups, in --json", diff.populations.size() - kMostTables) +
           "\n\n";
  return out + divergenceText(diff);
}

}  // namespace gmpsim
