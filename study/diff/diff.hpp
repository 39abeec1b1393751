// Two runs side by side: their settings, figures and causes of latency, and where they first part.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "analysis/open.hpp"
#include "study/diff/figures.hpp"
#include "study/diff/parting.hpp"

namespace gmpsim {

struct SettingPair {
  std::string path;                                // in the scenario
  std::array<std::optional<std::string>, 2> json;  // none where it is not written
};

struct RunDiff {
  std::array<TraceHeader, 2> headers;
  std::array<Summary, 2> summaries;
  std::vector<SettingPair> settings;  // those that differ
  std::vector<FigurePair> figures;
  std::vector<std::array<std::optional<Population>, 2>> populations;  // matched by name
  Parting parting;

  [[nodiscard]] bool identical() const { return summaries[0].digest == summaries[1].digest; }
};

// Runs the two sources at once, on two threads.
RunDiff diffRuns(const TraceSource& a, const TraceSource& b);
RunDiff diffRuns(const Trace& a, const Trace& b);

}  // namespace gmpsim
