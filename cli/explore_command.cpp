// gmpsim explore: searches a scenario's interleavings for a broken invariant.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/command_list.hpp"
#include "core/base/cpus.hpp"
#include "core/base/text.hpp"
#include "core/trace/files.hpp"
#include "report/finding_text.hpp"
#include "study/explore/explore.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::cli {
namespace {

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", formatCount(static_cast<std::int64_t>(count)), count == 1 ? one : many);
}

class ExploreCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Search a small scenario's interleavings for a lost wake-up or another broken invariant",
            "gmpsim explore scenarios/races/need_spinning.json --set runtime.policy.need_spinning=false -o "
            "race.gmpt\n"
            "gmpsim explore scenarios/races/recheck_before_park.json --preemptions 1"};
  }

  void declare(Options& options) override {
    options.input("SCENARIO", path_, "The scenario file");
    options.integer("--runs", runs_, 1, std::int64_t{1} << 50,
                    "Schedules to try (200,000; fewer of a long scenario)");
    options.integer("--preemptions", preemptions_, 0, 100,
                    "Try every schedule with at most this many preemptions, in place of random ones");
    options.overrides(overrides_);
    options.integer("-j,--jobs", search_.threads, 1, 1024, "Runs at a time (one for each CPU)");
    const auto takeShard = [this](const std::string& text) { search_.shard = sim::Shard::parse(text); };
    options.custom("--shard", "I/N", takeShard, "Make only the I-th of N parts of the search");
    options.output("-o,--output", "TRACE", output_, FileKind::Trace,
                   "Write the trace of a finding: .gmpt or .jsonl");
  }

  Status run(Console& console) override {
    const Scenario scenario = loadScenario(path_, overrides_);
    console.warn(scenario.warnings);
    refuseToOverwrite(scenario.costFile, output_);
    search_.runs = static_cast<std::uint64_t>(runs_);
    if (preemptions_ >= 0) search_.preemptions = static_cast<std::uint32_t>(preemptions_);
    if (!output_.empty()) const OutputFile probe(output_);  // a wrong path should not cost a long search
    const sim::Exploration result = sim::explore(scenario, search_, console.progress("exploring"));
    if (result.race && !output_.empty()) {
      TraceFile file(output_);
      result.race->trace.sendTo(file);
    }
    if (console.json()) {
      console.printJson(toJson(result));
    } else {
      console.print(result.race ? raceText(*result.race, result.coverage) : cleanText(result.coverage));
    }
    return result.race ? Status::Finding : Status::Fine;
  }

 private:
  [[nodiscard]] std::string raceText(const sim::Race& race, const sim::Coverage& coverage) const {
    std::string text = fmt::format("found a race in schedule {}; it needs {}\n\n",
                                   formatCount(static_cast<std::int64_t>(coverage.schedules)),
                                   counted(race.switches, "switch", "switches"));
    for (const std::string& line : race.story) text += "  " + line + '\n';
    text += '\n' + findingLine(race.finding);
    if (output_.empty()) return text + "give -o TRACE to keep it, for gmpsim-ui and gmpsim replay\n";
    return text + fmt::format("see it with: gmpsim-ui {}\n", printable(output_));
  }

  [[nodiscard]] std::string cleanText(const sim::Coverage& coverage) const {
    std::string text = fmt::format("no invariant was broken in {}, with {}\n",
                                   counted(coverage.schedules, "schedule", "schedules"),
                                   counted(coverage.choicePoints, "choice point", "choice points"));
    if (!search_.preemptions) {
      text += "they were drawn by random priorities, each with one to four preemptions\n";
    } else {
      text += fmt::format("they are {} of {} with at most {}\n", coverage.complete ? "all" : "only some",
                          search_.shard.count > 1 ? "this shard's" : "those",
                          counted(*search_.preemptions, "preemption", "preemptions"));
    }
    for (const Outcome outcome : {Outcome::Deadlock, Outcome::Panic, Outcome::Stalled}) {
      const std::int64_t count = coverage.outcomes[outcome];
      if (count > 0)
        text += fmt::format("the program itself ended as \"{}\" in {} of them\n", nameOf(outcome),
                            formatCount(count));
    }
    if (coverage.cutOff > 0)
      text += formatCount(coverage.cutOff) + " of them were too long to run to their end\n";
    return text +
           "this is no proof: other schedules exist, and missing memory fences are outside the search\n";
  }

  [[nodiscard]] nlohmann::ordered_json toJson(const sim::Exploration& result) const {
    const sim::Coverage& coverage = result.coverage;
    nlohmann::ordered_json document{
        {"found", result.race.has_value()}, {"mode", search_.preemptions ? "exhaustive" : "random"},
        {"schedules", coverage.schedules},  {"choice_points", coverage.choicePoints},
        {"complete", coverage.complete},    {"cut_off", coverage.cutOff}};
    for (const Outcome outcome : {Outcome::Finished, Outcome::Deadlock, Outcome::Panic, Outcome::Stalled}) {
      document["outcomes"][nameOf(outcome)] = coverage.outcomes[outcome];
    }
    if (!result.race) return document;
    const Finding& finding = result.race->finding;
    document["race"] = {{"rule", numberOf(finding.rule)},    {"name", nameOf(finding.rule)},
                        {"message", finding.message},        {"event", finding.at.index},
                        {"switches", result.race->switches}, {"story", result.race->story}};
    return document;
  }

  std::string path_, output_;
  std::vector<std::string> overrides_;
  std::int64_t runs_ = 0;
  std::int64_t preemptions_ = -1;
  sim::Search search_{.threads = usableCpus()};
};

}  // namespace

std::unique_ptr<Command> exploreCommand() { return std::make_unique<ExploreCommand>(); }

}  // namespace gmpsim::cli
