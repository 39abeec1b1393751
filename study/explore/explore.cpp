#include "study/explore/explore.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/base/size.hpp"
#include "core/base/thread.hpp"
#include "study/explore/schedule_runner.hpp"
#include "study/explore/strategies.hpp"

namespace gmpsim::study {
namespace {

// A part of a search. Parts are numbered, and joined in order, so that timing cannot change the result.
struct SearchPart {
  Coverage coverage;
  std::optional<sim::Schedule> failing;

  void attempt(ScheduleRunner& runner, sim::Strategy& strategy) {
    letOthersRun();
    const bool broken = runner.run(strategy).has_value();
    const sim::RunRecord& record = runner.record();
    ++coverage.schedules;
    coverage.choicePoints += record.steps;
    if (record.cutOff) {
      ++coverage.cutOff;
    } else {
      ++coverage.outcomes[record.outcome];
    }
    if (broken) failing = record.switches;
  }
  void join(const SearchPart& next) {
    coverage.schedules += next.coverage.schedules;
    coverage.choicePoints += next.coverage.choicePoints;
    coverage.cutOff += next.coverage.cutOff;
    for (std::size_t i = 0; i < enumNames<Outcome>().size(); ++i) {
      coverage.outcomes[static_cast<Outcome>(i)] += next.coverage.outcomes[static_cast<Outcome>(i)];
    }
    coverage.complete &= next.coverage.complete;
    failing = next.failing;
  }
};

using MakePart = std::function<void(std::uint64_t index, ScheduleRunner& runner, SearchPart& part,
                                    const Progress& progress)>;

void runParts(const Scenario& scenario, const Search& search, std::uint64_t count, Progress* progress,
              const MakePart& makePart, SearchPart& whole) {
  std::mutex mutex;
  std::map<std::uint64_t, SearchPart> early;
  std::uint64_t joined = 0;
  runInParallel(count, search.threads, progress, [&](std::uint64_t index, Progress& own) {
    ScheduleRunner runner(scenario);
    SearchPart part;
    makePart(index, runner, part, own);
    const std::lock_guard<std::mutex> locked(mutex);
    early.emplace(index, part);
    for (; !whole.failing && early.contains(joined); ++joined) whole.join(early.extract(joined).mapped());
    return !part.failing;
  });
  whole.coverage.complete &= joined == count;
}

void searchAtRandom(const Scenario& scenario, const Search& search, std::uint64_t steps, Progress* progress,
                    SearchPart& whole) {
  constexpr std::uint64_t kUsualRuns = 200'000, kUsualSteps = 100'000'000, kStepsOfPart = 500'000;
  constexpr std::uint64_t kPlainOnceIn = 4;
  const std::uint64_t runs =
      search.runs != 0 ? search.runs : std::clamp<std::uint64_t>(kUsualSteps / steps, 10, kUsualRuns);
  const std::uint64_t share = search.shard.share(runs) - whole.coverage.schedules;
  const std::uint64_t first = whole.coverage.schedules;
  const std::uint64_t size = std::clamp<std::uint64_t>(kStepsOfPart / steps, 1, 1000);
  const MakePart makePart = [&](std::uint64_t index, ScheduleRunner& runner, SearchPart& part,
                                const Progress& own) {
    RandomPriorities strategy;
    for (std::uint64_t nth = index * size; nth < std::min(share, (index + 1) * size) && !own.cancel; ++nth) {
      const std::uint64_t seed =
          Random::derive(Random::derive(scenario.seed, "explore"), search.shard.run(first + nth));
      strategy.restart(seed, steps, seed % kPlainOnceIn == 0);
      part.attempt(runner, strategy);
      if (part.failing) return;
    }
  };
  runParts(scenario, search, (share + size - 1) / size, progress, makePart, whole);
}

// Depth first: a run notes where it could have gone otherwise after its last switch, and each of those is
// a longer schedule. So every schedule is run once.
class Subtree {
 public:
  Subtree(ScheduleRunner& runner, SearchPart& part, std::uint64_t mostRuns, const Progress& progress)
      : runner_(runner), part_(part), mostRuns_(mostRuns), progress_(progress) {}

  // False if the search stops short.
  bool visit(const FixedSchedule::Alternative& taken, std::uint32_t preemptionsLeft) {
    if (part_.coverage.schedules >= mostRuns_ || progress_.cancel) return false;
    if (!taken.free) --preemptionsLeft;
    schedule_.push_back(taken.change);
    std::vector<FixedSchedule::Alternative> alternatives;
    FixedSchedule strategy(schedule_, &alternatives, preemptionsLeft == 0);
    part_.attempt(runner_, strategy);
    bool goesOn = !part_.failing;
    for (auto next = alternatives.begin(); goesOn && next != alternatives.end(); ++next)
      goesOn = visit(*next, preemptionsLeft);
    schedule_.pop_back();
    return goesOn;
  }

 private:
  ScheduleRunner& runner_;
  SearchPart& part_;
  const std::uint64_t mostRuns_;
  const Progress& progress_;
  sim::Schedule schedule_;
};

void searchAll(const Scenario& scenario, const Search& search,
               const std::vector<FixedSchedule::Alternative>& roots, Progress* progress, SearchPart& whole) {
  const MakePart makePart = [&](std::uint64_t index, ScheduleRunner& runner, SearchPart& part,
                                const Progress& own) {
    const std::uint64_t root = search.shard.run(index);
    // A limit on runs is shared out evenly among the first switches.
    const std::uint64_t most =
        search.runs == 0 ? ~std::uint64_t{0} : Shard{root + 1, roots.size()}.share(search.runs - 1);
    part.coverage.complete =
        Subtree(runner, part, most, own).visit(roots[toSize(root)], search.preemptions.value_or(0));
  };
  whole.coverage.complete = true;
  runParts(scenario, search, search.shard.share(roots.size()), progress, makePart, whole);
}

}  // namespace

Exploration explore(const Scenario& scenario, const Search& search, Progress* progress) {
  // The run that is left alone comes first. Every shard needs it, and the first counts it.
  ScheduleRunner runner(scenario);
  SearchPart whole;
  const sim::Schedule none;
  std::vector<FixedSchedule::Alternative> roots;
  FixedSchedule alone(none, search.preemptions ? &roots : nullptr, search.preemptions == 0U);
  whole.attempt(runner, alone);
  if (!whole.failing) {
    if (search.shard.run(0) != 0) whole.coverage = {};
    if (search.preemptions) {
      searchAll(scenario, search, roots, progress, whole);
    } else {
      searchAtRandom(scenario, search, runner.record().steps + 1, progress, whole);
    }
  }
  // What a schedule would have done past its cut, and the switches to be made there, have not been tried.
  if (whole.coverage.cutOff > 0) whole.coverage.complete = false;
  Exploration result{whole.coverage, std::nullopt};
  if (whole.failing) result.race = runner.makeRace(*whole.failing);
  return result;
}

}  // namespace gmpsim::study
