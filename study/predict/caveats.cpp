#include "study/predict/caveats.hpp"

#include <algorithm>
#include <map>

#include "study/derive/code.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::study {
namespace {

using derive::Index;
using derive::Model;
using derive::Step;
using derive::StepKind;

constexpr std::size_t kFewestTurns = 10;
constexpr std::size_t kEnoughRequests = 1000;
constexpr double kUneven = 1.5;
constexpr double kNotableShare = 0.05, kLargeShare = 0.25;
constexpr std::int64_t kFewestCycles = 3;
constexpr std::size_t kMostOfAKind = 3;

template <class Visit>
void forEachStepOfRequests(const Model& model, const Visit& visit) {
  for (const derive::EpisodeKind& kind : model.kinds) {
    if (kind.drive != derive::Drive::Request) continue;
    for (const Index request : kind.episodes) {
      for (const Index member : familyOf(model, request)) {
        for (const Step& step : model.episodes[member].steps) visit(model.episodes[member], step);
      }
    }
  }
}

struct KeptWaits {
  double share = 0;
  NameId stack = 0;
};

KeptWaits keptWaitsOf(const Model& model) {
  std::map<NameId, Duration> byStack;
  Duration kept = 0, all = 0;
  forEachStepOfRequests(model, [&](const derive::Episode& /*episode*/, const Step& step) {
    all += step.length();
    if (step.kind != StepKind::Sleep || !step.unexplained) return;
    byStack[step.stack] += step.amount;
    kept += step.amount;
  });
  return {derive::shareOf(kept, all), derive::commonest(byStack)};
}

// Jobs that are quick anyway gain nothing from being done together.
const derive::EpisodeKind* batchingKind(const Model& model) {
  constexpr double kLeastShare = 0.01;
  constexpr Duration kQuickJob = 50 * kMicrosecond;
  for (const derive::WorkQueue& queue : model.queues) {
    const derive::EpisodeKind& kind = model.kinds[queue.kind];
    if (derive::shareOf(queue.batched, kind.episodes.size()) < kLeastShare) continue;
    Duration all = 0;
    for (const Index job : kind.episodes) all += model.episodes[job].length();
    if (all > kQuickJob * std::ssize(kind.episodes)) return &kind;
  }
  return nullptr;
}

std::int64_t mostAtOnce(std::vector<std::pair<Time, int>> changes) {
  std::sort(changes.begin(), changes.end());
  std::int64_t now = 0, most = 0;
  for (const auto& [at, change] : changes) {
    now += change;
    most = std::max(most, now);
  }
  return most;
}

void addBackends(const Model& model, derive::Code& code, const Change& change, std::vector<Caveat>& caveats) {
  std::map<std::string, std::vector<std::pair<Time, int>>> unlimited;
  bool calls = false;
  int pools = 0;
  forEachStepOfRequests(model, [&](const derive::Episode& /*episode*/, const Step& step) {
    const bool usesPool = step.usesResource() && model.resources[step.object].isPool;
    if (usesPool) pools += step.kind == StepKind::Acquire ? 1 : -1;
    if (step.kind != StepKind::Backend) return;
    const bool waitsForClient = code.has(step.stack, Trait::Http1Input) ||
                                code.has(step.stack, Trait::Http1Output) ||
                                code.has(step.stack, Trait::Multiplexed);
    if (waitsForClient) return;
    calls = true;
    if (pools > 0) return;
    auto& changes = unlimited[code.describe(step.stack)];
    changes.emplace_back(step.at - step.amount, 1);
    changes.emplace_back(step.at, -1);
  });
  if (calls && change.load != 1) caveats.push_back({CaveatKind::BackendsAsRecorded});
  std::size_t named = 0;
  for (const auto& [place, changes] : unlimited) {
    if (change.load <= 1 || named == kMostOfAKind) return;
    if (derive::shareOf(changes.size() / 2, model.load.handlers.size()) < kNotableShare) continue;
    caveats.push_back({CaveatKind::PoolNeverFilled, place, static_cast<double>(mostAtOnce(changes))});
    ++named;
  }
}

// `start` is a whole path with its "=", or a section with its ".".
bool sets(const Change& change, std::string_view start) {
  return std::any_of(change.overrides.begin(), change.overrides.end(),
                     [&](const std::string& each) { return each.starts_with(start); });
}

void addOfTrace(const Model& model, derive::Code& code, std::vector<Caveat>& caveats) {
  const auto requests = static_cast<double>(model.load.handlers.size());
  if (hasTooLittle(model) && !model.serves()) {
    caveats.push_back({CaveatKind::TooFewTurns, model.kinds[model.mainLoop].function,
                       static_cast<double>(model.kinds[model.mainLoop].episodes.size())});
  } else if (model.serves() && requests < kEnoughRequests) {
    caveats.push_back(
        {hasTooLittle(model) ? CaveatKind::TooFewRequests : CaveatKind::FewRequests, "", requests});
  }
  if (model.shortened) caveats.push_back({CaveatKind::Shortened, "", static_cast<double>(model.length)});
  if (!model.serves() || hasTooLittle(model)) return;
  if (model.load.unevenness > kUneven) caveats.push_back({CaveatKind::UnevenLoad, "", model.load.unevenness});
  if (!model.load.thinking.empty()) caveats.push_back({CaveatKind::ClosedLoop});
  if (const derive::EpisodeKind* kind = batchingKind(model))
    caveats.push_back({CaveatKind::Batches, kind->function});
  const KeptWaits kept = keptWaitsOf(model);
  if (kept.share > kNotableShare)
    caveats.push_back({CaveatKind::KeptWaits, code.describe(kept.stack), kept.share});
}

}  // namespace

