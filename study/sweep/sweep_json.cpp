// A sweep as JSON, and the merging of shards from it. A merge gives the very document that one process would.
#include <fmt/core.h>  // for errors

#include <algorithm>
#include <charconv>
#include <cmath>
#include <istream>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/error.hpp"
#include "core/base/input_file.hpp"
#include "core/base/size.hpp"
#include "core/base/spelling.hpp"
#include "core/base/text.hpp"  // for errors
#include "study/sweep/sweep_json.hpp"

namespace gmpsim::study {
namespace {

constexpr std::string_view kSweepFormat = "gmpsim-sweep";
constexpr int kSweepVersion = 1;

constexpr std::string_view kFailedOutcome = "error";
constexpr int kFingerprintBase = 16;
constexpr std::size_t kFingerprintDigits = 16;

// Lets a stream read a text in place.
struct TextBuffer : std::streambuf {
  explicit TextBuffer(std::string& text) { setg(text.data(), text.data(), text.data() + text.size()); }
};

std::string fingerprintJson(std::uint64_t fingerprint) {
  char digits[kFingerprintDigits];
  const std::string text(digits, std::to_chars(digits, std::end(digits), fingerprint, kFingerprintBase).ptr);
  return std::string(kFingerprintDigits - text.size(), '0') + text;
}

std::uint64_t fingerprintFromJson(const std::string& text) {
  std::uint64_t fingerprint = 0;
  std::from_chars(text.data(), text.data() + text.size(), fingerprint, kFingerprintBase);
  if (fingerprintJson(fingerprint) != text)
    throw Error(inQuotes(text) + " is not the fingerprint of a sweep");
  return fingerprint;
}

std::optional<Outcome> outcomeFromJson(const std::string& name) {
  if (name == kFailedOutcome) return std::nullopt;
  const std::optional<Outcome> outcome = enumeratorNamed<Outcome>(name);
  if (!outcome) throw Error(inQuotes(name) + " is not the outcome of a run");
  return outcome;
}

nlohmann::ordered_json metricJson(double value) {
  if (value == std::floor(value) && value < 0x1p53) return static_cast<std::int64_t>(value);
  return value;
}

// A number or a switch as itself, and anything else as the text that was given.
nlohmann::ordered_json settingJson(const std::string& text) {
  auto value = nlohmann::ordered_json::parse(text, nullptr, false);
  if (value.is_number() || value.is_boolean() || value.is_string()) return value;
  return text;
}

nlohmann::ordered_json cellJson(const Sweep& sweep, std::uint64_t cell) {
  const SweepGrid& grid = sweep.grid;
  nlohmann::ordered_json out;
  out["settings"] = nlohmann::ordered_json::object();
  const std::vector<std::string> settings = grid.settings(cell);
  for (std::size_t i = 0; i < settings.size(); ++i)
    out["settings"][grid.axes[i].path] = settingJson(settings[i]);
  for (std::size_t i = 0; i < grid.metrics.size(); ++i) {
    nlohmann::ordered_json& metric = out["metrics"][grid.metrics[i]];
    if (const auto range = sweep.range(cell, i)) {
      metric["median"] = metricJson(range->median);
      metric["min"] = metricJson(range->min);
      metric["max"] = metricJson(range->max);
      metric["lower_bound"] = range->lowerBound;
    }
  }
  return out;
}

nlohmann::ordered_json runJson(const SweepGrid& grid, std::uint64_t number, const SweepRun& run) {
  nlohmann::ordered_json out;
  out["run"] = number;
  out["seed"] = run.seed;
  out["outcome"] = outcomeKey(run.outcome);
  out["message"] = run.message;
  out["digest"] = run.digest;
  auto lowerBounds = nlohmann::ordered_json::array();
  for (std::size_t i = 0; i < grid.metrics.size(); ++i) {
    const std::optional<SweepValue>& value = run.values[i];
    out["metrics"][grid.metrics[i]] = value ? metricJson(value->number) : nullptr;
    if (value && value->lowerBound) lowerBounds.push_back(grid.metrics[i]);
  }
  out["lower_bound"] = std::move(lowerBounds);
  return out;
}

std::uint64_t wholeNumberAt(const nlohmann::json& object, const char* key) {
  if (!object.at(key).is_number_unsigned()) throw Error(fmt::format("\"{}\" is not a whole number", key));
  return object.at(key);
}

SweepGrid gridFromJson(const nlohmann::json& document) {
  if (!document.contains("format") || document["format"] != kSweepFormat) {
    throw Error("this is not the JSON that `gmpsim sweep --shard` writes");
  }
  if (document.at("version") != kSweepVersion) throw Error("another version of gmpsim wrote this");
  SweepGrid grid{fingerprintFromJson(document.at("fingerprint")),
                 {},
                 wholeNumberAt(document, "seeds"),
                 document.at("metrics")};
  for (const auto& axis : document.at("vary")) grid.axes.push_back({axis.at("path"), axis.at("values")});
  // The first release added no metric of its own, and marked no lower bounds.
  grid.asked = document.contains("asked") ? toSize(wholeNumberAt(document, "asked")) : grid.metrics.size();
  if (grid.asked == 0 || grid.asked > grid.metrics.size()) throw Error("there is no metric");
  return grid;
}

SweepRun runFromJson(const SweepGrid& grid, const nlohmann::json& from) {
  SweepRun run{wholeNumberAt(from, "seed"),
               outcomeFromJson(from.at("outcome")),
               from.at("message"),
               from.at("digest"),
               {}};
  const auto lowerBounds = from.value("lower_bound", std::set<std::string>());
  for (const std::string& path : grid.metrics) {
    const nlohmann::json& value = from.at("metrics").at(path);
    if (value.is_number() && (value < 0 || value > 0x1p64)) throw Error("a metric is out of range");
    run.values.push_back(value.is_null()
                             ? std::nullopt
                             : std::optional(SweepValue{value.get<double>(), lowerBounds.contains(path)}));
  }
  return run;
}

void mergeDocument(const nlohmann::json& document, std::optional<Sweep>& whole) {
  const SweepGrid grid = gridFromJson(document);
  const std::uint64_t runs = grid.runs();
  if (!whole) whole = Sweep{grid, {}};
  if (grid != whole->grid)
    throw Error("this is part of another sweep: the scenario, --set, --vary, --seeds or --metric differs");
  for (const auto& cell : document.at("cells")) {
    for (const auto& each : cell.at("runs")) {
      const std::uint64_t number = wholeNumberAt(each, "run");
      if (number >= runs) throw Error(fmt::format("the sweep has no run {}", number));
      const SweepRun run = runFromJson(grid, each);
      const SweepRun& kept = whole->runs.emplace(number, run).first->second;
      if (kept != run) {
        throw Error(fmt::format("run {} differs from that in another shard", number));
      }
    }
  }
}

void mergeFile(const std::string& path, std::optional<Sweep>& whole) {
  constexpr std::size_t kLargestFile = std::size_t{256} << 20;
  InputFile in(path);
  std::string content(in.peek(kLargestFile));
  TextBuffer buffer(content);
  std::istream text(&buffer);
  try {
    if (content.size() >= kLargestFile) throw Error("the file is too large to be part of a sweep");
    do {
      nlohmann::json document;
      text >> document;
      mergeDocument(document, whole);
      text >> std::ws;
    } while (!text.eof());
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw Error(printable(
        fmt::format("{}: not the JSON of a sweep: {}", path, cause.substr(cause.find(' ') + 1, 200))));
  } catch (const Error& error) {
    throw Error(printable(fmt::format("{}: {}", path, error.what())));
  }
}

}  // namespace

std::string outcomeKey(std::optional<Outcome> outcome) {
  return outcome ? nameOf(*outcome) : std::string(kFailedOutcome);
}

nlohmann::ordered_json sweepJson(const Sweep& sweep) {
  const SweepGrid& grid = sweep.grid;
  nlohmann::ordered_json out;
  out["format"] = kSweepFormat;
  out["version"] = kSweepVersion;
  out["fingerprint"] = fingerprintJson(grid.fingerprint);
  out["partial"] = sweep.runs.size() < grid.runs();
  out["vary"] = nlohmann::ordered_json::array();
  for (const SweepAxis& axis : grid.axes)
    out["vary"].push_back({{"path", axis.path}, {"values", axis.values}});
  out["seeds"] = grid.seeds;
  out["metrics"] = grid.metrics;
  out["asked"] = grid.asked;
  auto cells = nlohmann::ordered_json::array();
  std::optional<std::uint64_t> previousCell;
  for (const auto& [number, run] : sweep.runs) {
    const std::uint64_t cell = number / grid.seeds;
    if (cell != previousCell) cells.push_back(cellJson(sweep, cell));
    previousCell = cell;
    cells.back()["runs"].push_back(runJson(grid, number, run));
  }
  out["cells"] = std::move(cells);
  return out;
}

Sweep mergeSweeps(const std::vector<std::string>& paths) {
  std::optional<Sweep> whole;
  for (const std::string& path : paths) mergeFile(path, whole);
  if (!whole) throw Error("there is nothing to merge");
  const std::uint64_t runs = whole->grid.runs();
  if (whole->runs.size() < runs) {
    std::uint64_t missing = 0;
    while (whole->runs.contains(missing)) ++missing;
    throw Error(fmt::format(
        "a shard is missing: these have {} of the sweep's {} runs, and the first that they lack is run {}",
        whole->runs.size(), runs, missing));
  }
  return std::move(*whole);
}

}  // namespace gmpsim::study
