// Two runs side by side: their settings, figures and causes of latency, and where they first diverge.
//
// The problem. A changed setting moves thousands of events, and a list of them says nothing. A reader wants
// to know what was changed, what came of it, and which decision of the scheduler was the first to go
// otherwise.
//
// The protocol. Each trace is read once, on a thread of its own, into a summary and a history. Settings are
// matched by their path in the scenario, figures by their path in the summary, and requests and spans by
// name, so that the runs need not share a workload. Meanwhile both feed their scheduling decisions, without
// times, to one DivergenceFinder, which keeps only the lead that one reader has over the other.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "analysis/open.hpp"
#include "study/diff/divergence.hpp"
#include "study/diff/figures.hpp"

namespace gmpsim {

struct SettingPair {
  std::string path;                                // in the scenario
  std::array<std::optional<std::string>, 2> json;  // none where it is not written
};

// One culprit in both runs, or in the one whose tail it has a part in.
using CulpritPair = std::array<std::optional<Culprit>, 2>;

struct RunDiff {
  std::array<TraceHeader, 2> headers;
  std::array<Summary, 2> summaries;
  std::array<Verdict, 2> verdicts;
  std::vector<CulpritPair> culprits;  // the largest change in time first
  std::vector<SettingPair> settings;  // those that differ
  std::vector<FigurePair> figures;
  std::vector<std::array<std::optional<Population>, 2>> populations;  // matched by name
  Divergence divergence;

  [[nodiscard]] bool identical() const { return summaries[0].digest == summaries[1].digest; }
};

// Runs the two sources at once, on two threads.
RunDiff diffRuns(const TraceSource& a, const TraceSource& b);
RunDiff diffRuns(const Trace& a, const Trace& b);

}  // namespace gmpsim
