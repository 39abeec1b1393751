// gmpsim diff: what differs between two runs, and where they first part.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/open.hpp"
#include "analysis/summary/summary_json.hpp"
#include "cli/analysis_json.hpp"
#include "cli/command_list.hpp"
#include "core/base/text.hpp"
#include "report/finding_text.hpp"
#include "report/summary_text.hpp"
#include "report/table.hpp"
#include "study/diff/diff.hpp"

namespace gmpsim::cli {
namespace {

constexpr std::array<const char*, 2> kSideNames{"A", "B"};
constexpr std::array<const char*, 2> kSideKeys{"a", "b"};

std::string settingsText(const std::vector<SettingPair>& settings) {
  constexpr std::size_t kMostSettings = 12;
  if (settings.empty()) return "";
  TextTable table("lr");
  table.add({"settings", "A", "B"});
  for (const SettingPair& setting : std::span(settings).first(std::min(kMostSettings, settings.size()))) {
    table.add({"  " + setting.path, setting.json[0].value_or("-"), setting.json[1].value_or("-")});
  }
  if (settings.size() > kMostSettings)
    table.add({fmt::format("  and {} more, in --json", settings.size() - kMostSettings)});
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
  table.add({fmt::format("{} `{}`", either.spans ? "spans" : "requests of", either.name), "median A",
             "median B", "tail A", "tail B"});
  const auto time = [](Duration part) { return part == 0 ? "-" : formatDuration(part); };
  for (const auto& [cause, largest] : order.ranked()) {
    table.add({"  " + nameOf(cause), time(a.median.mean[cause]), time(b.median.mean[cause]),
               time(a.tail.mean[cause]), time(b.tail.mean[cause]),
               changeText({a.tail.mean[cause]}, {b.tail.mean[cause]})});
  }
  const auto total = [](const Band& band) { return band.count == 0 ? "-" : formatEstimate(band.total()); };
  table.add({"  total", total(a.median), total(b.median), total(a.tail), total(b.tail),
             changeText(a.tail.total(), b.tail.total())});
  if (a.failed + b.failed > 0) table.add({"  failed", "", "", formatCount(a.failed), formatCount(b.failed)});
  if (a.unfinished + b.unfinished > 0)
    table.add({"  unfinished", "", "", formatCount(a.unfinished), formatCount(b.unfinished)});
  return table.text() + '\n';
}

std::string partingText(const RunDiff& diff) {
  const Parting& parting = diff.parting;
  if (diff.identical()) return "the runs are identical, event for event\n";
  if (!parting.parts())
    return fmt::format(
        "the runs make the same {} scheduling decisions, but differ in timing or in other events\n",
        formatCount(parting.agreed));
  std::string out = fmt::format("the runs part after {} scheduling decisions\n", formatCount(parting.agreed));
  if (parting.lastAgreed[0]) out += "  both  " + eventText(*parting.lastAgreed[0], diff.headers[0]) + '\n';
  for (std::size_t side = 0; side < 2; ++side) {
    const auto& next = parting.next[side];
    out += fmt::format("  {}     {}\n", kSideNames[side],
                       next ? eventText(*next, diff.headers[side]) : "has ended");
  }
  return out;
}

class DiffCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Put two runs side by side, and find where they first part",
            "gmpsim diff before.gmpt after.gmpt\ngmpsim diff simulated.gmpt real.gmpt --json"};
  }

  void declare(Options& options) override {
    options.input("A", paths_[0], "A .gmpt, .jsonl or Go execution trace");
    options.input("B", paths_[1], "Another");
  }

  Status run(Console& console) override {
    Progress* progress = console.progress("reading");
    const RunDiff diff = diffRuns([&](TraceSink& sink) { readTrace(paths_[0], sink, progress); },
                                  [&](TraceSink& sink) { readTrace(paths_[1], sink, progress); });
    console.stopIfCancelled();
    console.json() ? console.printJson(json(diff)) : console.print(text(diff));
    return Status::Fine;
  }

 private:
  [[nodiscard]] std::string text(const RunDiff& diff) const {
    std::string out;
    for (std::size_t side = 0; side < 2; ++side) {
      const Summary& summary = diff.summaries[side];
      out += fmt::format(
          "{}  {}: {}, {}, GOMAXPROCS {}{}, {} events\n", kSideNames[side], printable(paths_[side]),
          summary.source == Source::Go ? "Go trace" : nameOf(summary.source), nameOf(summary.outcome),
          summary.gomaxprocs, cpusText(summary), formatCount(summary.events));
      for (const std::string& note : summary.notes) out += "   note: " + printable(note) + '\n';
    }
    out += '\n' + settingsText(diff.settings) + figuresText(diff.figures, "A", "B") + '\n';
    for (const auto& pair : diff.populations) out += causesText(pair);
    return out + partingText(diff);
  }

  [[nodiscard]] nlohmann::ordered_json json(const RunDiff& diff) const {
    nlohmann::ordered_json out;
    out["identical"] = diff.identical();
    for (std::size_t side = 0; side < 2; ++side) {
      auto& run = out[kSideKeys[side]];
      run["file"] = paths_[side];
      run["source"] = nameOf(diff.summaries[side].source);
      run["outcome"] = nameOf(diff.summaries[side].outcome);
      run["cpus"] = diff.summaries[side].cpus;
      run["events"] = diff.summaries[side].events;
      run["digest"] = diff.summaries[side].digest;
      run["notes"] = diff.summaries[side].notes;
    }
    for (const char* key : {"settings", "figures", "causes"}) out[key] = nlohmann::ordered_json::array();
    for (const SettingPair& setting : diff.settings) {
      auto& each = out["settings"].emplace_back();
      each["path"] = setting.path;
      for (std::size_t side = 0; side < 2; ++side)
        each[kSideKeys[side]] = nlohmann::ordered_json::parse(setting.json[side].value_or("null"));
    }
    out["figures"] = figuresJson(diff.figures, "a", "b");
    for (const auto& pair : diff.populations) {
      auto& each = out["causes"].emplace_back();
      for (std::size_t side = 0; side < 2; ++side)
        each[kSideKeys[side]] = pair[side] ? populationJson(*pair[side]) : nullptr;
    }
    auto& parting = out["parting"];
    if (!diff.parting.parts()) return out;
    parting["decisions_before"] = diff.parting.agreed;
    for (std::size_t side = 0; side < 2; ++side) {
      const auto& next = diff.parting.next[side];
      parting[kSideKeys[side]] = next ? eventJson(*next, diff.headers[side]) : nullptr;
    }
    return out;
  }

  std::array<std::string, 2> paths_;
};

}  // namespace

std::unique_ptr<Command> diffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace gmpsim::cli
