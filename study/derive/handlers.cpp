// A handler shows in a trace only where it waits, wakes or is interrupted. So the requests with no known
// handler are mostly those of a known one that met no contention, and they take the same locks.
#include <algorithm>

#include "study/derive/derivation.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// How far a request's work may lie outside that of a handler's requests, as a factor.
constexpr Duration kWorkFactor = 3;

struct Candidate {
  Index kind = 0;
  Duration least = 0, usual = 0, most = 0;
};

// Whether its handler would have stayed hidden, had it been alone in the process.
bool couldHaveHidden(const Episode& episode, Code& code) {
  return std::all_of(episode.steps.begin(), episode.steps.end(), [&](const Step& step) {
    const bool byChance = step.kind == StepKind::Sighting || step.kind == StepKind::Acquire ||
                          step.kind == StepKind::Release || step.kind == StepKind::Submit;
    return byChance || code[step.stack].handler == Stack::kNoFrame;
  });
}

}  // namespace

void nameUnknownHandlers(Derivation& derivation) {
  Model& model = derivation.model;
  const auto unknown = std::find_if(model.kinds.begin(), model.kinds.end(), [](const EpisodeKind& kind) {
    return kind.drive == Drive::Request && kind.function == kUnknownHandler;
  });
  if (unknown == model.kinds.end()) return;
  std::vector<Candidate> candidates;
  for (Index kind = 0; kind < model.kinds.size(); ++kind) {
    if (model.kinds[kind].drive != Drive::Request || &model.kinds[kind] == &*unknown) continue;
    std::vector<Duration> works;
    for (const Index episode : model.kinds[kind].episodes) {
      if (couldHaveHidden(model.episodes[episode], derivation.code))
        works.push_back(model.episodes[episode].work());
    }
    if (2 * works.size() > model.kinds[kind].episodes.size())
      candidates.push_back({kind, quantile(works, 0.1), median(works), quantile(works, 0.9)});
  }
  std::erase_if(unknown->episodes, [&](Index episode) {
    const Duration work = std::max<Duration>(model.episodes[episode].work(), 1);
    const auto distance = [&](const Candidate& candidate) {
      return shareOf(std::max(work, candidate.usual), std::max<Duration>(std::min(work, candidate.usual), 1));
    };
    const Candidate* best = nullptr;
    for (const Candidate& candidate : candidates) {
      const bool fits = work * kWorkFactor >= candidate.least && work <= candidate.most * kWorkFactor;
      if (fits && (best == nullptr || distance(candidate) < distance(*best))) best = &candidate;
    }
    if (best == nullptr) return false;
    model.episodes[episode].kind = best->kind;
    model.kinds[best->kind].episodes.push_back(episode);
    return true;
  });
  for (const Candidate& candidate : candidates) sortEpisodes(model, candidate.kind);
}

}  // namespace gmpsim::derive
