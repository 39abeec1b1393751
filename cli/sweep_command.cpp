// gmpsim sweep: runs a scenario over a grid of settings, or merges the shards of such a sweep.
#include <fmt/core.h>

#include <filesystem>
#include <list>
#include <nlohmann/json.hpp>

#include "cli/command_list.hpp"
#include "core/base/cpus.hpp"
#include "core/base/error.hpp"
#include "core/base/output_file.hpp"
#include "core/json/document.hpp"
#include "core/trace/vocabulary.hpp"
#include "report/message.hpp"
#include "report/sweep_report.hpp"
#include "study/sweep/sweep_json.hpp"

namespace gmpsim::cli {
namespace {

std::string sweepJsonText(const study::Sweep& sweep) { return jsonText(study::sweepJson(sweep)); }

FileKind kindOfSweepOutput(const std::string& path) {
  if (path.ends_with(".csv")) return FileKind::SweepCsv;
  return path.ends_with(".svg") ? FileKind::Svg : FileKind::SweepJson;
}

Status statusOf(const study::Sweep& sweep) {
  Status status = Status::Fine;
  for (const auto& [number, run] : sweep.runs) {
    if (!run.outcome) return Status::Failed;
    if (run.outcome != Outcome::Finished) status = Status::Finding;
  }
  return status;
}

class SweepCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Run a scenario over a grid of settings and seeds, for a table and a plot",
            "gmpsim sweep scenarios/echo.json --vary runtime.gomaxprocs=1,2,4,8 --seeds 5 --svg echo.svg\n"
            "parallel gmpsim sweep scenarios/echo.json --vary clients.users.rate=1000,20000 --shard {}/2 -o "
            "part{}.json ::: 1 2\n"
            "gmpsim sweep --merge part1.json part2.json --csv echo.csv"};
  }

  void declare(Options& options) override {
    options.inputs("SCENARIO", paths_, "The scenario file; with --merge, the JSON of the shards");
    const auto takeAxis = [this](const std::string& text) {
      request_.axes.push_back(study::SweepAxis::parse(text));
    };
    options.custom("--vary", "PATH=A,B,C", takeAxis, "A setting and its values; several make a grid")
        .repeats = true;
    options.integer("--seeds", seeds_, 1, study::kMostSweepRuns,
                    "Seeds for each cell, from the scenario's upwards (3)");
    options.overrides(request_.overrides);
    options.list("--metric", "PATH", request_.metrics,
                 "A number of the summary to report, in place of the usual ones");
    options.jobs(request_.threads);
    const auto takeShard = [this](const std::string& text) { request_.shard = study::Shard::parse(text); };
    options.custom("--shard", "I/N", takeShard, "Make only the I-th of N parts of the runs");
    options.flag("--merge", merge_, "Join the results of all shards");
    const auto kind = [this] { return kindOfSweepOutput(output_); };
    options.output("-o,--output", "FILE", output_, kind, "Write JSON; or CSV or SVG, if the name ends so");
    options.output("--csv", "FILE", csv_, FileKind::SweepCsv, "Write the table as CSV");
    options.output("--svg", "FILE", svg_, FileKind::Svg, "Write a plot");
  }

  Status run(Console& console) override {
    checkUsage();
    request_.warn = [&console](const std::vector<std::string>& warnings) { console.warn(warnings); };
    // Opened first: a wrong path should not cost a long sweep.
    std::list<Output> outputs;
    if (!output_.empty()) outputs.emplace_back(output_, kindOfSweepOutput(output_));
    if (!csv_.empty()) outputs.emplace_back(csv_, FileKind::SweepCsv);
    if (!svg_.empty()) outputs.emplace_back(svg_, FileKind::Svg);

    Progress* progress = console.progress(say("progress.sweeping", "sweeping"));
    const study::Sweep sweep = merge_ ? study::mergeSweeps(paths_) : runCells(progress);
    for (Output& output : outputs) {
      if (progress->cancel) {
        keepFinishedRuns(console, sweep, output);
      } else {
        output.save(sweep);
      }
    }
    console.print(console.json() ? sweepJsonText(sweep) : sweepText(sweep));
    return statusOf(sweep);
  }

 private:
  static constexpr std::int64_t kUsualSeeds = 3;

  struct Output {
    Output(const std::string& path, FileKind format) : file(path), kind(format) {}

    [[nodiscard]] std::string render(const study::Sweep& sweep) const {
      if (kind == FileKind::SweepCsv) return sweepCsv(sweep);
      return kind == FileKind::Svg ? sweepSvg(sweep) : sweepJsonText(sweep);
    }
    void save(const study::Sweep& sweep) {
      file.write(render(sweep));
      file.commit();
    }

    OutputFile file;
    FileKind kind;
  };

  // Part of a sweep must not take the place of a whole one, so it goes beside a file that is there.
  static void keepFinishedRuns(Console& console, const study::Sweep& sweep, Output& output) {
    if (sweep.runs.empty()) return;
    const std::filesystem::path asked = output.file.path();
    std::filesystem::path path = asked;
    std::error_code ignored;
    for (int attempt = 1; !isStandardOutput(asked) && std::filesystem::is_regular_file(path, ignored);
         ++attempt) {
      path = std::filesystem::path(asked).replace_extension(
          fmt::format("interrupted-{}{}", attempt, asked.extension().string()));
    }
    if (path == asked) {
      output.save(sweep);
    } else {
      writeWholeFile(path, output.render(sweep));
    }
    console.note("gmpsim: " + keptRunsText(sweep, path.string()));
  }

  void checkUsage() const {
    const bool plans = !request_.axes.empty() || seeds_ != 0;
    if (merge_) {
      if (plans || !request_.overrides.empty() || !request_.metrics.empty() || request_.shard.count > 1) {
        throw Error(
            "--merge takes the settings, seeds and metrics from the shards; give only their files and the "
            "outputs");
      }
    } else if (paths_.size() > 1) {
      throw Error("sweep takes one scenario; to join shards, give --merge");
    } else if (!plans) {
      throw Error("there is nothing to sweep; give e.g. --vary runtime.gomaxprocs=1,2,4");
    }
  }

  study::Sweep runCells(Progress* progress) {
    request_.origin = paths_.front();
    request_.outputs = {output_, csv_, svg_};
    request_.scenario = readJsonFile(request_.origin);
    request_.seeds = static_cast<std::uint64_t>(seeds_ == 0 ? kUsualSeeds : seeds_);
    return study::runSweep(request_, progress);
  }

  std::vector<std::string> paths_;
  study::SweepRequest request_{.threads = usableCpus()};
  std::int64_t seeds_ = 0;
  bool merge_ = false;
  std::string output_, csv_, svg_;
};

}  // namespace

std::unique_ptr<Command> sweepCommand() { return std::make_unique<SweepCommand>(); }

}  // namespace gmpsim::cli
