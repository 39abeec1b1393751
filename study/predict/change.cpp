#include "study/predict/change.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/decimal.hpp"
#include "core/base/error.hpp"
#include "core/base/spelling.hpp"
#include "study/derive/statistics.hpp"
#include "study/predict/function_cover.hpp"

namespace gmpsim::study {
namespace {

using derive::Index;
using derive::Model;
using derive::Step;
using derive::StepKind;

std::int64_t scaled(std::int64_t amount, double factor) {
  return std::llround(static_cast<double>(amount) * factor);
}

// A function that is faster does the same things, and allocates as much.
void speedUp(const Model& recorded, const Speedup& speedup, Model& model) {
  FunctionCover cover(recorded, speedup.function);
  for (Index episode = 0; episode < model.episodes.size(); ++episode) {
    const std::vector<FunctionCover::Shares> shares = cover.sharesOf(episode);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      Step& step = model.episodes[episode].steps[i];
      step.work = scaled(step.work, 1 - shares[i].work + shares[i].work / speedup.factor);
      if (shares[i].step && step.takesTime() && step.kind != StepKind::Rest)
        step.amount = scaled(step.amount, 1 / speedup.factor);
    }
  }
}

void remove(const Model& recorded, const std::string& function, Model& model) {
  FunctionCover cover(recorded, function);
  for (Index episode = 0; episode < model.episodes.size(); ++episode) {
    const std::vector<FunctionCover::Shares> shares = cover.sharesOf(episode);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      Step& step = model.episodes[episode].steps[i];
      step.work = scaled(step.work, 1 - shares[i].work);
      step.allocated = scaled(step.allocated, 1 - shares[i].work);
      const bool carriesRequest = step.kind == StepKind::Reply || step.forwards || step.leadsToReply;
      if (shares[i].step && !carriesRequest && step.kind != StepKind::Rest) step.kind = StepKind::Pass;
    }
  }
  for (Index index = 0; index < model.kinds.size(); ++index) {
    derive::EpisodeKind& kind = model.kinds[index];
    if (!kind.isRoot() || kind.drive == derive::Drive::Request || kind.function != function) continue;
    if (index == model.mainLoop)
      throw Error(model.origin + ": without " + inQuotes(function) + " the program would do no work");
    kind.episodes.clear();
  }
}

// The recorded arrivals are pressed together and repeated, so that their bursts keep their shape.
void scaleLoad(Model& model, double factor, std::size_t mostArrivals) {
  if (factor == 1) return;
  if (!model.serves())
    throw Error(model.origin + ": the program serves no requests in this trace, so it has no load to change");
  derive::Load& load = model.load;
  if (!load.thinking.empty()) {
    load.connections = std::max<std::int64_t>(scaled(load.connections, factor), 1);
    return;
  }
  load.connections *= static_cast<std::int64_t>(std::ceil(factor));
  const std::vector<Time> recorded = std::exchange(load.arrivals, {});
  const Duration period = model.length;
  const double wanted = static_cast<double>(recorded.size()) * factor;
  // A lower load is simulated for longer, so that every recorded request is made.
  constexpr double kLongest = 10;
  model.length = scaled(
      period, std::min(std::clamp(1 / factor, 1.0, kLongest), static_cast<double>(mostArrivals) / wanted));
  for (Time origin = 0; scaled(origin, 1 / factor) < model.length; origin += period) {
    for (const Time at : recorded) {
      const Time moved = scaled(origin + at, 1 / factor);
      if (moved < model.length) load.arrivals.push_back(moved);
    }
  }
  if (load.arrivals.size() < derive::kFewestRequests && recorded.size() >= derive::kFewestRequests &&
      factor < 1 / kLongest)
    throw Error(model.origin + ": so low a load leaves too few requests to have a tail; ask for 0.1 or more");
}

}  // namespace

double parseFactor(std::string_view text) {
  const double factor = parseDecimal(text).value_or(0);
  if (factor < Change::kLeastFactor || factor > Change::kMostFactor)
    throw Error(inQuotes(text) + " is not a factor from 0.001 to 1000; write 2 for twice, or 0.5 for half");
  return factor;
}

Speedup Speedup::parse(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string_view::npos || equals == 0)
    throw Error(inQuotes(text) + " is not FUNCTION=FACTOR; write e.g. main.render=2");
  return {std::string(text.substr(0, equals)), parseFactor(text.substr(equals + 1))};
}

Model changed(const Model& model, const Change& change) {
  Model result = model;
  for (const Speedup& speedup : change.speedups) speedUp(model, speedup, result);
  for (const std::string& function : change.without) remove(model, function, result);
  scaleLoad(result, change.load, change.mostArrivals);
  return result;
}

bool holdsFunction(const Model& model, const std::string& function) {
  derive::Code code(*model.names);
  return functionsOf(model, code).contains(function);
}

FunctionUse useOf(const Model& model, const std::string& function) {
  FunctionCover cover(model, function);
  std::vector<Duration> times(model.episodes.size());
  FunctionUse use;
  for (Index episode = 0; episode < model.episodes.size(); ++episode) {
    const std::vector<FunctionCover::Shares> shares = cover.sharesOf(episode);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const Step& step = model.episodes[episode].steps[i];
      const bool lasts = shares[i].step && step.takesTime() && step.kind != StepKind::Rest;
      times[episode] += scaled(step.work, shares[i].work) + (lasts ? step.amount : 0);
    }
    use.time += times[episode];
  }
  std::int64_t running = 0;
  for (const derive::EpisodeKind& kind : model.kinds) {
    if (kind.drive != derive::Drive::Request) continue;
    for (const Index request : kind.episodes) {
      const std::vector<Index> family = familyOf(model, request);
      running +=
          int{std::any_of(family.begin(), family.end(), [&](Index member) { return times[member] > 0; })};
    }
  }
  use.requests = derive::shareOf(running, model.load.handlers.size());
  return use;
}

}  // namespace gmpsim::study
