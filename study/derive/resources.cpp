// Finds the locks and pools. Go names neither, but two lines use the same one if a release on one line has
// woken a waiter on the other.
#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <set>

#include "study/derive/derivation.hpp"
#include "study/derive/statistics.hpp"

namespace gmpsim::derive {
namespace {

// A lock inside Go's library is left out, and so is one that shows too seldom to tell where it is held,
// unless the waits for it add up to this share of the trace.
constexpr double kLeastWait = 0.002;
constexpr std::int64_t kFewestWaits = 3;

template <class Visit>
void forEachUse(Model& model, const Visit& visit) {
  for (Episode& episode : model.episodes) {
    for (Step& step : episode.steps) {
      if (step.usesResource()) visit(episode, step);
    }
  }
}

// Readers wait only for a writer's release, and it only for theirs. So one lock may seem to be two, of which
// a function only takes the one and only lets go of the other.
void uniteEnds(Model& model, Code& code, boost::disjoint_sets_with_storage<>& same) {
  struct Ends {
    std::set<std::size_t> taken, given;
  };
  std::map<std::tuple<std::string_view, bool, bool>, Ends> byFunction;
  forEachUse(model, [&](const Episode& /*episode*/, const Step& step) {
    if (model.resources[step.object].isPool) return;
    Ends& ends =
        byFunction[{code.functionOf(step.stack), code.has(step.stack, Trait::UsesRwMutex), step.shared}];
    (step.kind == StepKind::Acquire ? ends.taken : ends.given)
        .insert(same.find_set(std::size_t{step.object}));
  });
  for (const auto& [function, ends] : byFunction) {
    if (ends.taken.size() == 1 && ends.given.size() == 1)
      same.union_set(*ends.taken.begin(), *ends.given.begin());
  }
}

// So far each line at which someone waited is a resource of its own.
void uniteResources(Model& model, Code& code) {
  boost::disjoint_sets_with_storage<> same(model.resources.size());
  std::map<std::pair<Site, bool>, Index> bySite;
  forEachUse(model, [&](const Episode& /*episode*/, const Step& step) {
    const auto first =
        bySite.try_emplace({code.siteOf(step.stack), model.resources[step.object].isPool}, step.object).first;
    if (step.stack != 0) same.union_set(std::size_t{first->second}, std::size_t{step.object});
  });
  uniteEnds(model, code, same);
  forEachUse(model, [&](const Episode& /*episode*/, Step& step) {
    step.object = static_cast<Index>(same.find_set(std::size_t{step.object}));
  });
}

// Whether the program itself calls the lock, and not some library on its behalf.
bool isProgramsOwn(const Stack& stack) {
  const auto caller = std::find_if(stack.frames.begin(), stack.frames.end(),
                                   [](const Frame& frame) { return !isRuntimeFunction(frame.function); });
  return caller != stack.frames.end() && caller->author != Author::Framework;
}

void dropNeedlessResources(Model& model, Code& code) {
  struct Use {
    Duration waited = 0;
    std::map<NameId, int> stacks;
    std::set<Index> takers, givers;  // kinds
  };
  std::vector<Use> uses(model.resources.size());
  forEachUse(model, [&](const Episode& episode, const Step& step) {
    Use& use = uses[step.object];
    (step.kind == StepKind::Acquire ? use.takers : use.givers).insert(episode.kind);
    if (step.kind != StepKind::Acquire || step.implied) return;
    use.waited += step.amount;
    ++use.stacks[step.stack];
    ++model.resources[step.object].waits;
  });
  std::vector<bool> kept, unexplained;
  for (Index object = 0; object < uses.size(); ++object) {
    const Use& use = uses[object];
    Resource& resource = model.resources[object];
    resource.stack = commonest(use.stacks);
    const bool takerGives = std::any_of(use.givers.begin(), use.givers.end(), [&](Index kind) {
      return use.takers.contains(kind) || model.kinds[kind].drive == Drive::Parent;
    });
    // A channel that some only send on and others only receive from is no semaphore.
    unexplained.push_back(resource.isPool && !takerGives && !code.has(resource.stack, Trait::WaitsForPool));
    resource.ofLibrary = !resource.isPool && !isProgramsOwn(code[resource.stack]);
    const bool isPlaceable = resource.waits >= kFewestWaits && !resource.ofLibrary;
    const bool matters = isPlaceable || shareOf(use.waited, model.length) >= kLeastWait;
    kept.push_back(resource.waits > 0 && matters && !unexplained.back());
    if (!kept.back()) resource.waits = 0;
  }
  forEachUse(model, [&](const Episode& /*episode*/, Step& step) {
    if (kept[step.object]) return;
    step.unexplained = unexplained[step.object] && step.amount >= kShortestKeptWait;
    step.kind = step.unexplained ? StepKind::Sleep : StepKind::Pass;
  });
}

// A waiter that parked before the previous release may have waited for other holders too. A brief wait says
// little, since a goroutine that spins takes a lock out of turn.
void keepCertainHolds(Model& model) {
  constexpr Duration kBriefWait = 50 * kMicrosecond;
  std::vector<Step*> releases;
  forEachUse(model, [&](const Episode& /*episode*/, Step& step) {
    if (step.kind == StepKind::Release) releases.push_back(&step);
  });
  std::stable_sort(releases.begin(), releases.end(),
                   [](const Step* a, const Step* b) { return a->at < b->at; });
  std::vector<Time> previous(model.resources.size());
  for (Step* release : releases) {
    const bool isCertain = !model.resources[release->object].isPool && release->held > kBriefWait &&
                           release->at - release->held > previous[release->object];
    if (!isCertain) release->held = 0;
    previous[release->object] = release->at;
  }
}

// While a lock is certainly held, all who come to it wait. If most walk past, that line has a lock for each
// shard or key, and the share who wait tells how many.
void countShards(Model& model) {
  constexpr Duration kMargin = 20 * kMicrosecond;
  constexpr std::int64_t kFewestPassers = 10, kMostShards = 32;
  struct Times {
    std::vector<std::pair<Time, Time>> held;
    std::vector<Time> passed, waited;
  };
  std::vector<Times> all(model.resources.size());
  forEachUse(model, [&](const Episode& /*episode*/, const Step& step) {
    Times& times = all[step.object];
    if (step.kind == StepKind::Acquire) {
      (step.implied ? times.passed : times.waited).push_back(step.at - step.amount);
    } else if (!step.implied && !step.shared && step.held > 0) {
      times.held.emplace_back(step.at - step.held + kMargin, step.at - kMargin);
    }
  });
  for (Index object = 0; object < all.size(); ++object) {
    const auto whileHeld = [&](std::vector<Time>& times) {
      std::sort(times.begin(), times.end());
      std::int64_t count = 0;
      for (const auto& [from, to] : all[object].held)
        count += std::lower_bound(times.begin(), times.end(), to) -
                 std::lower_bound(times.begin(), times.end(), from);
      return count;
    };
    const std::int64_t passed = whileHeld(all[object].passed), waited = whileHeld(all[object].waited);
    if (passed >= kFewestPassers)
      model.resources[object].size =
          std::min((passed + waited) / std::max<std::int64_t>(waited, 1), kMostShards);
  }
}

// Someone waits for a pool when all of it is held.
void sizePools(Model& model) {
  struct Times {
    std::vector<Time> taken, given, waits;
  };
  std::vector<Times> all(model.resources.size());
  forEachUse(model, [&](const Episode& /*episode*/, const Step& step) {
    Times& times = all[step.object];
    (step.kind == StepKind::Acquire ? times.taken : times.given).push_back(step.at);
    if (step.kind == StepKind::Acquire && !step.implied) times.waits.push_back(step.at - step.amount);
  });
  for (Index object = 0; object < all.size(); ++object) {
    Times& times = all[object];
    std::sort(times.taken.begin(), times.taken.end());
    std::sort(times.given.begin(), times.given.end());
    std::vector<std::int64_t> held;
    held.reserve(times.waits.size());
    for (const Time wait : times.waits)
      held.push_back(countUpTo(times.taken, wait) - countUpTo(times.given, wait));
    if (model.resources[object].isPool)
      model.resources[object].size = std::max<std::int64_t>(median(held), 1);
  }
}

}  // namespace

void placeResources(Derivation& derivation) {
  Model& model = derivation.model;
  uniteResources(model, derivation.code);
  dropNeedlessResources(model, derivation.code);
  keepCertainHolds(model);
  std::set<std::pair<Index, Index>> uses;
  forEachUse(model,
             [&](const Episode& episode, const Step& step) { uses.emplace(episode.kind, step.object); });
  for (const auto& [kind, resource] : uses) placeHolds(derivation, model.kinds[kind], resource);
  sizePools(model);
  countShards(model);
}

}  // namespace gmpsim::derive
