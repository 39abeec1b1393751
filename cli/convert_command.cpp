// gmpsim convert: writes a trace in another format.
#include <nlohmann/json.hpp>

#include "analysis/open.hpp"
#include "analysis/trace_facts.hpp"
#include "cli/command_list.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/trace/files.hpp"
#include "report/export/chrome.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/status_text.hpp"

namespace gmpsim::cli {
namespace {

class ConvertCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Write a trace in another format",
            "gmpsim convert echo.gmpt echo.jsonl\ngmpsim convert echo.gmpt - --to jsonl | jq .kind"};
  }

  void declare(Options& options) override {
    options.input("IN", input_, "A .gmpt, .jsonl or Go execution trace");
    const auto kind = [this] { return format() == "chrome" ? FileKind::ChromeTrace : FileKind::Trace; };
    options.output("OUT", "", output_, kind, "The file to write; - is standard output");
    options.choice("--to", {"gmpt", "jsonl", "chrome"}, format_,
                   "The format; by default, told by OUT's ending");
    options.range(range_);
  }

  Status run(Console& console) override {
    format_ = format();
    OutputFile out(output_);
    const std::unique_ptr<TraceSink> writer = makeWriter(out);
    TraceFacts facts;
    TeeSink sinks({writer.get(), &facts});
    readTrace(input_, sinks, console.progress(say("progress.converting", "converting")), range_);
    console.stopIfCancelled();
    out.commit();
    report(console, facts);
    return Status::Fine;
  }

 private:
  [[nodiscard]] std::string format() const {
    if (!format_.empty()) return format_;
    if (output_.ends_with(".gmpt")) return "gmpt";
    if (output_.ends_with(".jsonl")) return "jsonl";
    if (output_.ends_with(".json")) return "chrome";
    throw Error(printable(output_) +
                ": the name does not tell the format; end it in .gmpt, .jsonl or .json, or give --to");
  }

  [[nodiscard]] std::unique_ptr<TraceSink> makeWriter(OutputFile& out) const {
    if (format_ == "chrome") return makeChromeWriter(out);
    return makeTraceWriter(out, formatByEnding('.' + format_));
  }

  void report(Console& console, const TraceFacts& facts) const {
    if (console.json()) {
      nlohmann::ordered_json document;
      document["output"] = output_;
      document["format"] = format_;
      document["events"] = facts.events;
      document["partial"] = facts.partial();
      document["notes"] = facts.header.notes;
      return console.printJson(document);
    }
    console.print(convertedText(facts.events, output_, format_) + '\n');
    if (!facts.partial()) return;
    for (const std::string& note : facts.header.notes) console.note(noteText(note));
  }

  std::string input_, output_, format_;
  TimeRange range_;
};

}  // namespace

std::unique_ptr<Command> convertCommand() { return std::make_unique<ConvertCommand>(); }

}  // namespace gmpsim::cli
