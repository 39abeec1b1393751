#include "study/derive/derive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "study/derive/draft.hpp"
#include "study/derive/meter.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim {
namespace derive {
namespace {

double cpuRatioOf(const Figures& draft, const Figures& trace) {
  return std::max(draft.cpus(), 1e-12) / std::max(trace.cpus(), 1e-12);
}

double waitRatioOf(const Figures& draft, const Figures& trace) {
  return static_cast<double>(draft.waits.percentile(0.9) + 1) /
         static_cast<double>(trace.waits.percentile(0.9) + 1);
}

// Waits cluster, so a percentile moves in jumps. This shows a search that it is nearing one: how far the
// share of waits beyond the nearer edge of the target is from a tenth.
double tailMissOf(const Figures& draft, const Figures& trace) {
  constexpr double kTargetFactor = 1.5;
  constexpr double kTenth = 0.1, kFloor = 0.01;  // which keeps the logarithm finite
  const double ratio = waitRatioOf(draft, trace);
  const double edge = std::clamp(ratio, 1 / kTargetFactor, kTargetFactor);
  if (edge == ratio) return 0;
  const auto below =
      draft.waits.countBelow(std::llround(edge * static_cast<double>(trace.waits.percentile(0.9))));
  const double beyond = 1 - static_cast<double>(below) / static_cast<double>(draft.waits.count() + 1);
  return std::abs(std::log((beyond + kFloor) / (kTenth + kFloor)));
}

// Refuses a trace of our own at its header, and keeps the notes.
class GoOnly final : public TraceSink {
 public:
  GoOnly(const std::string& origin, std::vector<std::string>& notes) : origin_(origin), notes_(notes) {}

  void begin(const TraceHeader& header) override {
    header_ = &header;
    if (header.source == Source::Go) return;
    throw Error(printable(origin_) +
                ": derive takes a Go execution trace, and this one was written by gmpsim");
  }
  void write(std::span<const Event> /*events*/) override {}
  void end() override { notes_ = header_->notes; }

 private:
  const std::string& origin_;
  std::vector<std::string>& notes_;
  const TraceHeader* header_ = nullptr;
};

// Misses are 1 at the edge of what counts as close.
constexpr double kSettledCpuMiss = 0.3;  // the computing needs no correction
constexpr double kGoodCpuMiss = 0.7;     // with the next: no further guess is tried on top of this trial
constexpr double kGoodWaitMiss = 0.6;
constexpr double kSafeMiss = 0.85;  // the search does not begin again from other guesses
constexpr double kLeastGain = 0.1;  // a further guess has to earn its place

struct Trial {
  Tuning tuning;
  Figures figures;
  double cpuRatio = 1;
  double waitRatio = 1;
  double tailMiss = 0;
  Tuning corrected;  // what should bring the amounts of work nearer

  [[nodiscard]] double cpuMiss() const {
    return std::abs(std::log(cpuRatio)) / std::log(1 + Derivation::kCpuTolerance);
  }
  [[nodiscard]] double waitMiss() const {
    return std::abs(std::log(waitRatio)) / std::log(Derivation::kWaitTolerance);
  }
  // The worse of the two counts most.
  [[nodiscard]] double miss() const {
    return std::max(cpuMiss(), waitMiss()) + 0.1 * (cpuMiss() + waitMiss()) + tailMiss;
  }
  [[nodiscard]] bool isSafe() const { return std::max(cpuMiss(), waitMiss()) < kSafeMiss; }
  [[nodiscard]] bool isBetterThan(const Trial& other) const { return miss() < other.miss() - kLeastGain; }
};

// The amounts of work are settled first. Then, only while the waits are off, other guesses are tried.
class Fitter {
 public:
  Fitter(const Drafter& drafter, const Figures& target, const Simulator& simulate, Progress* progress)
      : drafter_(drafter), target_(target), simulate_(simulate), progress_(progress) {}

  Trial fit() {
    const Trial plain = settle({.pace = std::vector(drafter_.groups().size(), 1.0)}, kRoundsAtFirst);
    Trial best = improve(plain);
    // Some guesses help only together, so the search begins again from each set of them.
    best_ = plain;
    const std::vector<Change> changes = choices();
    for (unsigned set = 1; set < 1U << changes.size() && !best.isSafe() && !mustStop(); ++set) {
      Tuning tuning = plain.tuning;
      for (std::size_t i = 0; i < changes.size(); ++i) {
        if ((set >> i & 1U) != 0) changes[i](tuning);
      }
      const Trial other = improve(settle(tuning, kRoundsForAGuess));
      if (other.isBetterThan(best)) best = other;
    }
    return best;
  }

  [[nodiscard]] int simulations() const { return simulations_; }

 private:
  using Change = void (*)(Tuning&);

