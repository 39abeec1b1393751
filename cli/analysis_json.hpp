// The pieces of JSON that validate, explain and diff have in common.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "analysis/explain/explanation.hpp"
#include "analysis/validate/rules.hpp"
#include "study/diff/figures.hpp"

namespace gmpsim::cli {

// {"index", "t", "kind", "text"}.
nlohmann::ordered_json eventJson(const IndexedEvent& event, const TraceHeader& header);
// Every cause, zero or not.
nlohmann::ordered_json partsJson(const Parts& parts);
nlohmann::ordered_json populationJson(const Population& population);
nlohmann::ordered_json culpritsJson(const std::vector<Culprit>& culprits, const Names& names);
// A list of {"path", a, b}.
nlohmann::ordered_json figuresJson(const std::vector<FigurePair>& figures, const char* a, const char* b);

}  // namespace gmpsim::cli
