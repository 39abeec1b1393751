// While the collector marks, the program runs slower: its pointer writes go through the barrier, and the
// markers crowd its caches. That is taken out of the recorded work here, and the scenario puts it back
// whenever its own collector marks. Otherwise it would strike at random, and not grow with the number of
// cycles.
#include <algorithm>
#include <cmath>

#include "study/derive/derivation.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

constexpr double kFewestEpisodes = 30;
constexpr double kLargestSlowdown = 3;
constexpr double kStandardErrors = 2;  // a difference within this many is put down to chance

struct Sums {
  double count = 0, marking = 0, other = 0, squares = 0;

  void add(double whileMarking, double otherwise) {
    ++count;
    marking += whileMarking;
    other += otherwise;
    squares += (whileMarking + otherwise) * (whileMarking + otherwise);
  }
  [[nodiscard]] double mean() const { return (marking + other) / count; }
  [[nodiscard]] double varianceOfMean() const { return (squares / count - mean() * mean()) / count; }
};

// Episodes that begin during marking have the same to do as the others. A long one is likelier to overlap a
// cycle, but not to begin in one.
double slowdownOf(const Derivation& derivation, const EpisodeKind& kind) {
  Sums during, outside;
  for (const Index episode : kind.episodes) {
    const Stretch& stretch = derivation.stretches[episode];
    const std::vector<Act>& acts = derivation.seen.lives[stretch.life].acts;
    Duration work = 0, whileMarking = 0;
    for (Index act = stretch.first; act < stretch.last; ++act) {
      work += acts[act].work;
      whileMarking += acts[act].whileMarking;
    }
    (derivation.seen.isMarkingAt(derivation.model.episodes[episode].begin) ? during : outside)
        .add(static_cast<double>(whileMarking), static_cast<double>(work - whileMarking));
  }
  if (during.count < kFewestEpisodes || outside.count < kFewestEpisodes) return 1;
  const double excess = during.mean() - outside.mean();
  const bool isChance =
      excess <= 0 || excess * excess < kStandardErrors * kStandardErrors *
                                           (during.varianceOfMean() + outside.varianceOfMean());
  const double moreMarking = during.marking / during.count - outside.marking / outside.count;
  if (isChance || moreMarking <= 0) return 1;
  const double slowdown = moreMarking / std::max(moreMarking - excess, moreMarking / kLargestSlowdown);
  return std::round(100 * slowdown) / 100;
}

template <class Visit>
void forEachAct(Derivation& derivation, const EpisodeKind& kind, const Visit& visit) {
  for (const Index episode : kind.episodes) {
    const Stretch& stretch = derivation.stretches[episode];
    for (Index act = stretch.first; act < stretch.last; ++act) visit(derivation.seen[{stretch.life, act}]);
  }
}

// The tracer writes an event for each span that the allocator takes. Only the sum of those is known.
double untracedShare(Derivation& derivation, const EpisodeKind& kind) {
  constexpr double kTracedPerByte = 380.0 / (8 << 10), kMostTraced = 0.1;
  Duration work = 0;
  std::int64_t allocated = 0;
  forEachAct(derivation, kind, [&](const Act& act) {
    work += act.work;
    allocated += act.allocated;
  });
  return 1 - std::min(kTracedPerByte * shareOf(allocated, work), kMostTraced);
}

}  // namespace

void takeOutMarking(Derivation& derivation) {
  for (EpisodeKind& kind : derivation.model.kinds) {
    kind.whileMarking = slowdownOf(derivation, kind);
    const double untraced = untracedShare(derivation, kind);
    forEachAct(derivation, kind, [&](Act& act) {
      const double slowness = static_cast<double>(act.whileMarking) * (1 - 1 / kind.whileMarking);
      act.work = std::llround(untraced * (static_cast<double>(act.work) - slowness));
    });
  }
}

}  // namespace gmpsim::derive
