// The models of the recorded services, and ways to look into them.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <string>

#include "analysis/open.hpp"
#include "study/predict/predict.hpp"
#include "tests/support/services.hpp"

namespace gmpsim::test {

inline TraceSource serviceTrace(const std::string& name, TimeRange range = {}) {
  return [=](TraceSink& sink) { readTrace(servicePath(name), sink, nullptr, range); };
}

inline const derive::Model& serviceModel(const std::string& name) {
  static std::map<std::string, derive::Model> models;
  if (!models.contains(name)) models.emplace(name, derive::deriveModel(serviceTrace(name), name));
  return models.at(name);
}

inline const derive::EpisodeKind& kindOf(const derive::Model& model, const std::string& function) {
  const auto kind = std::find_if(
      model.kinds.begin(), model.kinds.end(),
      [&](const derive::EpisodeKind& each) { return each.function == function && !each.episodes.empty(); });
  INFO(function);
  REQUIRE(kind != model.kinds.end());
  return *kind;
}

// How many such steps an episode of that function has, on average.
inline double stepsOf(const derive::Model& model, const std::string& function, derive::StepKind wanted) {
  const derive::EpisodeKind& kind = kindOf(model, function);
  double steps = 0;
  for (const derive::Index episode : kind.episodes) {
    for (const derive::Step& step : model.episodes[episode].steps) steps += step.kind == wanted ? 1 : 0;
  }
  return steps / static_cast<double>(kind.episodes.size());
}

inline study::Figures once(const derive::Model& model, const study::Change& change) {
  return study::forecast(model, {change}, 1, nullptr).front().median;
}

}  // namespace gmpsim::test
