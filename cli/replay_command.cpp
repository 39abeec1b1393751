// gmpsim replay: re-executes a recorded run, and prints its summary or where it parts from the trace.
#include <nlohmann/json.hpp>

#include "analysis/open.hpp"
#include "cli/command_list.hpp"
#include "cli/print_summary.hpp"
#include "report/message.hpp"
#include "report/replay_text.hpp"
#include "sim/replay.hpp"

namespace gmpsim::cli {
namespace {

class ReplayCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Re-execute a recorded run, decision for decision, and print its summary",
            "gmpsim run scenarios/echo.json --real -o echo.gmpt\ngmpsim replay echo.gmpt"};
  }

  void declare(Options& options) override { options.input("TRACE", path_, "A .gmpt or .jsonl trace"); }

  Status run(Console& console) override {
    Summarizer summarizer;
    Progress* progress = console.progress(say("progress.replaying", "replaying"));
    const auto divergence =
        sim::replay([&](TraceSink& sink) { readTrace(path_, sink, progress); }, path_, summarizer);
    if (divergence) return printDivergence(console, *divergence);
    console.stopIfCancelled();
    console.note(replayAgreesText());
    return printSummary(console, summarizer.summary());
  }

 private:
  Status printDivergence(Console& console, const sim::Divergence& divergence) const {
    if (console.json()) {
      console.printJson({{"parted",
                          {{"event", divergence.place},
                           {"recorded", recordedText(divergence)},
                           {"replayed", replayedText(divergence)}}}});
    } else {
      console.print(divergenceText(divergence, path_));
    }
    return Status::Finding;
  }

  std::string path_;
};

}  // namespace

std::unique_ptr<Command> replayCommand() { return std::make_unique<ReplayCommand>(); }

}  // namespace gmpsim::cli