bool hasTooLittle(const Model& model) {
  return model.serves() ? model.load.handlers.size() < derive::kFewestRequests
                        : model.kinds[model.mainLoop].episodes.size() < kFewestTurns;
}

bool lacksData(const std::vector<Caveat>& caveats) {
  return std::any_of(caveats.begin(), caveats.end(), [](const Caveat& caveat) {
    return caveat.kind == CaveatKind::TooFewRequests || caveat.kind == CaveatKind::TooFewTurns;
  });
}

bool restsOnReplay(const Model& model) {
  return keptWaitsOf(model).share > kLargeShare || batchingKind(model) != nullptr;
}

std::vector<Caveat> caveatsOf(const Model& model, const Change& change) {
  derive::Code code(*model.names);
  std::vector<Caveat> caveats;
  addOfTrace(model, code, caveats);
  const bool slows = std::any_of(change.speedups.begin(), change.speedups.end(),
                                 [](const Speedup& speedup) { return speedup.factor < 1; });
  const bool setsProcs = sets(change, "runtime.gomaxprocs=");
  const bool setsQuota = sets(change, "machine.quota=");
  if (change.load > 1 || slows || setsProcs || setsQuota) caveats.push_back({CaveatKind::UncontendedLocks});
  addBackends(model, code, change, caveats);
  std::size_t named = 0;
  for (const derive::WorkQueue& queue : model.queues) {
    if (named == kMostOfAKind || queue.capacity || !(change.load > 1 || slows)) continue;
    caveats.push_back({CaveatKind::QueueNeverFilled, model.kinds[queue.kind].function});
    ++named;
  }
  const auto assumed = std::find_if(model.queues.begin(), model.queues.end(),
                                    [](const derive::WorkQueue& queue) { return queue.capacityIsAssumed; });
  if (assumed != model.queues.end())
    caveats.push_back({CaveatKind::QueueAssumed, "", static_cast<double>(assumed->capacity.value_or(0))});
  const bool movesHeap = sets(change, "gc.") || change.load > 1;
  if (movesHeap && model.heap.cycles < kFewestCycles && model.heap.allocated > 0)
    caveats.push_back({CaveatKind::NoCycle});
  if (model.heap.grows) caveats.push_back({CaveatKind::HeapGrows});
  if (setsProcs || sets(change, "machine.")) caveats.push_back({CaveatKind::MachineUnknown});
  if (setsQuota && !setsProcs)
    caveats.push_back({CaveatKind::QuotaKeepsProcs, "", static_cast<double>(model.procs)});
  std::vector<std::string> functions = change.without;
  for (const Speedup& speedup : change.speedups) functions.push_back(speedup.function);
  for (const std::string& function : functions) {
    if (useOf(model, function).time == 0) caveats.push_back({CaveatKind::FunctionUnseen, function});
  }
  return caveats;
}

}  // namespace gmpsim::study
