// gmpsim replay: re-executes a recorded run, and prints its summary or where it parts from the trace.
#include <nlohmann/json.hpp>

#include "analysis/open.hpp"
#include "cli/command_list.hpp"
#include "cli/print_summary.hpp"
#include "core/base/text.hpp"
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
    Progress* progress = console.progress("replaying");
    const auto parting =
        sim::replay([&](TraceSink& sink) { readTrace(path_, sink, progress); }, path_, summarizer);
    if (parting) return printParting(console, *parting);
    console.stopIfCancelled();
    console.note("gmpsim: the replay agrees with every event of the trace");
    return printSummary(console, summarizer.summary());
  }

 private:
  Status printParting(Console& console, const sim::Parting& parting) const {
    if (console.json()) {
      console.printJson(
          {{"parted",
            {{"event", parting.event}, {"recorded", parting.recorded}, {"replayed", parting.replayed}}}});
    } else {
      console.print(printable(path_) + ": the replay parts from the trace at event " +
                    std::to_string(parting.event) + "\n  recorded: " + parting.recorded +
                    "\n  replayed: " + parting.replayed +
                    "\nThe trace has been changed, or was recorded by a runtime that behaves differently.\n");
    }
    return Status::Finding;
  }

  std::string path_;
};

}  // namespace

std::unique_ptr<Command> replayCommand() { return std::make_unique<ReplayCommand>(); }

}  // namespace gmpsim::cli
