// All that `validate` does: the invariants of a trace, and its comparison with a recorded one.
#pragma once

#include <optional>
#include <vector>

#include "analysis/open.hpp"
#include "analysis/trace_facts.hpp"
#include "study/compare/against.hpp"
#include "study/diff/figures.hpp"

namespace gmpsim {

struct CheckedTrace {
  TraceFacts facts;
  bool valid = false;  // it keeps the invariants
};

struct Validation {
  CheckedTrace trace;
  std::optional<CheckedTrace> recorded;
  std::vector<Finding> findings;
  ComparedRun faulty = ComparedRun::Trace;  // whose events the findings hold
  // Only if both traces are valid, and of one workload. In the figures, `a` is the recorded trace.
  std::optional<StepComparison> steps;
  std::vector<FigurePair> figures;

  [[nodiscard]] const TraceHeader& faultyHeader() const {
    return (faulty == ComparedRun::Recorded && recorded ? *recorded : trace).facts.header;
  }
};

Validation validateAlone(const TraceSource& trace);
// With a `tolerance`, each figure whose gap is larger is a finding too.
Validation validateAgainst(const TraceSource& trace, const TraceSource& recorded,
                           std::optional<double> tolerance);

}  // namespace gmpsim
