#include "study/compare/validation.hpp"

#include "analysis/validate/validator.hpp"

namespace gmpsim {
namespace {

// Reads the trace once, for the validator and for the `others`.
CheckedTrace checkTrace(const TraceSource& source, Validator& validator, TeeSink others = TeeSink()) {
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
    return checkTrace(source, validator, TeeSink({&actors, &summarizer}));
  }
};

}  // namespace

Validation validateAlone(const TraceSource& trace) {
  Validator validator;
  Validation result{checkTrace(trace, validator)};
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
