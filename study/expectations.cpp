#include "study/expectations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/summary/summary_json.hpp"
#include "core/base/text.hpp"
#include "report/table.hpp"

namespace gmpsim {
namespace {

// `exact` spells out the nanoseconds, for when rounding would hide a difference.
std::string expectedValueText(const nlohmann::json& value, bool isTime, bool exact) {
  constexpr std::size_t kLongest = 80;
  if (value.is_number() && std::abs(value.get<double>()) < static_cast<double>(kForever)) {
    const auto number = value.get<double>();
    if (isTime)
      return exact ? formatCount(std::llround(number)) + " ns" : formatDuration(std::llround(number));
    if (number == std::floor(number)) return formatCount(std::llround(number));
  }
  const std::string text = value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return text.size() > kLongest && value.is_structured() ? fmt::format("{} values", value.size()) : text;
}

// A latency says little without the failures and the unfinished beside it.
std::string shortfallBeside(const std::string& path, const nlohmann::ordered_json& summary) {
  const nlohmann::ordered_json* subject = valueAt(summary, subjectOf(path));
  if (subject == nullptr || !isDurationPath(path)) return "";
  const std::string shortfall = formatShortfall(subject->at("errors"), subject->at("unfinished"));
  return shortfall.empty() ? "" : ", with " + shortfall;
}

ExpectationResult checkExpectation(const Expectation& expectation, const nlohmann::ordered_json& summary) {
  const nlohmann::ordered_json* at = valueAt(summary, expectation.path);
  const nlohmann::json found = at != nullptr ? nlohmann::json(*at) : nlohmann::json();
  const nlohmann::json exact =
      expectation.exact ? nlohmann::json::parse(*expectation.exact) : nlohmann::json();
  ExpectationResult result;
  result.path = expectation.path;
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
  const auto describe = [&](bool precisely) {
    const auto text = [&](const nlohmann::json& value) {
      return expectedValueText(value, isDurationPath(expectation.path), precisely);
    };
    result.found = at != nullptr ? text(found) : "absent: " + whatIsNear(summary, expectation.path);
    if (expectation.min && expectation.max) {
      result.wanted = fmt::format("from {} to {}", text(*expectation.min), text(*expectation.max));
    } else if (expectation.min) {
      result.wanted = "at least " + text(*expectation.min);
    } else {
      result.wanted = expectation.max ? "at most " + text(*expectation.max) : text(exact);
    }
  };
  describe(false);
  if (!result.met && result.wanted.find(result.found) != std::string::npos) describe(true);
  if (at != nullptr && certainty == Certainty::NoValues) result.found = "unknown, as none was completed";
  if (certainty == Certainty::LowerBound) result.found = "≥ " + result.found;
  if (at != nullptr) result.found += shortfallBeside(expectation.path, summary);
  return result;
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

std::string expectationsText(const std::vector<ExpectationResult>& results) {
  TextTable table("l");
  for (const ExpectationResult& result : results) {
    table.add({result.met ? "ok" : "FAILED", result.path,
               fmt::format("{} (expected {})", result.found, result.wanted)});
  }
  return table.text();
}

nlohmann::ordered_json expectationsJson(const std::vector<ExpectationResult>& results) {
  auto out = nlohmann::ordered_json::array();
  for (const ExpectationResult& result : results) {
    auto& each = out.emplace_back();
    each["path"] = result.path;
    each["met"] = result.met;
    each["wanted"] = result.wanted;
    each["found"] = result.found;
  }
  return out;
}

}  // namespace gmpsim
