#include "study/diff/diff.hpp"

#include <future>
#include <map>
#include <nlohmann/json.hpp>

#include "analysis/explain/recorder.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim {
namespace {

using SettingsByPath = std::map<std::string, std::array<std::optional<std::string>, 2>>;

void collectSettings(const nlohmann::json& value, const std::string& path, std::size_t side,
                     SettingsByPath& into) {
  if (!value.is_structured()) {
    into[path][side] = value.dump();
    return;
  }
  for (const auto& item : value.items()) {
    collectSettings(item.value(), path.empty() ? item.key() : path + '.' + item.key(), side, into);
  }
}

std::vector<SettingPair> differingSettings(const std::array<TraceHeader, 2>& headers) {
  if (headers[0].scenario.empty() || headers[1].scenario.empty()) return {};
  SettingsByPath all;
  for (std::size_t side = 0; side < 2; ++side) {
    // Loading it holds a trace's own text to the limits on size and nesting.
    auto document = nlohmann::json::parse(parseScenario(headers[side].scenario, "the trace's scenario").json);
    for (const char* key : {"$schema", "title", "description", "expect", "expect_real", "variants", "guide"})
      document.erase(key);
    document["seed"] = headers[side].seed;
    collectSettings(document, "", side, all);
  }
  std::vector<SettingPair> result;
  for (const auto& [path, values] : all) {
    if (values[0] != values[1]) result.push_back({path, values});
  }
  return result;
}

// By function and not by line, since the program may have been edited between the runs.
std::vector<CulpritPair> matchCulprits(const std::array<Verdict, 2>& verdicts) {
  std::map<std::tuple<std::string, std::optional<CulpritKind>, Resource, Cause, std::string>, CulpritPair>
      matched;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const Culprit& each : verdicts[side].culprits) {
      const bool byWork = each.kind == CulpritKind::OwnWork || each.kind == CulpritKind::Machine;
      const std::string& function =
          each.kind == CulpritKind::UnknownHolder ? each.waiter.function : each.holder.function;
      // A function of the program's is one culprit, whichever of its ways is the largest in each run.
      if (each.holder.ownCode) {
        matched[{function, std::nullopt, Resource::None, Cause::Running, ""}][side] = each;
      } else {
        matched[{function, each.kind, each.resource, byWork ? each.doing : Cause::Running, each.object}]
               [side] = each;
      }
    }
  }
  std::vector<CulpritPair> pairs;
  pairs.reserve(matched.size());
  for (const auto& entry : matched) pairs.push_back(entry.second);
  const auto change = [](const CulpritPair& pair) {
    return std::abs((pair[0] ? pair[0]->parts.total() : 0) - (pair[1] ? pair[1]->parts.total() : 0));
  };
  std::stable_sort(pairs.begin(), pairs.end(),
                   [&](const auto& a, const auto& b) { return change(a) > change(b); });
  return pairs;
}

}  // namespace

RunDiff diffRuns(const TraceSource& a, const TraceSource& b) {
  RunDiff diff;
  DivergenceFinder divergence;
  const auto readRun = [&](std::size_t side, const TraceSource& source) {
    Summarizer summarizer;
    HistorySink recorder;
    TeeSink all({&summarizer, &recorder, &divergence.sink(side)});
    source(all);
    diff.summaries[side] = summarizer.summary();
    diff.headers[side] = recorder.history.header;
    Explanation explanation = explain(recorder.history, 0);
    diff.verdicts[side] = std::move(explanation.verdict);
    return std::move(explanation.populations);
  };
  auto second = std::async(std::launch::async, [&] { return readRun(1, b); });
  const std::array<std::vector<Population>, 2> populations{readRun(0, a), second.get()};

  std::map<std::pair<bool, std::string>, std::array<std::optional<Population>, 2>> matched;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const Population& each : populations[side]) matched[{each.spans, each.name}][side] = each;
  }
  for (const auto& entry : matched) diff.populations.push_back(entry.second);
  diff.culprits = matchCulprits(diff.verdicts);
  diff.settings = differingSettings(diff.headers);
  diff.figures = figuresOf(diff.summaries[0], diff.summaries[1]);
  diff.divergence = divergence.result();
  return diff;
}

RunDiff diffRuns(const Trace& a, const Trace& b) {
  return diffRuns([&](TraceSink& sink) { a.sendTo(sink); }, [&](TraceSink& sink) { b.sendTo(sink); });
}

}  // namespace gmpsim
