// gmpsim explain: where the time of the slowest requests and spans went, and who is responsible.
#include <nlohmann/json.hpp>

#include "analysis/explain/recorder.hpp"
#include "analysis/open.hpp"
#include "cli/command_list.hpp"
#include "cli/explain_json.hpp"
#include "report/explain_text.hpp"
#include "report/message.hpp"

namespace gmpsim::cli {
namespace {

class ExplainCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Name the code that made the slowest requests slow, and split their time by cause",
            "gmpsim explain server.trace\ngmpsim explain echo.gmpt --slowest 100 --json"};
  }

  void declare(Options& options) override {
    options.input("TRACE", path_, "A .gmpt, .jsonl or Go execution trace");
    options.range(range_);
    options.integer("--slowest", slowest_, 0, INT64_MAX,
                    "How many requests, spans, waits and stops to show (5)");
  }

  Status run(Console& console) override {
    HistorySink sink;
    readTrace(path_, sink, console.progress(say("progress.reading", "reading")), range_);
    console.stopIfCancelled();
    const Explanation explanation = explain(sink.history, static_cast<std::size_t>(slowest_));
    if (console.json()) {
      console.printJson(explanationJson(sink.history, explanation));
    } else {
      console.print(explanationText(sink.history, explanation));
    }
    return Status::Fine;
  }

 private:
  std::string path_;
  TimeRange range_;
  std::int64_t slowest_ = 5;
};

}  // namespace

std::unique_ptr<Command> explainCommand() { return std::make_unique<ExplainCommand>(); }

}  // namespace gmpsim::cli
