// gmpsim diff: what differs between two runs, and where they first diverge.

#include <nlohmann/json.hpp>

#include "analysis/open.hpp"
#include "cli/analysis_json.hpp"
#include "cli/command_list.hpp"
#include "report/diff_text.hpp"
#include "report/message.hpp"
#include "study/diff/diff.hpp"

namespace gmpsim::cli {
namespace {

constexpr std::array<const char*, 2> kSideKeys{"a", "b"};

class DiffCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Put two runs side by side, and find where they first diverge",
            "gmpsim diff before.gmpt after.gmpt\ngmpsim diff simulated.gmpt real.gmpt --json"};
  }

  void declare(Options& options) override {
    options.input("A", paths_[0], "A .gmpt, .jsonl or Go execution trace");
    options.input("B", paths_[1], "Another");
    options.range(range_);
  }

  Status run(Console& console) override {
    Progress* progress = console.progress(say("progress.reading", "reading"));
    const RunDiff diff = diffRuns([&](TraceSink& sink) { readTrace(paths_[0], sink, progress, range_); },
                                  [&](TraceSink& sink) { readTrace(paths_[1], sink, progress, range_); });
    console.stopIfCancelled();
    if (console.json()) {
      console.printJson(json(diff));
    } else {
      console.print(diffText(diff, paths_));
    }
    return Status::Fine;
  }

 private:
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
      const Verdict& verdict = diff.verdicts[side];
      run["culprits_of"] = verdict.population ? populationJson(*verdict.population) : nullptr;
      run["culprits"] = culpritsJson(verdict.culprits, diff.headers[side].names);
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
    auto& divergence = out["parting"];
    if (!diff.divergence.found()) return out;
    divergence["decisions_before"] = diff.divergence.agreed;
    for (std::size_t side = 0; side < 2; ++side) {
      const auto& next = diff.divergence.next[side];
      divergence[kSideKeys[side]] = next ? eventJson(*next, diff.headers[side]) : nullptr;
    }
    return out;
  }

  std::array<std::string, 2> paths_;
  TimeRange range_;
};

}  // namespace

std::unique_ptr<Command> diffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace gmpsim::cli
