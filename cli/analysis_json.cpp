#include "cli/analysis_json.hpp"

#include <nlohmann/json.hpp>

#include "report/narration/sentence.hpp"
#include "report/verdict_text.hpp"

namespace gmpsim::cli {

nlohmann::ordered_json eventJson(const IndexedEvent& event, const TraceHeader& header) {
  nlohmann::ordered_json out;
  out["index"] = event.index;
  out["t"] = event.event.t;
  out["kind"] = nameOf(event.event.kind());
  out["text"] = sentence(event.event, header);
  return out;
}

nlohmann::ordered_json partsJson(const Parts& parts) {
  nlohmann::ordered_json out;
  for (std::size_t cause = 0; cause < kCauses; ++cause) out[enumNames<Cause>()[cause]] = parts.byCause[cause];
  return out;
}

nlohmann::ordered_json populationJson(const Population& population) {
  const auto bandJson = [](const Band& band) {
    nlohmann::ordered_json out;
    out["count"] = band.count;
    out["sampled"] = band.sampled;
    out["unfinished"] = band.unfinished;
    out["latency_ns"] = band.mean.total();
    out["parts_ns"] = partsJson(band.mean);
    out["largest"] = nameOf(band.mean.largest());
    return out;
  };
  nlohmann::ordered_json out;
  out["kind"] = population.spans ? "spans" : "requests";
  out["name"] = population.name;
  out["count"] = population.count;
  out["errors"] = population.failed;
  out["unfinished"] = population.unfinished;
  auto lowerBounds = nlohmann::ordered_json::array();
  for (const auto& [name, estimate] : {std::pair("p50", population.p50), std::pair("p90", population.p90),
                                       std::pair("p99", population.p99), std::pair("max", population.max)}) {
    out[std::string(name) + "_ns"] = estimate.value;
    if (estimate.lowerBound) lowerBounds.push_back(name);
  }
  out["lower_bound"] = std::move(lowerBounds);
  if (const std::optional<LatencyBounds>& bounds = population.bounds) {
    out["inferred"] = {{"p50_ns", {bounds->leastP50, bounds->mostP50}},
                       {"p99_ns", {bounds->leastP99, bounds->mostP99}}};
  }
  if (!population.parent.empty()) out["parent"] = population.parent;
  out["median"] = bandJson(population.median);
  out["tail"] = bandJson(population.tail);
  return out;
}

nlohmann::ordered_json culpritsJson(const std::vector<Culprit>& culprits, const Names& names) {
  const auto placeJson = [&](const SourcePlace& place) {
    nlohmann::ordered_json out{{"function", place.function}, {"file", place.file}, {"line", place.line}};
    out["stack"] = nlohmann::ordered_json::array();
    for (const Frame& frame : parseStack(names[place.stack]).frames) out["stack"].push_back(frame.function);
    if (!place.function.empty() && (place.stack == 0 || !place.inside.empty()))
      out["stack"].push_back(place.function);
    if (!place.inside.empty()) out["inside"] = place.inside;
    return out;
  };
  auto out = nlohmann::ordered_json::array();
  for (const Culprit& culprit : culprits) {
    auto& each = out.emplace_back();
    each["share"] = culprit.share;
    each["cause"] = nameOf(culprit.cause());
    each.update(placeJson(culprit.holder));
    each["waiter"] = placeJson(culprit.waiter);
    each["kind"] = nameOf(culprit.kind);
    each["resource"] = nameOf(culprit.resource);
    each["object"] = culprit.object;
    each["doing"] = nameOf(culprit.doing);
    each["parts_ns"] = partsJson(culprit.parts);
    each["text"] = culpritText(culprit);
    if (!culprit.otherWays.empty()) each["other_ways"] = culpritsJson(culprit.otherWays, names);
  }
  return out;
}

nlohmann::ordered_json figuresJson(const std::vector<FigurePair>& figures, const char* a, const char* b) {
  auto out = nlohmann::ordered_json::array();
  for (const FigurePair& figure : figures) {
    auto& each = out.emplace_back();
    each["path"] = figure.path;
    each[a] = figure.a ? nlohmann::ordered_json(*figure.a) : nullptr;
    each[b] = figure.b ? nlohmann::ordered_json(*figure.b) : nullptr;
    each["lower_bound"] = nlohmann::ordered_json::array();
    if (figure.lowerBound[0]) each["lower_bound"].push_back(a);
    if (figure.lowerBound[1]) each["lower_bound"].push_back(b);
  }
  return out;
}

}  // namespace gmpsim::cli
