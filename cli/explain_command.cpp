// gmpsim explain: where the time of the slowest requests and spans went, and who is responsible.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/explain/blame.hpp"
#include "analysis/explain/recorder.hpp"
#include "analysis/open.hpp"
#include "cli/analysis_json.hpp"
#include "cli/command_list.hpp"
#include "core/base/text.hpp"
#include "report/table.hpp"

namespace gmpsim::cli {
namespace {

std::string percentOf(Duration part, Duration whole) {
  return part == 0 ? ""
                   : fmt::format("{:.0f}%", 100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

std::string populationText(const Population& population) {
  const std::string shortfall = formatShortfall(population.failed, population.unfinished);
  const std::string title =
      fmt::format("{} `{}`: {}{}", population.spans ? "spans" : "requests of", printable(population.name),
                  formatCount(population.count), shortfall.empty() ? "" : " completed, " + shortfall);
  if (population.count + population.unfinished == 0) return title + "\n\n";
  const Parts& median = population.median.mean;
  const Parts& tail = population.tail.mean;
  TextTable table("lr");
  table.add({"", "median", "", "tail", ""});
  const auto addRow = [&](Cause cause) {
    const auto time = [](Duration part) { return part == 0 ? "-" : formatDuration(part); };
    table.add({nameOf(cause), time(median[cause]), percentOf(median[cause], median.total()),
               time(tail[cause]), percentOf(tail[cause], tail.total())});
  };
  for (const auto& part : tail.ranked()) addRow(part.first);
  for (const auto& part : median.ranked()) {
    if (tail[part.first] == 0) addRow(part.first);
  }
  table.add(
      {"total", formatEstimate(population.median.total()), "", formatEstimate(population.tail.total())});
  const bool sampled =
      population.median.sampled < population.median.count || population.tail.sampled < population.tail.count;
  return fmt::format("{}, p50 {}, p99 {}, max {}{}\n{}\n", title, formatEstimate(population.p50),
                     formatEstimate(population.p99), formatEstimate(population.max),
                     sampled ? " (split from an even sample)" : "", table.text("  "));
}

std::string endingText(const Subject& subject) {
  if (subject.ending == Ending::Completed) return "";
  if (subject.ending == Ending::Unfinished) return ", unfinished";
  return subject.isSpan ? ", cut short" : ", failed with " + nameOf(subject.error);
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

class ExplainCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Split the time of the slowest requests and spans by cause",
            "gmpsim explain echo.gmpt\ngmpsim explain echo.gmpt --slowest 100 --json"};
  }

  void declare(Options& options) override {
    options.input("TRACE", path_, "A .gmpt, .jsonl or Go execution trace");
    options.integer("--slowest", slowest_, 0, INT64_MAX,
                    "How many requests, spans, waits and stops to show (5)");
  }

  Status run(Console& console) override {
    readTrace(path_, sink_, console.progress("reading"));
    console.stopIfCancelled();
    const auto count = static_cast<std::size_t>(slowest_);
    explanation_ = explain(history_, count);
    waits_ = std::span(history_.longestWaits).first(std::min(count, history_.longestWaits.size()));
    stops_ = longestStops(history_, count);
    console.json() ? console.printJson(json()) : console.print(text());
    return Status::Fine;
  }

 private:
  [[nodiscard]] std::string text() const {
    std::string out;
    for (const Population& population : explanation_.populations) out += populationText(population);
    out += slowestText("requests", explanation_.requests) + slowestText("spans", explanation_.spans);
    if (history_.header.source == Source::Go || (history_.requests.empty() && history_.spans.empty())) {
      out += waitsText() + stopsText();
    }
    out += parkedText();
    if (history_.requests.empty() && history_.spans.empty() && history_.header.source != Source::Go) {
      out += "note: The run has no request or span; `clients` and `span` steps in a scenario give them.\n";
    }
    const auto isBound = [](const Population& population) { return population.max.lowerBound; };
    if (std::any_of(explanation_.populations.begin(), explanation_.populations.end(), isBound))
      out += fmt::format("note: {}\n", kLowerBoundLegend);
    for (const std::string& note : explanation_.notes) out += "note: " + printable(note) + '\n';
    if (out.ends_with("\n\n")) out.pop_back();
    return out;
  }

  [[nodiscard]] std::string slowestText(const char* title, const std::vector<Explained>& list) const {
    std::string out;
    for (const Explained& each : list) {
      const Subject& subject = each.subject;
      const std::string who =
          subject.isSpan ? fmt::format("G{}", subject.g) : fmt::format("connection {}", subject.connection);
      std::string parts;
      for (const auto& [cause, time] : each.parts.ranked())
        parts += fmt::format(", {} {}", nameOf(cause), formatDuration(time));
      out += fmt::format("  {}  `{}`, {}, from {}{}\n    {}\n",
                         formatEstimate({subject.latency, subject.ending == Ending::Unfinished}),
                         printable(groupName(history_, subject)), who, formatInstant(subject.start),
                         endingText(subject), printable(each.why));
      if (!parts.empty()) out += "    " + parts.substr(2) + '\n';
    }
    return out.empty() ? out : fmt::format("slowest {}\n{}\n", title, out);
  }

  [[nodiscard]] std::string waitsText() const {
    std::string out;
    for (const SchedulerWait& wait : waits_) {
      const Stretch& stretch = history_.stretches[wait.stretch];
      out += fmt::format("  {}  {}, runnable from {}\n    {}\n",
                         formatEstimate({wait.duration, wait.unfinished}),
                         printable(goroutineText(history_, stretch.g, stretch.name)),
                         formatInstant(stretch.from), printable(blame(history_, wait)));
    }
    return out.empty() ? out : "longest scheduler waits\n" + out + '\n';
  }

  [[nodiscard]] std::string stopsText() const {
    std::string out;
    for (const WorldStop& stop : stops_) {
      out += fmt::format(
          "  {}  {}, from {}\n    {}\n", formatEstimate({stop.to - stop.from, stop.unfinished}),
          printable(stopText(history_, stop)), formatInstant(stop.from), printable(blame(history_, stop)));
    }
    return out.empty() ? out : "longest world stops\n" + out + '\n';
  }

  [[nodiscard]] std::string parkedText() const {
    constexpr std::size_t kMostRows = 20;
    if (history_.parked.empty()) return "";
    TextTable table("rl");
    for (const ParkedGroup& group :
         std::span(history_.parked).first(std::min(kMostRows, history_.parked.size()))) {
      table.add({formatCount(group.count), fmt::format("`{}`", history_.header.names[group.name]),
                 "waiting for " + waitText(history_, group.reason, group.object),
                 fmt::format("G{} for {}", group.oldest, formatDuration(group.longest)),
                 placeIn(history_.header.names[group.stack])});
    }
    const std::size_t more = history_.parked.size() - std::min(kMostRows, history_.parked.size());
    return "parked at the end\n" + table.text("  ") +
           (more > 0 ? fmt::format("  and {} more groups, in --json\n\n", more) : "\n");
  }

  [[nodiscard]] nlohmann::ordered_json json() const {
    nlohmann::ordered_json out;
    out["requests"] = slowestJson(explanation_.requests);
    out["spans"] = slowestJson(explanation_.spans);
    for (const char* key : {"groups", "scheduler_waits", "world_stops", "parked"})
      out[key] = nlohmann::ordered_json::array();
    for (const Population& population : explanation_.populations)
      out["groups"].push_back(populationJson(population));
    for (const SchedulerWait& wait : waits_) {
      const Stretch& stretch = history_.stretches[wait.stretch];
      auto& each = out["scheduler_waits"].emplace_back();
      each["duration_ns"] = wait.duration;
      each["unfinished"] = wait.unfinished;
      each["start_ns"] = stretch.from;
      each["g"] = stretch.g;
      each["name"] = history_.header.names[stretch.name];
      each["why"] = blame(history_, wait);
    }
    for (const WorldStop& stop : stops_) {
      auto& each = out["world_stops"].emplace_back();
      each["duration_ns"] = stop.to - stop.from;
      each["unfinished"] = stop.unfinished;
      each["start_ns"] = stop.from;
      each["reason"] = stopText(history_, stop);
      each["why"] = blame(history_, stop);
    }
    for (const ParkedGroup& group : history_.parked) {
      auto& each = out["parked"].emplace_back();
      each["count"] = group.count;
      each["name"] = history_.header.names[group.name];
      each["reason"] = nameOf(group.reason);
      each["object"] = history_.header.names[group.object];
      each["oldest_g"] = group.oldest;
      each["longest_ns"] = group.longest;
      if (group.stack != 0) each["stack"] = history_.header.names[group.stack];
    }
    out["unfinished"] =
        std::count_if(history_.requests.begin(), history_.requests.end(),
                      [](const Subject& request) { return request.ending == Ending::Unfinished; });
    out["source"] = nameOf(history_.header.source);
    out["notes"] = explanation_.notes;
    return out;
  }

  [[nodiscard]] nlohmann::ordered_json slowestJson(const std::vector<Explained>& list) const {
    auto out = nlohmann::ordered_json::array();
    for (const Explained& explained : list) {
      const Subject& subject = explained.subject;
      auto& each = out.emplace_back();
      each["latency_ns"] = subject.latency;
      each["ending"] = nameOf(subject.ending);
      each["parts_ns"] = partsJson(explained.parts);
      each["why"] = explained.why;
      each["start_ns"] = subject.start;
      each[subject.isSpan ? "label" : "group"] = groupName(history_, subject);
      if (!subject.isSpan) each["connection"] = subject.connection;
      if (subject.g != kNoG) each["g"] = subject.g;
      if (subject.error != IoError::None) each["error"] = nameOf(subject.error);
    }
    return out;
  }

  std::string path_;
  std::int64_t slowest_ = 5;
  HistorySink sink_;
  const History& history_ = sink_.history;
  Explanation explanation_;
  std::span<const SchedulerWait> waits_;
  std::vector<WorldStop> stops_;
};

}  // namespace

std::unique_ptr<Command> explainCommand() { return std::make_unique<ExplainCommand>(); }

}  // namespace gmpsim::cli
