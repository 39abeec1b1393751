#include "report/expectation_text.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "report/estimate_text.hpp"
#include "report/message.hpp"
#include "report/phrases.hpp"
#include "report/table.hpp"

namespace gmpsim {
namespace {

enum class TimePrecision : std::uint8_t { Rounded, Nanoseconds };

struct ExpectationWords {
  std::string wanted;  // "from 3.00 ms to 15.0 ms"
  std::string found;   // "5.21 ms"
};

std::string expectedValueText(const nlohmann::json& value, const std::string& path, TimePrecision precision) {
  constexpr std::size_t kLongest = 80;
  if (value.is_number() && std::abs(value.get<double>()) < static_cast<double>(kForever)) {
    const auto number = value.get<double>();
    const std::int64_t whole = std::llround(number);
    if (isDurationPath(path))
      return precision == TimePrecision::Rounded ? formatDuration(whole) : formatCount(whole) + " ns";
    if (number == std::floor(number)) return formatCount(whole);
  }
  const std::string text = value.dump();
  return text.size() > kLongest && value.is_structured() ? counted::values(value.size()) : text;
}

std::string absenceText(const NearestValue& nearest) {
  constexpr std::size_t kMostKeys = 30;
  const std::string place = nearest.path.empty() ? say("noun.summary", "the summary") : nearest.path;
  if (!nearest.entries) return say("expect.absent.single_value", "absent: {} is a single value", place);
  if (!nearest.keys.empty() && nearest.keys.size() <= kMostKeys)
    return say("expect.absent.keys", "absent: {} has {}", place, listText(nearest.keys));
  if (*nearest.entries == 1) return say("expect.absent.entries.one", "absent: {} has 1 entry", place);
  return say("expect.absent.entries.many", "absent: {} has {} entries", place, *nearest.entries);
}

ExpectationWords plainWords(const ExpectationResult& result, TimePrecision precision) {
  const Expectation& wanted = result.expectation;
  const auto text = [&](const nlohmann::json& value) {
    return expectedValueText(value, wanted.path, precision);
  };
  const std::string found =
      result.found ? text(nlohmann::json::parse(*result.found)) : absenceText(result.nearest);
  if (wanted.min && wanted.max)
    return {say("expect.between", "from {} to {}", text(*wanted.min), text(*wanted.max)), found};
  if (wanted.min) return {say("expect.at_least", "at least {}", text(*wanted.min)), found};
  if (wanted.max) return {say("expect.at_most", "at most {}", text(*wanted.max)), found};
  return {text(nlohmann::json::parse(wanted.exact.value_or("null"))), found};
}

ExpectationWords expectationWords(const ExpectationResult& result) {
  ExpectationWords words = plainWords(result, TimePrecision::Rounded);
  const bool roundingHidesMiss = !result.met && words.wanted.find(words.found) != std::string::npos;
  if (roundingHidesMiss) words = plainWords(result, TimePrecision::Nanoseconds);
  if (!result.found) return words;
  if (result.certainty == Certainty::NoValues)
    words.found = say("expect.no_values", "unknown, as none was completed");
  if (result.certainty == Certainty::LowerBound) words.found = "≥ " + words.found;
  const std::string shortfall = formatShortfall(result.failed, result.unfinished);
  if (!shortfall.empty()) words.found = say("expect.with_shortfall", "{}, with {}", words.found, shortfall);
  return words;
}

}  // namespace

std::string expectationSentence(const ExpectationResult& result) {
  const ExpectationWords words = expectationWords(result);
  return printable(
      say("expect.sentence", "{} is {} (expected {})", result.expectation.path, words.found, words.wanted));
}

std::string foundText(const ExpectationResult& result) {
  constexpr double kLeastWithoutDecimals = 100;
  ExpectationResult bare = result;
  bare.failed = bare.unfinished = 0;
  const std::string& path = result.expectation.path;
  const auto value = nlohmann::json::parse(result.found.value_or("null"));
  if (value.is_string()) return printable(value.get<std::string>());
  if (!value.is_number() || isDurationPath(path)) return printable(expectationWords(bare).found);
  const auto number = value.get<double>();
  if (path.ends_with("_bytes")) return formatBytes(std::llround(number));
  return number < kLeastWithoutDecimals ? fmt::format("{:.3g}", number) : formatCount(std::llround(number));
}

std::string expectationsText(const std::vector<ExpectationResult>& results) {
  TextTable table("l");
  for (const ExpectationResult& result : results) {
    const ExpectationWords words = expectationWords(result);
    table.add({result.met ? say("expect.met", "ok") : say("expect.failed", "FAILED"), result.expectation.path,
               say("expect.row", "{} (expected {})", words.found, words.wanted)});
  }
  return table.text();
}

nlohmann::ordered_json expectationsJson(const std::vector<ExpectationResult>& results) {
  auto out = nlohmann::ordered_json::array();
  for (const ExpectationResult& result : results) {
    const Expectation& wanted = result.expectation;
    const ExpectationWords words = expectationWords(result);
    auto& each = out.emplace_back();
    each["path"] = wanted.path;
    each["met"] = result.met;
    each["wanted"] = words.wanted;
    each["found"] = words.found;
    if (wanted.exact) each["exact"] = nlohmann::ordered_json::parse(*wanted.exact);
    if (wanted.min) each["min"] = *wanted.min;
    if (wanted.max) each["max"] = *wanted.max;
    const bool hasValue = result.found && result.certainty != Certainty::NoValues;
    each["value"] = hasValue ? nlohmann::ordered_json::parse(*result.found) : nullptr;
    each["lower_bound"] = result.certainty == Certainty::LowerBound;
    each["errors"] = result.failed;
    each["unfinished"] = result.unfinished;
  }
  return out;
}

}  // namespace gmpsim
