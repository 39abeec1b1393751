#include "study/expectations.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "study/summary_paths.hpp"

namespace gmpsim {
namespace {

ExpectationResult checkExpectation(const Expectation& expectation, const nlohmann::ordered_json& summary) {
  const nlohmann::ordered_json* at = valueAt(summary, expectation.path);
  const nlohmann::json found = at != nullptr ? nlohmann::json(*at) : nlohmann::json();
  const nlohmann::json exact =
      expectation.exact ? nlohmann::json::parse(*expectation.exact) : nlohmann::json();
  ExpectationResult result{expectation};
  if (expectation.exact) {
    result.met = at != nullptr && found == exact;
  } else if (found.is_number()) {
    const auto number = found.get<double>();
    result.met = number >= expectation.min.value_or(number) && number <= expectation.max.value_or(number);
  }
  // What is only known from below can meet a minimum, and nothing else.
  const Certainty certainty = certaintyAt(summary, expectation.path);
  if (certainty == Certainty::NoValues) result.met = false;
  if (certainty == Certainty::LowerBound && (expectation.exact || expectation.max)) result.met = false;
  result.certainty = certainty;
  if (at == nullptr) {
    result.nearest = nearestValue(summary, expectation.path);
    return result;
  }
  result.found = found.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const nlohmann::ordered_json* subject = valueAt(summary, subjectOf(expectation.path));
  if (subject != nullptr && isDurationPath(expectation.path)) {
    result.failed = subject->at("errors");
    result.unfinished = subject->at("unfinished");
  }
  return result;
}

// How long the lists of a summary are is known only after the run. So any entry of a list counts as its
// first, or as the list itself if that is empty.
std::string withoutListIndex(const nlohmann::ordered_json& blank, const std::string& path) {
  for (std::size_t dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
    const std::string list = path.substr(0, dot);
    const nlohmann::ordered_json* value = valueAt(blank, list);
    if (value == nullptr || !value->is_array()) continue;
    const std::size_t end = std::min(path.find_first_not_of("0123456789", dot + 1), path.size());
    if (end == dot + 1) return path;
    return value->empty() ? list : list + ".0" + path.substr(end);
  }
  return path;
}

}  // namespace

std::vector<ExpectationResult> checkExpectations(const std::vector<Expectation>& expectations,
                                                 const Summary& summary) {
  std::vector<ExpectationResult> results;
  if (expectations.empty()) return results;
  const nlohmann::ordered_json document = summaryJson(summary);
  results.reserve(expectations.size());
  for (const Expectation& expectation : expectations)
    results.push_back(checkExpectation(expectation, document));
  return results;
}

bool allMet(const std::vector<ExpectationResult>& results) {
  return std::all_of(results.begin(), results.end(),
                     [](const ExpectationResult& result) { return result.met; });
}

void refuseImpossiblePaths(const std::vector<Expectation>& expectations, const Scenario& scenario,
                           const std::string& place) {
  if (expectations.empty()) return;
  Summary blank = blankSummary(scenario);
  blank.marks.emplace_back();
  const nlohmann::ordered_json document = summaryJson(blank);
  for (const Expectation& expectation : expectations) {
    const std::string path = withoutListIndex(document, expectation.path);
    if (valueAt(document, path) != nullptr) continue;
    throw Error(place + ": no run could give " + inQuotes(expectation.path) + ", because " +
                whyAbsent(document, path));
  }
}

}  // namespace gmpsim
