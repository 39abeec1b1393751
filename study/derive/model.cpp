#include "study/derive/model.hpp"

#include <algorithm>

#include "analysis/summary/summary.hpp"
#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "study/derive/derivation.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

Duration workUnder(const Model& model, Index episode) {
  Duration work = 0;
  for (const Index member : familyOf(model, episode)) {
    for (const Step& step : model.episodes[member].steps)
      work += step.work + (step.kind == StepKind::Cgo || step.kind == StepKind::Syscall ? step.amount : 0);
  }
  return work;
}

void learnSequences(const Observation& seen, Code& code) {
  std::map<std::pair<NameId, NameId>, std::int64_t> pairs;
  for (const Life& life : seen.lives) {
    NameId previous = 0;
    for (const Act& act : life.acts) {
      if (act.kind == ActKind::Sighting || act.stack == 0) continue;
      if (previous != 0) ++pairs[{previous, act.stack}];
      previous = act.stack;
    }
  }
  for (const auto& [pair, times] : pairs) code.noteSequence(pair.first, pair.second, times);
}

// A batch program may answer a health check or two. Its work is then the loop that leads to the most.
void chooseMainLoop(Model& model) {
  constexpr Duration kBatchOverRequests = 10;
  if (model.load.handlers.size() >= kFewestRequests) return;
  Duration ofRequests = 0, most = 0;
  for (Index kind = 0; kind < model.kinds.size(); ++kind) {
    if (!model.kinds[kind].isRoot()) continue;
    Duration work = 0;
    for (const Index episode : model.kinds[kind].episodes) work += workUnder(model, episode);
    if (model.kinds[kind].drive == Drive::Request) {
      ofRequests += work;
    } else if (work > most) {
      most = work;
      model.mainLoop = kind;
    }
  }
  const bool isBatch = model.mainLoop != kNoIndex && model.kinds[model.mainLoop].drive == Drive::Free &&
                       most > kBatchOverRequests * ofRequests;
  if (!model.load.handlers.empty() && !isBatch) model.mainLoop = kNoIndex;
  if (model.load.handlers.empty() && model.mainLoop == kNoIndex)
    throw Error(model.origin + ": the program does no work in this trace; record it while it is under load");
}

}  // namespace

std::vector<Index> familyOf(const Model& model, Index episode) {
  std::vector<Index> family{episode};
  for (std::size_t i = 0; i < family.size(); ++i) {
    for (const Step& step : model.episodes[family[i]].steps) {
      if (step.acts() && step.child != kNoIndex) family.push_back(step.child);
    }
  }
  return family;
}

void sortEpisodes(Model& model, Index kind) {
  std::vector<Index>& episodes = model.kinds[kind].episodes;
  std::stable_sort(episodes.begin(), episodes.end(),
                   [&](Index a, Index b) { return model.episodes[a].begin < model.episodes[b].begin; });
}

Model deriveModel(const TraceSource& source, const std::string& origin, std::size_t mostActs) {
  Summarizer summarizer;
  const auto withSummary = [&](TraceSink& sink) {
    TeeSink both({&sink, &summarizer});
    source(both);
  };
  Derivation derivation(observe(withSummary, origin, mostActs));
  const Observation& seen = derivation.seen;
  // Well inside the longest scenario, which has a lead-in too.
  constexpr Duration kLongest = limits::kDuration / 365 * 30;
  if (seen.length > kLongest)
    throw Error(origin +
                ": a model is made of at most 30 days of a trace; choose a part with --from and --until");
  if (seen.procs > limits::kProcs)
    throw Error(origin + ": a model has at most " + formatCount(limits::kProcs) +
                " Ps, and this trace has more");
  Model& model = derivation.model;
  model.origin = origin;
  model.notes = seen.notes;
  model.length = std::max<Duration>(seen.length, 1);
  model.shortened = seen.shortened;
  model.procs = seen.procs;
  model.heap = seen.heap;
  model.pauses = seen.pauses;
  constexpr std::size_t kFewestWakeUps = 20;
  if (seen.wakeUps.size() >= kFewestWakeUps) model.wakeUp = median(seen.wakeUps);
  for (const ObservedRequest& request : seen.requests)
    model.load.arrivals.push_back(std::max<Time>(request.start, 0));

  learnSequences(seen, derivation.code);
  derivation.roles = rolesOf(seen, derivation.code);
  cutEpisodes(derivation);
  takeOutMarking(derivation);
  translate(derivation);
  nameUnknownHandlers(derivation);
  linkJobs(derivation);
  placeJoins(derivation);
  placeResources(derivation);
  setClocks(derivation);
  describeLoad(derivation);
  chooseMainLoop(model);

  const Summary& summary = summarizer.summary();
  model.recorded = figuresOf(summary, summary.elapsed, model.serves() ? &summary.served.latency : nullptr);
  if (!model.serves())
    model.recorded.perSecond = shareOf(model.kinds[model.mainLoop].episodes.size(), model.length) * kSecond;
  model.names = std::make_shared<const Names>(std::move(derivation.seen.names));
  return std::move(model);
}

}  // namespace gmpsim::derive
