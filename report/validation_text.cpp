#include "report/validation_text.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "report/diff_text.hpp"
#include "report/finding_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"

namespace gmpsim {
namespace {

// "1-14, 16-17".
std::string ruleNumbersText(const std::vector<Rule>& rules) {
  std::vector<std::string> ranges;
  std::size_t first = 0;
  for (std::size_t last = 0; last < rules.size(); ++last) {
    if (last + 1 < rules.size() && numberOf(rules[last + 1]) == numberOf(rules[last]) + 1) continue;
    ranges.push_back(last == first ? std::to_string(numberOf(rules[last]))
                                   : fmt::format("{}-{}", numberOf(rules[first]), numberOf(rules[last])));
    first = last + 1;
  }
  return listText(ranges);
}

std::string checkedTraceText(const CheckedTrace& trace, const std::string& path) {
  const TraceHeader& header = trace.facts.header;
  const std::string events = formatCount(trace.facts.events);
  const std::string rules = ruleNumbersText(rulesFor(header));
  std::string out =
      trace.valid
          ? say("validate.valid", "{}: valid, {} events, rules {}", printable(path), events, rules)
          : say("validate.invalid", "{}: invalid, {} events, rules {}", printable(path), events, rules);
  out += '\n';
  if (header.source == Source::Go)
    out += noteText(say("validate.go_trace",
                        "Go records no queues, timers or pollDescs, so the other rules do not apply")) +
           '\n';
  for (const std::string& note : notesWithCut(header.notes, header.range)) out += noteText(note) + '\n';
  if (trace.facts.interrupted)
    out += noteText(say("validate.interrupted", "the run was interrupted, so the trace is partial")) + '\n';
  return out;
}

std::string comparedStepsText(const StepComparison& steps) {
  const double percent = std::floor(steps.share() * 1000) / 10;  // so that 100.0% means all
  return say("validate.compared",
             "compared {} of {} steps ({:.1f}%) of {} actors; timing changed the course of {}, and the end "
             "cut off {}",
             formatCount(steps.compared), formatCount(steps.steps), percent, formatCount(steps.actors),
             formatCount(steps.stopped), formatCount(steps.cutOff));
}

}  // namespace

std::string validationText(const Validation& validation, const std::string& path,
                           const std::string& recordedPath) {
  std::string out = checkedTraceText(validation.trace, path);
  if (validation.recorded) out += checkedTraceText(*validation.recorded, recordedPath);
  if (validation.steps) {
    out += comparedStepsText(*validation.steps) + "\n\n";
    out +=
        figuresText(validation.figures, say("heading.recorded", "recorded"), say("heading.trace", "trace")) +
        '\n';
    if (validation.findings.empty())
      out += say("validate.matches", "the trace matches the recorded one") + '\n';
  }
  if (validation.faulty == ComparedRun::Recorded)
    out += say("validate.in_file", "in {}:", printable(recordedPath)) + '\n';
  return out + findingsText(validation.findings, validation.faultyHeader());
}

}  // namespace gmpsim
