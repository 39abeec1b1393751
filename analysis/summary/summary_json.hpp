// A summary as JSON. Its dotted paths are the names by which scripts, expectations and sweeps know each
// figure.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/summary/summary.hpp"

namespace gmpsim {

nlohmann::ordered_json summaryJson(const Summary& summary);

// The value at a dotted path ("marks.0.label"), or null if there is none.
const nlohmann::ordered_json* valueAt(const nlohmann::ordered_json& document, std::string_view path);
// How far the number at a path can be taken at its word. The figures of an empty distribution are all 0.
enum class Certainty : std::uint8_t { Known, LowerBound, NoValues };
Certainty certaintyAt(const nlohmann::ordered_json& summary, const std::string& path);
// "clients.users" or "spans.query" for a path under one of those, and otherwise nothing.
std::string subjectOf(std::string_view path);
// For a path that is absent, what the longest part of it that exists has to offer.
struct NearestValue {
  std::string path;                    // empty for the whole summary
  std::optional<std::size_t> entries;  // none for a single value
  std::vector<std::string> keys;       // of an object
};
NearestValue nearestValue(const nlohmann::ordered_json& summary, const std::string& path);
// Whether the value at that path of a summary is in nanoseconds.
bool isDurationPath(std::string_view path);

}  // namespace gmpsim
