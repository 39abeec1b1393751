// Background work keeps its own clock, whatever the load: a ticker's, or the sleeps that it was seen to take.
#include <algorithm>
#include <cmath>
#include <map>

#include "study/derive/derivation.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// Background work that takes less of a P than this, and touches nothing else, is left out.
constexpr double kLeastShareOfAP = 0.0005;

// A ticker's ticks lie on a grid, however late each is taken. Gives 0 for anything else.
Duration periodOf(const std::vector<Duration>& gaps) {
  const Duration usual = median(gaps);
  // An idle runtime fires a timer up to a millisecond late.
  const Duration jitter = usual / 10 + kMillisecond;
  Duration sum = 0;
  std::int64_t ticks = 0, regular = 0;
  for (const Duration gap : gaps) {
    const std::int64_t spanned = (gap + usual / 2) / std::max<Duration>(usual, 1);
    sum += gap;
    ticks += spanned;
    regular += int{std::abs(gap - spanned * usual) <= jitter};
  }
  const bool mostlyRegular = 4 * regular >= 3 * std::ssize(gaps);
  return ticks > 0 && mostlyRegular ? roundToThreeDigits(sum / ticks) : 0;
}

void addRest(Episode& episode, Duration rest, NameId stack) {
  Step& last = episode.steps.back();
  last.kind = StepKind::Rest;
  last.amount = std::max<Duration>(rest, 0);
  last.stack = stack;
  episode.steps.push_back({.at = last.at});
}

void setClock(Derivation& derivation, EpisodeKind& kind) {
  Model& model = derivation.model;
  std::map<Index, std::vector<Index>> byLife;
  for (const Index episode : kind.episodes) byLife[derivation.stretches[episode].life].push_back(episode);
  kind.goroutines = std::ssize(byLife);
  if (kind.drive == Drive::Free) {
    for (const auto& [life, episodes] : byLife) {
      if (derivation.seen.lives[life].exited) addRest(model.episodes[episodes.back()], model.length, 0);
    }
    return;
  }
  const auto dueOf = [&](Index episode) { return derivation.stretches[episode].due; };
  const auto endOf = [&](Index episode) { return model.episodes[episode].steps.back().at; };
  std::vector<Duration> gaps;
  for (const auto& [life, episodes] : byLife) {
    kind.firsts.push_back(dueOf(episodes.front()));
    for (std::size_t i = 1; i < episodes.size(); ++i)
      gaps.push_back(dueOf(episodes[i]) - dueOf(episodes[i - 1]));
  }
  const Stack& rest = derivation.code[kind.stack];
  const bool onChannel = !rest.frames.empty() && rest.frames.front().function.starts_with("runtime.") &&
                         !derivation.code.passesThrough(kind.stack, "time.Sleep");
  kind.period = onChannel ? periodOf(gaps) : 0;
  if (kind.period > 0) {
    kind.drive = Drive::Ticker;
    return;
  }
  // The last rest of each goes round to its first episode, so that all repeat with the trace.
  for (const auto& [life, episodes] : byLife) {
    for (std::size_t i = 0; i < episodes.size(); ++i) {
      const Time next =
          i + 1 < episodes.size() ? dueOf(episodes[i + 1]) : model.length + dueOf(episodes.front());
      addRest(model.episodes[episodes[i]], next - endOf(episodes[i]), kind.stack);
    }
  }
}

// Goroutines that time.AfterFunc started, or whose parent is not in the model, get a clock that starts them.
void adoptOrphans(Derivation& derivation) {
  Model& model = derivation.model;
  for (Index kind = 0, kinds = static_cast<Index>(model.kinds.size()); kind < kinds; ++kind) {
    if (model.kinds[kind].drive != Drive::Parent) continue;
    std::vector<Index> orphans = model.kinds[kind].episodes;
    std::erase_if(orphans, [&](Index episode) {
      const ActRef start = derivation.seen.lives[derivation.stretches[episode].life].start;
      // By an end of the trace, so that it is not in the model.
      const bool wasCut = start && derivation.episodeAt(start) == kNoIndex &&
                          derivation.roles.byLife[start.life] != Role::Helper;
      return derivation.stretches[episode].parent != kNoIndex || wasCut;
    });
    if (orphans.empty()) continue;
    const Index clock = derivation.addKind(Drive::Clock, model.kinds[kind].function);
    for (const Index orphan : orphans) {
      const Time at = model.episodes[orphan].begin;
      const Index episode = derivation.addEpisode(clock, at, {.due = at});
      model.episodes[episode].steps = {{.at = at, .child = orphan, .kind = StepKind::Go}, {.at = at}};
    }
  }
}

// A worker that also has a ticker in its select takes no job while it deals with a tick. So the tick is a
// job.
void queueTicks(Derivation& derivation) {
  Model& model = derivation.model;
  for (Index queue = 0; queue < model.queues.size(); ++queue) {
    const Index ticks = model.queues[queue].ticks;
    if (ticks == kNoIndex) continue;
    model.kinds[ticks].drive = Drive::Queue;
    const Index clock =
        derivation.addKind(Drive::Clock, model.kinds[ticks].function, model.kinds[ticks].stack);
    for (const Index tick : model.kinds[ticks].episodes) {
      const Stretch stretch{.life = derivation.stretches[tick].life, .due = derivation.stretches[tick].due};
      const Index episode = derivation.addEpisode(clock, stretch.due, stretch);
      model.episodes[episode].steps = {
          {.at = stretch.due, .object = queue, .child = tick, .kind = StepKind::Submit}, {.at = stretch.due}};
    }
  }
}

bool isNegligible(const Model& model, const EpisodeKind& kind) {
  Duration work = 0;
  for (const Index episode : kind.episodes) {
    for (const Step& step : model.episodes[episode].steps) {
      work += step.work;
      if (step.acts() && step.kind != StepKind::Sleep && step.kind != StepKind::Backend) return false;
    }
  }
  return shareOf(work, model.length) < kLeastShareOfAP;
}

}  // namespace

void setClocks(Derivation& derivation) {
  adoptOrphans(derivation);
  queueTicks(derivation);
  for (EpisodeKind& kind : derivation.model.kinds) {
    if (kind.drive != Drive::Clock && kind.drive != Drive::Free) continue;
    if (isNegligible(derivation.model, kind)) kind.episodes.clear();
    if (!kind.episodes.empty()) setClock(derivation, kind);
  }
}

}  // namespace gmpsim::derive
