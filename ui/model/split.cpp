#include "ui/model/split.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/explain/path.hpp"
#include "core/base/text.hpp"
#include "report/blame_text.hpp"
#include "report/message.hpp"

namespace gmpsim::ui {
namespace {

std::string unknownStartText() { return say("split.unknown_start", "its start is not in the trace"); }

void findLongestParts(const History& history, Split& split) {
  constexpr std::size_t kMostParts = 8;
  const auto lengthOf = [&split](std::size_t index) { return split.path[index].to - split.path[index].from; };
  std::vector<std::size_t> order(split.path.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return lengthOf(a) > lengthOf(b); });
  order.resize(std::min(order.size(), kMostParts));
  std::sort(order.begin(), order.end());
  for (const std::size_t index : order) split.longestParts.push_back(partOf(history, split, index));
}

Split splitSubject(const History& history, std::optional<Series::Of> of, const Subject& subject) {
  Split split{of, sampleOf(subject, static_cast<std::uint32_t>(subject.endEvent))};
  split.path = pathOf(history, subject);
  for (const Segment& segment : split.path) split.parts[segment.cause] += segment.to - segment.from;
  split.why = [&names = history.header.names, reasons = blame(history, split.path)] {
    return printable(blameText(names, reasons));
  };
  if (of) split.group = printable(groupName(history, subject));
  split.unseen = subject.unpolled;
  split.mostUnseen = subject.mostUnpolled;
  findLongestParts(history, split);
  return split;
}

// A wait for a P has one cause; the question is who held the Ps.
Split splitWait(const History& history, const Sample& sample) {
  const auto& spans = history.gSpans;
  Split split{Series::Of::Waits, sample};
  split.parts[Cause::Runnable] = sample.latency;
  std::size_t index =
      firstWhere(spans.size(), [&](std::size_t i) { return spans[i].from >= sample.start(); });
  std::optional<GSpanId> found;
  // Of several at one instant, only the last has any length.
  for (; index < spans.size() && spans[index].from == sample.start(); ++index) {
    if (spans[index].g == sample.owner && spans[index].cause == Cause::Runnable)
      found = static_cast<GSpanId>(index);
  }
  if (!found) {
    split.why = unknownStartText;
    return split;
  }
  const LinkedSpan wait = spans[*found];
  split.path = {{.from = sample.start(),
                 .to = sample.end,
                 .cause = Cause::Runnable,
                 .g = wait.g,
                 .event = wait.event,
                 .p = wait.p,
                 .doing = Cause::Runnable,
                 .gSpan = *found}};
  const SchedulerWait asked{sample.latency, *found, sample.ending == Ending::Unfinished};
  split.why = [&names = history.header.names, reasons = blame(history, asked)] {
    return printable(blameText(names, reasons));
  };
  findLongestParts(history, split);
  return split;
}

}  // namespace

std::optional<std::size_t> Split::segmentAt(Time time) const {
  const std::size_t index = firstWhere(path.size(), [&](std::size_t i) { return path[i].to > time; });
  return index < path.size() && path[index].from <= time ? std::optional(index) : std::nullopt;
}

Split splitSample(const History& history, const Series& series, const Sample& sample) {
  if (series.of == Series::Of::Waits) return splitWait(history, sample);
  const Subjects& subjects = series.of == Series::Of::Spans ? history.spans : history.requests;
  // The last event is the end of all that are unfinished.
  std::size_t index =
      firstWhere(subjects.size(), [&](std::size_t i) { return subjects[i].endEvent >= sample.event; });
  for (; index < subjects.size() && subjects[index].endEvent == sample.event; ++index) {
    const Subject subject = subjects[index];
    const bool inSeries = subject.group == series.group || series.group == Series::kAllGroups;
    if (inSeries && subject.start == sample.start() && sampleOf(subject, sample.event).owner == sample.owner)
      return splitSubject(history, series.of, subject);
  }
  return {series.of, sample, {}, {}, unknownStartText};
}

Split splitExample(const Diagnosis& diagnosis, std::size_t culprit) {
  const std::optional<Population>& population = diagnosis.explanation.verdict.population;
  std::optional<Series::Of> of;
  if (population) of = population->spans ? Series::Of::Spans : Series::Of::Requests;
  return splitSubject(diagnosis.history, of, diagnosis.examples.at(culprit));
}

PathPart partOf(const History& history, const Split& split, std::size_t segment) {
  std::vector<Culprit> culprits = culpritsOf(history, split.path[segment]);
  return {segment,
          culprits.empty() ? Culprit{.kind = CulpritKind::ThreadWaking} : std::move(culprits.front())};
}

bool isInferred(const Run& run, const Segment& segment) {
  return run.fromGo() && (segment.cause == Cause::Unpolled || segment.cause == Cause::TimerLate);
}

std::optional<Duration> longestPossible(const Run& run, const Split& split, const Segment& segment) {
  if (segment.cause != Cause::Unpolled) return std::nullopt;
  if (segment.to <= split.sample.start() + split.unseen) return split.mostUnseen;
  // The estimate for any other wait is among the events of the moment at which it ended.
  const EventReader& events = run.events();
  for (std::size_t index = events.countAt(segment.to - 1); index < events.countAt(segment.to); ++index) {
    const Event event = events[index];
    if (event.is<ev::Unpolled>() && event.g == segment.g) return event.as<ev::Unpolled>().most;
  }
  return std::nullopt;
}

}  // namespace gmpsim::ui
