// gmpsim run: runs a scenario, prints its summary and checks its expectations.

#include <optional>

#include "cli/command_list.hpp"
#include "cli/print_summary.hpp"
#include "core/base/cpus.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/trace/files.hpp"
#include "real/machine.hpp"
#include "real/run.hpp"
#include "report/message.hpp"
#include "report/status_text.hpp"
#include "sim/simulate.hpp"
#include "study/expectations.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::cli {
namespace {

class RunCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Run a scenario, print its summary and check its expectations",
            "gmpsim run scenarios/echo.json\n"
            "gmpsim run scenarios/echo.json --set runtime.gomaxprocs=1 --seed 7 -o echo.gmpt"};
  }

  void declare(Options& options) override {
    options.input("SCENARIO", path_, "The scenario file");
    options.flag("--real", real_, "Run on real threads and sockets, and check expect_real");
    options.overrides(overrides_);
    options.output("-o,--output", "TRACE", output_, FileKind::Trace, "Write the trace: .gmpt or .jsonl");
    options.choice("--to", enumNames<TraceFormat>(), format_,
                   "The trace's format, if its name does not tell");
  }

  Status run(Console& console) override {
    if (!format_.empty() && output_.empty())
      throw Error("--to gives the format of the trace, but none is written; give -o TRACE too");
    const Scenario scenario = loadScenario(path_, overrides_);
    console.warn(scenario.warnings);
    for (const std::string& file : scenario.files) refuseToOverwrite(file, output_);
    if (real_) {
      refuseImpossiblePaths(scenario.expect, scenario, printable(path_) + ": expect");
    } else {
      refuseImpossiblePaths(scenario.expectReal, scenario, printable(path_) + ": expect_real");
    }
    Summarizer summarizer;
    TeeSink sinks({&summarizer});
    std::optional<TraceFile> file;
    if (!output_.empty()) sinks.add(file.emplace(output_, format()));
    if (real_) {
      console.note("gmpsim: " + actualMachineText(usableCpus(), real::cpuQuota()));
      real::run(scenario, sinks, console.progress(say("progress.running", "running")));
    } else {
      sim::simulate(scenario, sinks, console.progress(say("progress.simulating", "simulating")));
    }
    return printSummary(console, summarizer.summary(), real_ ? scenario.expectReal : scenario.expect);
  }

 private:
  [[nodiscard]] TraceFormat format() const {
    if (format_.empty() && output_.ends_with(".json")) {
      throw Error(printable(output_) +
                  ": a trace ends in .gmpt or .jsonl; `gmpsim convert` makes Chrome's .json from one");
    }
    return formatByEnding(format_.empty() ? output_ : '.' + format_);
  }

  std::string path_, output_, format_;
  std::vector<std::string> overrides_;
  bool real_ = false;
};

}  // namespace

std::unique_ptr<Command> runCommand() { return std::make_unique<RunCommand>(); }

}  // namespace gmpsim::cli
