// gmpsim validate: the runtime's invariants on a trace, and its comparison with a recorded one.
#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/open.hpp"
#include "analysis/validate/validator.hpp"
#include "cli/analysis_json.hpp"
#include "cli/command_list.hpp"
#include "cli/trace_facts.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "report/finding_text.hpp"
#include "study/compare/against.hpp"

namespace gmpsim::cli {
namespace {

// One file, read once.
struct CheckedTrace {
  std::string path;
  TraceFacts facts;
  Validator validator;
  ActorLog actors;
  Summarizer summarizer;

  void read(Console& console, bool toCompare) {
    TeeSink all({&facts, &validator});
    if (toCompare) {
      all.add(actors);
      all.add(summarizer);
    }
    readTrace(path, all, console.progress("checking"));
    console.stopIfCancelled();
  }
};

// "1-14, 16, 17".
std::string ruleNumbersText(const std::vector<Rule>& rules) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < rules.size(); first = ++last) {
    while (last + 1 < rules.size() && numberOf(rules[last + 1]) == numberOf(rules[last]) + 1) ++last;
    text += (first == 0 ? "" : ", ") + std::to_string(numberOf(rules[first]));
    if (last > first) text += "-" + std::to_string(numberOf(rules[last]));
  }
  return text;
}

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
    options.input("TRACE", trace_.path, "A .gmpt, .jsonl or Go execution trace");
    options
        .input("--against", recorded_.path, "A trace of the same workload and seed, to compare step by step")
        .valueName = "RECORDED";
    options.custom(
        "--tolerance", "SHARE", [this](const std::string& text) { tolerance_ = parseShare(text); },
        "Also fail if a percentile or a counter differs by more than this share of the larger: 0.25 or 25%");
  }

  Status run(Console& console) override {
    const bool against = !recorded_.path.empty();
    if (tolerance_ && !against) throw Error("--tolerance needs --against");
    trace_.read(console, against);
    findings_ = trace_.validator.findings();
    if (against) compare(console);
    console.json() ? console.printJson(json()) : console.print(text());
    return findings_.empty() ? Status::Fine : Status::Finding;
  }

 private:
  void compare(Console& console) {
    recorded_.read(console, true);
    if (findings_.empty() && !recorded_.validator.valid()) {
      findings_ = recorded_.validator.findings();
      faulty_ = &recorded_;
    }
    if (!findings_.empty()) return;
    steps_ = compareSteps(trace_.actors, recorded_.actors);
    if (steps_->finding) findings_.push_back(*steps_->finding);
    if (steps_->finding && steps_->finding->rule == Rule::SameWorkload) return steps_.reset();
    figures_ = figuresOf(recorded_.summarizer.summary(), trace_.summarizer.summary());
    for (const FigurePair& figure : figures_) {
      if (!tolerance_ || figure.gap() <= *tolerance_) continue;
      findings_.push_back(
          {Rule::WithinTolerance, fmt::format("{} differs by {:.3g}%, and {:.3g}% is allowed", figure.path,
                                              figure.gap() * 100, *tolerance_ * 100)});
    }
  }

  [[nodiscard]] std::string text() const {
    std::string out;
    for (const CheckedTrace* each : {&trace_, &recorded_}) {
      if (each->path.empty()) continue;
      out += fmt::format("{}: {}, {} events, rules {}\n", printable(each->path),
                         each->validator.valid() ? "valid" : "invalid", formatCount(each->facts.events),
                         ruleNumbersText(rulesFor(each->facts.header.source)));
      if (each->facts.header.source == Source::Go)
        out += "note: Go records no queues, timers or pollDescs, so the other rules do not apply\n";
      for (const std::string& note : each->facts.header.notes) out += "note: " + printable(note) + '\n';
      if (each->facts.interrupted) out += "note: the run was interrupted, so the trace is partial\n";
    }
    if (steps_) {
      out += fmt::format(
          "compared {} of {} steps ({:.1f}%) of {} actors; timing changed the course of {}, and the end cut "
          "off {}\n\n",
          formatCount(steps_->compared), formatCount(steps_->steps), std::floor(steps_->share() * 1000) / 10,
          formatCount(steps_->actors), formatCount(steps_->stopped), formatCount(steps_->cutOff));
      out += figuresText(figures_, "recorded", "trace") + '\n';
      if (findings_.empty()) out += "the trace matches the recorded one\n";
    }
    if (!findings_.empty() && faulty_ == &recorded_) out += "in " + printable(recorded_.path) + ":\n";
    return out + findingsText(findings_, faulty_->facts.header);
  }

  [[nodiscard]] nlohmann::ordered_json json() const {
    nlohmann::ordered_json out;
    out["valid"] = findings_.empty();
    out["events"] = trace_.facts.events;
    out["source"] = nameOf(trace_.facts.header.source);
    out["partial"] = trace_.facts.partial();
    out["notes"] = trace_.facts.header.notes;
    for (const Rule rule : rulesFor(trace_.facts.header.source)) out["rules"].push_back(numberOf(rule));
    auto& list = out["findings"] = nlohmann::ordered_json::array();
    for (const Finding& finding : findings_) {
      auto& each = list.emplace_back();
      each["rule"] = numberOf(finding.rule);
      each["name"] = nameOf(finding.rule);
      each["message"] = finding.message;
      each["file"] = faulty_->path;
      each["event"] = finding.at.index == kNoEvent ? nullptr : eventJson(finding.at, faulty_->facts.header);
      auto& leadUp = each["lead_up"] = nlohmann::ordered_json::array();
      for (const IndexedEvent& event : finding.leadUp)
        leadUp.push_back(eventJson(event, faulty_->facts.header));
    }
    if (!steps_) return out;
    auto& against = out["against"];
    against["actors"] = steps_->actors;
    against["steps"] = steps_->steps;
    against["compared"] = steps_->compared;
    against["share"] = steps_->share();
    against["stopped"] = steps_->stopped;
    against["cut_off"] = steps_->cutOff;
    against["figures"] = figuresJson(figures_, "recorded", "trace");
    return out;
  }

  CheckedTrace trace_;
  CheckedTrace recorded_;
  std::optional<double> tolerance_;
  std::vector<Finding> findings_;
  const CheckedTrace* faulty_ = &trace_;
  std::optional<StepComparison> steps_;
  std::vector<FigurePair> figures_;
};

}  // namespace

std::unique_ptr<Command> validateCommand() { return std::make_unique<ValidateCommand>(); }

}  // namespace gmpsim::cli
