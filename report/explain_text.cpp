#include "report/explain_text.hpp"

#include "core/base/text.hpp"
#include "report/blame_text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/table.hpp"
#include "report/terms.hpp"
#include "report/verdict_text.hpp"
#include "report/wall_clock.hpp"

namespace gmpsim {
namespace {

std::string percentOf(Duration part, Duration whole) {
  return part == 0 ? ""
                   : fmt::format("{:.0f}%", 100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

std::string populationTitle(const Population& population) {
  const std::string shortfall = formatShortfall(population.failed, population.unfinished);
  const std::string completed = formatCount(population.count);
  const std::string count =
      shortfall.empty() ? completed : say("explain.completed", "{} completed, {}", completed, shortfall);
  const std::string name = printable(population.name);
  if (name.empty() && !population.spans) return say("explain.all_requests", "all requests: {}", count);
  if (!population.parent.empty())
    return say("explain.subtasks_of", "spans `{}`, part of `{}`: {}", name, printable(population.parent),
               count);
  return population.spans ? say("explain.spans_of", "spans `{}`: {}", name, count)
                          : say("explain.requests_of", "requests of `{}`: {}", name, count);
}

std::string populationText(const Population& population) {
  std::string title = populationTitle(population);
  if (population.count + population.unfinished == 0) return title + "\n\n";
  const Parts& median = population.median.mean;
  const Parts& tail = population.tail.mean;
  TextTable table("lr");
  table.add({"", say("explain.median", "median"), "", say("explain.tail", "tail"), ""});
  const auto addRow = [&](Cause cause) {
    table.add({termFor(cause), durationCell(median[cause]), percentOf(median[cause], median.total()),
               durationCell(tail[cause]), percentOf(tail[cause], tail.total())});
  };
  for (const auto& part : tail.ranked()) addRow(part.first);
  for (const auto& part : median.ranked()) {
    if (tail[part.first] == 0) addRow(part.first);
  }
  table.add({say("explain.total", "total"), formatEstimate(population.median.total()), "",
             formatEstimate(population.tail.total())});
  const bool sampled =
      population.median.sampled < population.median.count || population.tail.sampled < population.tail.count;
  title = say("explain.percentiles", "{}, p50 {}, p99 {}, max {}", title, formatEstimate(population.p50),
              formatEstimate(population.p99), formatEstimate(population.max));
  if (sampled) title = say("explain.sampled", "{} (split from an even sample)", title);
  std::string bounds;
  if (const std::optional<LatencyBounds>& known = population.bounds) {
    bounds =
        "  " +
        say("explain.bounds", "arrivals are inferred: p50 lies between {} and {}, and p99 between {} and {}",
            formatDuration(known->leastP50), formatDuration(known->mostP50), formatDuration(known->leastP99),
            formatDuration(known->mostP99)) +
        '\n';
  }
  return title + '\n' + table.text("  ") + bounds + '\n';
}

// In their own order, but of many only those in whose tails the most time went.
std::string populationsText(const std::vector<Population>& all) {
  constexpr std::size_t kMostTables = 10;
  const auto weight = [](const Population& each) {
    return static_cast<double>(each.count + each.failed + each.unfinished) *
           static_cast<double>(each.tail.mean.total() + 1);
  };
  std::vector<const Population*> shown;
  shown.reserve(all.size());
  for (const Population& population : all) shown.push_back(&population);
  std::stable_sort(shown.begin(), shown.end(),
                   [&](const auto* a, const auto* b) { return weight(*a) > weight(*b); });
  shown.resize(std::min(shown.size(), kMostTables));
  std::sort(shown.begin(), shown.end());
  std::string out;
  for (const Population* population : shown) out += populationText(*population);
  if (all.size() > shown.size())
    out += say("explain.more_groups", "and {} more groups, in --json", all.size() - shown.size()) + "\n\n";
  return out;
}

std::string subjectTitle(const History& history, const Subject& subject) {
  const std::string name = printable(groupName(history, subject));
  const std::string start = formatInstant(subject.start);
  std::string title =
      subject.kind == WorkKind::Request
          ? say("explain.request", "`{}`, connection {}, from {}", name, subject.connection, start)
          : say("explain.span", "`{}`, G{}, from {}", name,
                subject.handlerG != kNoG ? subject.handlerG : subject.g, start);
  if (subject.kind == WorkKind::Request && subject.connection == kNoConnection)
    title = say("explain.waiting_request", "`{}`, with no connection, from {}", name, start);
  if (subject.parent != 0)
    title =
        say("explain.part_of", "{}, part of `{}`", title, printable(history.header.names[subject.parent]));
  if (history.began)
    title =
        say("explain.at_time_of_day", "{} ({})", title, wallClockText(after(*history.began, subject.start)));
  if (subject.ending == Ending::Completed) return title;
  if (subject.ending == Ending::Unfinished) return say("explain.unfinished", "{}, unfinished", title);
  if (subject.kind == WorkKind::Served) return say("explain.no_reply", "{}, with no reply", title);
  return subject.isSpan() ? say("explain.cut_short", "{}, cut short", title)
                          : say("explain.failed", "{}, failed with {}", title, nameOf(subject.error));
}

std::string placeIn(const std::string& text) {
  const Stack stack = parseStack(text);
  const Frame* frame = stack.place();
  return frame == nullptr ? "" : fmt::format("{} {}:{}", frame->function, frame->file, frame->line);
}

std::string section(const std::string& heading, const std::string& body) {
  return body.empty() ? body : heading + '\n' + body + '\n';
}

std::string entry(Estimate duration, const std::string& title, const std::string& why) {
  return fmt::format("  {}  {}\n    {}\n", formatEstimate(duration), title, printable(why));
}

std::string slowestText(const History& history, const std::vector<Explained>& list) {
  std::string out;
  for (const Explained& each : list) {
    const Subject& subject = each.subject;
    out += entry({subject.latency, subject.ending == Ending::Unfinished}, subjectTitle(history, subject),
                 blameText(history.header.names, each.reasons));
    std::string parts;
    for (const auto& [cause, time] : each.parts.ranked())
      parts += fmt::format(", {} {}", termFor(cause), formatDuration(time));
    if (!parts.empty()) out += "    " + parts.substr(2) + '\n';
  }
  return out;
}

std::string waitsText(const History& history, const std::vector<SchedulerWait>& waits) {
  const Names& names = history.header.names;
  std::string out;
  for (const SchedulerWait& wait : waits) {
    const LinkedSpan& span = history.gSpans[wait.gSpan];
    const std::string title =
        say("explain.runnable_from", "{}, runnable from {}",
            printable(goroutineText(names, {span.g, span.name})), formatInstant(span.from));
    out += entry({wait.duration, wait.unfinished}, title, blameText(names, blame(history, wait)));
  }
  return out;
}

std::string stopsText(const History& history, const std::vector<WorldStop>& stops) {
  const Names& names = history.header.names;
  std::string out;
  for (const WorldStop& stop : stops) {
    const std::string title =
        say("explain.stop_from", "{}, from {}", printable(stopText(names, stop)), formatInstant(stop.from));
    out += entry({stop.to - stop.from, stop.unfinished}, title, blameText(names, blame(history, stop)));
  }
  return out;
}

std::string parkedText(const History& history) {
  constexpr std::size_t kMostRows = 20;
  if (history.parked.empty()) return "";
  const Names& names = history.header.names;
  const std::size_t shown = std::min(kMostRows, history.parked.size());
  TextTable table("rl");
  for (const ParkedGroup& group : std::span(history.parked).first(shown)) {
    table.add({formatCount(group.count), fmt::format("`{}`", names[group.name]),
               say("explain.waiting_for", "waiting for {}", awaitedText(names, group.reason, group.object)),
               say("explain.oldest", "G{} for {}", group.oldest, formatDuration(group.longest)),
               placeIn(names[group.stack])});
  }
  const std::size_t more = history.parked.size() - shown;
  return table.text("  ") +
         (more == 0 ? "" : "  " + say("explain.more_groups", "and {} more groups, in --json", more) + '\n');
}

}  // namespace

std::vector<std::string> explanationNotes(const History& history) {
  std::vector<std::string> notes = notesWithCut(history.header.notes, history.header.range);
  if (history.header.source == Source::Real) {
    notes.push_back(say(
        "explain.note.real",
        "A real kernel does not say when a socket became ready, so `unpolled` counts from the client's send "
        "time. For a backend's reply it is part of `network`, and time without a CPU is part of whatever it "
        "delayed."));
  }
  if (history.header.source == Source::Go) {
    notes.push_back(say("explain.note.go",
                        "A Go trace does not say when a socket became ready, so `unpolled` is an estimate. "
                        "Nor does it say when a timer was due, or when the kernel gave a thread no CPU."));
  }
  const std::vector<std::string>& groups = history.requestGroups;
  if (groups.size() > 1 && std::find(groups.begin(), groups.end(), kUnknownHandler) != groups.end()) {
    notes.push_back(say("explain.note.unknown_handler",
                        "A handler shows in the trace only if it waits, makes a system call or wakes a "
                        "goroutine. So the requests that have a name may be that handler's slower ones."));
  }
  return notes;
}

std::string explanationText(const History& history, const Explanation& explanation) {
  const bool fromGo = history.header.source == Source::Go;
  const bool noSubjects = history.requests.empty() && history.spans.empty();
  std::string out = verdictText(explanation.verdict);
  if (explanation.served && explanation.served->name.empty()) out += populationText(*explanation.served);
  out += populationsText(explanation.populations);
  out += section(say("explain.slowest_requests", "slowest requests"),
                 slowestText(history, explanation.requests));
  out += section(say("explain.slowest_spans", "slowest spans"), slowestText(history, explanation.spans));
  if (fromGo || noSubjects) {
    out += section(say("explain.longest_waits", "longest scheduler waits"),
                   waitsText(history, explanation.waits));
    out +=
        section(say("explain.longest_stops", "longest world stops"), stopsText(history, explanation.stops));
  }
  out += section(say("explain.parked", "parked at the end"), parkedText(history));

  const auto addNote = [&out](const std::string& note) { out += noteText(note) + '\n'; };
  if (noSubjects && !fromGo)
    addNote(say("explain.note.empty",
                "The run has no request or span; `clients` and `span` steps in a scenario give them."));
  const auto isBound = [](const Population& population) { return population.max.lowerBound; };
  if (std::any_of(explanation.populations.begin(), explanation.populations.end(), isBound))
    addNote(lowerBoundLegend());
  for (const std::string& note : explanationNotes(history)) addNote(note);
  if (out.ends_with("\n\n")) out.pop_back();
  return out;
}

}  // namespace gmpsim
