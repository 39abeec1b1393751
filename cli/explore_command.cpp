// gmpsim explore: searches a scenario's interleavings for a broken invariant.

#include <nlohmann/json.hpp>

#include "cli/command_list.hpp"
#include "core/base/cpus.hpp"
#include "core/trace/files.hpp"
#include "report/explore_text.hpp"
#include "report/finding_text.hpp"
#include "report/finding_values.hpp"
#include "report/message.hpp"
#include "study/explore/explore.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::cli {
namespace {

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
    options.jobs(search_.threads);
    const auto takeShard = [this](const std::string& text) { search_.shard = study::Shard::parse(text); };
    options.custom("--shard", "I/N", takeShard, "Make only the I-th of N parts of the search");
    options.output("-o,--output", "TRACE", output_, FileKind::Trace,
                   "Write the trace of a finding: .gmpt or .jsonl");
  }

  Status run(Console& console) override {
    const Scenario scenario = loadScenario(path_, overrides_);
    console.warn(scenario.warnings);
    for (const std::string& file : scenario.files) refuseToOverwrite(file, output_);
    search_.runs = static_cast<std::uint64_t>(runs_);
    if (preemptions_ >= 0) search_.preemptions = static_cast<std::uint32_t>(preemptions_);
    if (!output_.empty()) const OutputFile probe(output_);  // a wrong path should not cost a long search
    const study::Exploration result =
        study::explore(scenario, search_, console.progress(say("progress.exploring", "exploring")));
    if (result.race && !output_.empty()) {
      TraceFile file(output_);
      result.race->trace.sendTo(file);
    }
    if (console.json()) {
      console.printJson(toJson(result));
    } else {
      console.print(explorationText(result, search_, output_));
    }
    return result.race ? Status::Finding : Status::Fine;
  }

 private:
  [[nodiscard]] nlohmann::ordered_json toJson(const study::Exploration& result) const {
    const study::Coverage& coverage = result.coverage;
    nlohmann::ordered_json document{
        {"found", result.race.has_value()}, {"mode", search_.preemptions ? "exhaustive" : "random"},
        {"schedules", coverage.schedules},  {"choice_points", coverage.choicePoints},
        {"complete", coverage.complete},    {"cut_off", coverage.cutOff}};
    for (const Outcome outcome : {Outcome::Finished, Outcome::Deadlock, Outcome::Panic, Outcome::Stalled}) {
      document["outcomes"][nameOf(outcome)] = coverage.outcomes[outcome];
    }
    if (!result.race) return document;
    const Finding& finding = result.race->finding;
    document["race"] = {{"rule", numberOf(finding.rule)},     {"name", nameOf(finding.rule)},
                        {"message", findingMessage(finding)}, {"event", finding.at.index},
                        {"switches", result.race->switches},  {"story", storyLines(*result.race)}};
    addViolationJson(document["race"], finding);
    for (const study::StoryLine& line : result.race->story) {
      auto& each = document["race"]["story_events"].emplace_back();
      each["event"] = line.event;
      if (line.heldUp != kNoM) each["held_up"] = line.heldUp;
    }
    return document;
  }

  std::string path_, output_;
  std::vector<std::string> overrides_;
  std::int64_t runs_ = 0;
  std::int64_t preemptions_ = -1;
  study::Search search_{.threads = usableCpus()};
};

}  // namespace

std::unique_ptr<Command> exploreCommand() { return std::make_unique<ExploreCommand>(); }

}  // namespace gmpsim::cli
