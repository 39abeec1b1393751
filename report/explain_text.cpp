#include "report/explain_text.hpp"

#include "core/base/text.hpp"
#include "report/blame_text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/table.hpp"
#include "report/terms.hpp"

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
    const auto time = [](Duration part) { return part == 0 ? "-" : formatDuration(part); };
    table.add({termFor(cause), time(median[cause]), percentOf(median[cause], median.total()),
               time(tail[cause]), percentOf(tail[cause], tail.total())});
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
  return title + '\n' + table.text("  ") + '\n';
}

std::string subjectTitle(const History& history, const Subject& subject) {
  const std::string name = printable(groupName(history, subject));
  const std::string start = formatInstant(subject.start);
  const std::string title = subject.isSpan ? say("explain.span", "`{}`, G{}, from {}", name, subject.g, start)
                                           : say("explain.request", "`{}`, connection {}, from {}", name,
                                                 subject.connection, start);
  if (subject.ending == Ending::Completed) return title;
  if (subject.ending == Ending::Unfinished) return say("explain.unfinished", "{}, unfinished", title);
  return subject.isSpan ? say("explain.cut_short", "{}, cut short", title)
                        : say("explain.failed", "{}, failed with {}", title, nameOf(subject.error));
}

// The innermost frame that is not the runtime's own.
std::string placeIn(const std::string& stack) {
  std::string_view line;
  for (std::string_view rest = stack; !rest.empty();) {
    line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    if (!line.starts_with("runtime.") && !line.starts_with("internal/")) break;
  }
  return std::string(line);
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
  std::vector<std::string> notes = history.header.notes;
  if (history.header.source == Source::Real) {
    notes.push_back(say(
        "explain.note.real",
        "A real kernel does not say when a socket became ready, so `unpolled` counts from the client's send "
        "time. For a backend's reply it is part of `network`, and time without a CPU is part of whatever it "
        "delayed."));
  }
  if (history.header.source == Source::Go) {
    notes.push_back(
        say("explain.note.go",
            "A Go trace has no requests, and does not say when a socket became ready or a timer was due."));
  }
  return notes;
}

std::string explanationText(const History& history, const Explanation& explanation) {
  const bool fromGo = history.header.source == Source::Go;
  const bool noSubjects = history.requests.empty() && history.spans.empty();
  std::string out;
  for (const Population& population : explanation.populations) out += populationText(population);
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
    addNote(std::string(lowerBoundLegend()));
  for (const std::string& note : explanationNotes(history)) addNote(note);
  if (out.ends_with("\n\n")) out.pop_back();
  return out;
}

}  // namespace gmpsim