  static constexpr int kMostSimulations = 600;
  static constexpr std::int64_t kMostEvents = 100'000'000;
  // Of settle().
  static constexpr int kRoundsAtFirst = 8, kRoundsForAGuess = 5, kRoundsInASearch = 3;

  [[nodiscard]] bool isGood() const {
    return (best_.cpuMiss() < kGoodCpuMiss && best_.waitMiss() < kGoodWaitMiss) || mustStop();
  }
  [[nodiscard]] double spent() const {
    return std::max(static_cast<double>(simulations_) / kMostSimulations,
                    static_cast<double>(events_) / kMostEvents);
  }
  [[nodiscard]] bool mustStop() const { return spent() >= 1; }
  [[nodiscard]] bool has(Drive drive) const {
    return std::any_of(drafter_.groups().begin(), drafter_.groups().end(), [&](const Group& group) {
      return group.drive == drive && (drive != Drive::Timer || drafter_.isEndless(group));
    });
  }

  // The guesses that are either made or not, where they would change the draft. The more plausible come
  // first.
  [[nodiscard]] std::vector<Change> choices() const {
    std::vector<Change> all{[](Tuning& tuning) { tuning.spinningSweeper = true; },
                            [](Tuning& tuning) { tuning.tightCpus = true; },
                            [](Tuning& tuning) { tuning.connecting = 0.02; },
                            [](Tuning& tuning) { ++tuning.fewerSlots; },
                            [](Tuning& tuning) { tuning.yieldForBriefWaits = true; },
                            [](Tuning& tuning) { tuning.closedLoop = tuning.clump == 0; }};
    if (drafter_.oftenLosesP())
      all.insert(all.begin(), [](Tuning& tuning) { tuning.yieldAfterCalls = true; });
    std::erase_if(all, [this](Change change) {
      Tuning tuning = best_.tuning;
      change(tuning);
      return drafter_.text(tuning) == drafter_.text(best_.tuning);
    });
    return all;
  }

  // Each guess is tried on top of the best so far, and so may help only the second time round.
  Trial improve(const Trial& start) {
    best_ = start;
    for (double before = best_.miss() * 2; !isGood() && best_.miss() < before;) {
      before = best_.miss();
      tryGuesses();
    }
    return best_;
  }

  void tryGuesses() {
    if (has(Drive::Network) && best_.waitRatio < 1 && !best_.tuning.closedLoop)
      search(4, 2, 1024, [](Tuning& tuning, double size) { tuning.clump = std::llround(size); });
    for (const Change change : choices()) {
      Tuning tuning = best_.tuning;
      change(tuning);
      if (!isGood()) consider(settle(tuning, kRoundsForAGuess));
    }
    for (double Tuning::*scale : {&Tuning::switchScale, &Tuning::wakeScale}) {
      search(best_.tuning.*scale / best_.waitRatio, 1.0 / 16, 16,
             [scale](Tuning& tuning, double value) { tuning.*scale = value; });
    }
    if (has(Drive::Timer) && best_.waitRatio < 1)
      search(2, 2, 64, [](Tuning& tuning, double size) { tuning.batch = std::llround(size); });
  }

  void consider(const Trial& trial) {
    if (trial.isBetterThan(best_)) best_ = trial;
  }

  // For a setting with which waits grow about in proportion: tries up to six values, beginning with `value`.
  template <class Set>
  void search(double value, double least, double most, const Set& set) {
    Tuning tuning = best_.tuning;
    for (int round = 0; round < 6 && !isGood(); ++round) {
      value = std::clamp(value, least, most);
      set(tuning, value);
      const Trial trial = settle(tuning, kRoundsInASearch);
      consider(trial);
      (trial.waitRatio < 1 ? least : most) = value;
      if (most < least * 1.1) return;
      const double proportional = value / trial.waitRatio;
      value = round > 0 && (proportional <= least || proportional >= most) ? std::sqrt(least * most)
                                                                           : proportional;
    }
  }

  // The trial whose amounts of work are nearest, of at most `rounds`.
  Trial settle(const Tuning& tuning, int rounds) {
    Trial latest = run(tuning, true);
    Trial nearest = latest;
    while (--rounds > 0 && latest.corrected != latest.tuning && !mustStop()) {
      latest = run(latest.corrected, rounds > 2);
      if (latest.cpuMiss() < std::max(nearest.cpuMiss(), kSettledCpuMiss)) nearest = latest;
    }
    return nearest;
  }

