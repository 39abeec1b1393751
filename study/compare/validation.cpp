#include "study/compare/validation.hpp"

#include "analysis/validate/validator.hpp"
#include "core/base/error.hpp"

namespace gmpsim {
namespace {

// A cut restates who runs where, which is all that the rules for a Go trace need. The others follow each
// decision of the scheduler from the start, and so does a comparison of steps.
class CutRefuser final : public TraceSink {
 public:
  explicit CutRefuser(bool needsWhole) : needsWhole_(needsWhole) {}

  void begin(const TraceHeader& header) override {
    if (needsWhole_ && !header.range.isWhole())
      throw Error("a cut cannot be compared step by step; --against needs two whole traces");
    if (header.range.from != 0 && header.source != Source::Go)
      throw Error(
          "this cut lacks the beginning of its run, on which the rules depend; validate the whole trace");
  }
  void write(std::span<const Event> /*events*/) override {}

 private:
  bool needsWhole_;
};

// Reads the trace once, for the validator and for the `others`.
CheckedTrace checkTrace(const TraceSource& source, Validator& validator, TeeSink others) {
  CheckedTrace checked;
  others.add(checked.facts);
  others.add(validator);
  source(others);
  checked.valid = validator.valid();
  return checked;
}

struct ComparisonSide {
  Validator validator;
  ActorLog actors;
  Summarizer summarizer;

  CheckedTrace read(const TraceSource& source) {
    CutRefuser refuser(true);
    return checkTrace(source, validator, TeeSink({&refuser, &actors, &summarizer}));
  }
};

}  // namespace

Validation validateAlone(const TraceSource& trace) {
  Validator validator;
  CutRefuser refuser(false);
  Validation result{checkTrace(trace, validator, TeeSink({&refuser}))};
  result.findings = validator.findings();
  return result;
}

Validation validateAgainst(const TraceSource& trace, const TraceSource& recorded,
                           std::optional<double> tolerance) {
  ComparisonSide mine;
  ComparisonSide theirs;
  Validation result{mine.read(trace), theirs.read(recorded)};
  result.findings = mine.validator.findings();
  if (mine.validator.valid() && !theirs.validator.valid()) {
    result.findings = theirs.validator.findings();
    result.faulty = ComparedRun::Recorded;
  }
  if (!result.findings.empty()) return result;

  const StepComparison steps = compareSteps(mine.actors, theirs.actors);
  if (steps.finding) result.findings.push_back(*steps.finding);
  if (steps.finding && steps.finding->rule == Rule::SameWorkload) return result;
  result.steps = steps;
  result.figures = figuresOf(theirs.summarizer.summary(), mine.summarizer.summary());
  for (const FigurePair& figure : result.figures) {
    if (!tolerance || figure.gap() <= *tolerance) continue;
    result.findings.push_back(findingOf(Violation::OutsideTolerance,
                                        {figure.path, ShareValue{figure.gap()}, ShareValue{*tolerance}}));
  }
  return result;
}

}  // namespace gmpsim
