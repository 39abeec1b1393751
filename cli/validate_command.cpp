// gmpsim validate: the runtime's invariants on a trace, and its comparison with a recorded one.
#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/open.hpp"
#include "cli/analysis_json.hpp"
#include "cli/command_list.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "report/finding_text.hpp"
#include "report/finding_values.hpp"
#include "report/message.hpp"
#include "report/validation_text.hpp"

namespace gmpsim::cli {
namespace {

double parseShare(const std::string& text) {
  double value = 0;
  const bool percent = text.ends_with('%');
  const char* end = text.data() + text.size() - (percent ? 1 : 0);
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(value) || value < 0) {
    throw Error(fmt::format("\"{}\" is not a share; write e.g. 0.25 or 25%", printable(text)));
  }
  const double share = percent ? value / 100 : value;
  if (share < 1) return share;
  throw Error(fmt::format("{} could never fail, since two figures differ by at most 100% of the larger; {}",
                          text,
                          !percent && value < 100 ? fmt::format("did you mean {}%?", text)
                                                  : "50% allows a factor of two, and 90% a factor of ten"));
}

class ValidateCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"Check a trace's invariants, and compare it with a recorded one",
            "gmpsim validate echo.gmpt\ngmpsim validate real.gmpt --against traces/echo.gmpt"};
  }

  void declare(Options& options) override {
    options.input("TRACE", path_, "A .gmpt, .jsonl or Go execution trace");
    options
        .input("--against", recordedPath_, "A trace of the same workload and seed, to compare step by step")
        .valueName = "RECORDED";
    options.custom(
        "--tolerance", "SHARE", [this](const std::string& text) { tolerance_ = parseShare(text); },
        "Also fail if a percentile or a counter differs by more than this share of the larger: 0.25 or 25%");
    options.range(range_);
  }

  Status run(Console& console) override {
    const bool against = !recordedPath_.empty();
    if (tolerance_ && !against) throw Error("--tolerance needs --against");
    const auto reading = [this, &console](const std::string& path) -> TraceSource {
      return [this, &console, &path](TraceSink& sink) {
        readTrace(path, sink, console.progress(say("progress.checking", "checking")), range_);
        console.stopIfCancelled();
      };
    };
    const Validation result = against ? validateAgainst(reading(path_), reading(recordedPath_), tolerance_)
                                      : validateAlone(reading(path_));
    if (console.json()) {
      console.printJson(json(result));
    } else {
      console.print(validationText(result, path_, recordedPath_));
    }
    return result.findings.empty() ? Status::Fine : Status::Finding;
  }

 private:
  [[nodiscard]] nlohmann::ordered_json json(const Validation& result) const {
    nlohmann::ordered_json out;
    out["valid"] = result.findings.empty();
    out["events"] = result.trace.facts.events;
    out["source"] = nameOf(result.trace.facts.header.source);
    out["partial"] = result.trace.facts.partial();
    out["notes"] = result.trace.facts.header.notes;
    for (const Rule rule : rulesFor(result.trace.facts.header)) out["rules"].push_back(numberOf(rule));
    out["findings"] = nlohmann::ordered_json::array();
    for (const Finding& finding : result.findings) {
      auto& each = out["findings"].emplace_back();
      each["rule"] = numberOf(finding.rule);
      each["name"] = nameOf(finding.rule);
      each["message"] = findingMessage(finding);
      addViolationJson(each, finding);
      each["file"] = result.faulty == ComparedRun::Recorded ? recordedPath_ : path_;
      each["event"] = finding.at.index == kNoEvent ? nullptr : eventJson(finding.at, result.faultyHeader());
      each["lead_up"] = nlohmann::ordered_json::array();
      for (const IndexedEvent& event : finding.leadUp)
        each["lead_up"].push_back(eventJson(event, result.faultyHeader()));
    }
    if (!result.steps) return out;
    auto& against = out["against"];
    against["actors"] = result.steps->actors;
    against["steps"] = result.steps->steps;
    against["compared"] = result.steps->compared;
    against["share"] = result.steps->share();
    against["stopped"] = result.steps->stopped;
    against["cut_off"] = result.steps->cutOff;
    against["figures"] = figuresJson(result.figures, "recorded", "trace");
    return out;
  }

  std::string path_, recordedPath_;
  std::optional<double> tolerance_;
  TimeRange range_;
};

}  // namespace

std::unique_ptr<Command> validateCommand() { return std::make_unique<ValidateCommand>(); }

}  // namespace gmpsim::cli