  // Its correction is of the rates if that is asked for and needed, and otherwise of the computing.
  Trial run(const Tuning& tuning, bool correctsRates) {
    Meter meter;
    simulate_(parseScenario(drafter_.text(tuning), "the draft"), meter);
    ++simulations_;
    events_ += meter.events;
    if (progress_ != nullptr) progress_->fraction = spent();
    Trial trial{tuning,
                meter.figures,
                cpuRatioOf(meter.figures, target_),
                waitRatioOf(meter.figures, target_),
                tailMissOf(meter.figures, target_),
                tuning};
    if (!(correctsRates && correctRates(meter, trial.corrected)) && trial.cpuMiss() > kSettledCpuMiss)
      trial.corrected.cpuScale = std::clamp(tuning.cpuScale / trial.cpuRatio, 0.25, 4.0);
    return trial;
  }

  // Moves `scale` towards what would give the count that is wanted, within a factor of `most` from 1. False
  // if it stays: a count may be off by 4%, and by half of what chance would explain.
  static bool correctScale(double& scale, std::int64_t count, double wanted, double most) {
    constexpr double kLargestStep = 4;
    const auto found = static_cast<double>(count);
    if (std::abs(found - wanted) < 0.04 * wanted + std::sqrt(wanted) / 2 + 0.5) return false;
    const double step = std::min((wanted + 1) / (found + 1), kLargestStep);
    const double before = std::exchange(scale, std::clamp(scale * step, 1 / most, most));
    return before != scale;
  }

  // Whether any was corrected.
  bool correctRates(Meter& meter, Tuning& tuning) const {
    constexpr double kMostPace = 16, kMostAllocationScale = 4;
    const auto inDraft = [&](double count, Duration countedIn) {
      return count * static_cast<double>(meter.figures.elapsed) /
             static_cast<double>(std::max<Duration>(countedIn, 1));
    };
    bool corrected = false;
    for (GroupId id = 0; id < drafter_.groups().size(); ++id) {
      const Group& group = drafter_.groups()[id];
      const bool paced = group.drive == Drive::Timer || (group.drive == Drive::Network && tuning.closedLoop);
      if (!paced || !drafter_.isEndless(group)) continue;
      const std::int64_t cycles = group.drive == Drive::Timer
                                      ? meter.steps[{drafter_.programOf(id), Op::Sleep}] * tuning.batch
                                      : meter.steps[{drafter_.programOf(id), Op::Read}];
      corrected |=
          correctScale(tuning.pace[id], cycles, inDraft(group.cycles, drafter_.observed()), kMostPace);
    }
    if (corrected || !drafter_.allocates()) return corrected;
    return correctScale(tuning.allocationScale, meter.figures.gcCycles,
                        inDraft(static_cast<double>(target_.gcCycles), target_.elapsed),
                        kMostAllocationScale);
  }

  const Drafter& drafter_;
  const Figures& target_;
  const Simulator& simulate_;
  Progress* progress_;
  Trial best_;
  int simulations_ = 0;
  std::int64_t events_ = 0;
};

}  // namespace
}  // namespace derive

double Derivation::cpuRatio() const { return derive::cpuRatioOf(draft, trace); }
double Derivation::waitRatio() const { return derive::waitRatioOf(draft, trace); }

bool Derivation::isClose() const {
  return std::abs(cpuRatio() - 1) <= kCpuTolerance && waitRatio() <= kWaitTolerance &&
         waitRatio() >= 1 / kWaitTolerance;
}

Derivation deriveScenario(const TraceSource& source, const std::string& origin, const Simulator& simulate,
                          Progress* progress, std::size_t mostActs) {
  Derivation result;
  derive::GoOnly gate(origin, result.notes);
  derive::Observer observer(mostActs);
  derive::Meter meter;
  TeeSink sinks({&gate, &observer, &meter});
  source(sinks);
  result.trace = meter.figures;
  if (observer.observation.elapsed < result.trace.elapsed) {
    result.notes.push_back(
        fmt::format("The trace is very long, so the programs are drafted from its first {}.",
                    formatDuration(observer.observation.elapsed)));
  }

  const derive::Drafter drafter(observer.observation, derive::modelWorkload(observer.observation), origin);
  result.groups = drafter.groups().size();
  if (result.groups == 0)
    throw Error(printable(origin) +
                ": none of the program's goroutines runs in this trace, so there is nothing to draft");

  derive::Fitter fitter(drafter, result.trace, simulate, progress);
  const derive::Trial best = fitter.fit();
  result.draft = best.figures;
  result.simulations = fitter.simulations();
  result.scenario = drafter.text(
      best.tuning,
      fmt::format(
          "As drafted it uses {:.3g} CPUs (the trace: {:.3g}), and its p90 scheduler wait is {} ({}).",
          result.draft.cpus(), result.trace.cpus(), formatDuration(result.draft.waits.percentile(0.9)),
          formatDuration(result.trace.waits.percentile(0.9))));
  return result;
}

}  // namespace gmpsim
