// gmpsim stats: the summary of a run, from its trace.
#include "analysis/open.hpp"
#include "cli/command_list.hpp"
#include "cli/print_summary.hpp"
#include "report/message.hpp"

namespace gmpsim::cli {
namespace {

class StatsCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Print the summary of a trace", "gmpsim stats echo.gmpt\ngmpsim stats trace.out --json"};
  }

  void declare(Options& options) override {
    options.input("TRACE", path_, "A .gmpt, .jsonl or Go execution trace");
    options.range(range_);
  }

  Status run(Console& console) override {
    Summarizer summarizer;
    readTrace(path_, summarizer, console.progress(say("progress.reading", "reading")), range_);
    return printSummary(console, summarizer.summary());
  }

 private:
  std::string path_;
  TimeRange range_;
};

}  // namespace

std::unique_ptr<Command> statsCommand() { return std::make_unique<StatsCommand>(); }

}  // namespace gmpsim::cli
