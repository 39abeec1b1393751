#include "study/predict/advise.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "analysis/explain/explanation.hpp"
#include "analysis/explain/recorder.hpp"
#include "study/derive/labels.hpp"
#include "study/derive/statistics.hpp"
#include "study/predict/headroom.hpp"

namespace gmpsim::study {
namespace {

constexpr std::size_t kMostCulprits = 4, kMostPools = 3;
constexpr double kLeastCulpritShare = 0.05;
constexpr std::int64_t kMib = 1 << 20;

std::vector<std::string> culpritFunctions(const History& history) {
  std::vector<std::string> functions;
  for (const Culprit& culprit : culpritsOf(history, subjectsOf(history, verdictOn(history)))) {
    const std::string& function = culprit.holder.function;
    const bool isNew = std::find(functions.begin(), functions.end(), function) == functions.end();
    if (culprit.share >= kLeastCulpritShare && culprit.holder.ownCode && isNew &&
        functions.size() < kMostCulprits)
      functions.push_back(function);
  }
  return functions;
}

class Candidates {
 public:
  Candidates(const Model& model, const Change& base)
      : model_(model), base_(base), scenario_(scenarioOf(model, base)), code_(*model.names) {}

  std::vector<Advice> all(const std::vector<std::string>& culprits, double peakHeap) {
    addRuntime(peakHeap);
    addPools();
    for (const std::string& function : culprits) {
      if (holdsFunction(model_, function)) addFunction(narrowed(function));
    }
    return std::move(all_);
  }

 private:
  void set(AdviceKind kind, const std::string& path, double from, auto to, std::string subject = "") {
    all_.push_back({kind, std::move(subject), from, static_cast<double>(to), base_});
    std::vector<std::string>& settings = all_.back().change.overrides;
    std::erase_if(settings, [&](const std::string& setting) { return setting.starts_with(path + '='); });
    std::array<char, 32> digits{};
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), to).ptr;
    settings.push_back(path + '=' + std::string(digits.data(), end));
  }

  void addRuntime(double peakHeap) {
    const std::int64_t procs = scenario_.gomaxprocs != 0 ? scenario_.gomaxprocs : model_.procs;
    const double quota = scenario_.machine.quota;
    const auto toFitQuota = static_cast<std::int64_t>(std::ceil(quota));
    for (const std::int64_t to : std::set{procs / 2, std::min(2 * procs, limits::kProcs), toFitQuota}) {
      if (to > 0 && to != procs) set(AdviceKind::Procs, "runtime.gomaxprocs", static_cast<double>(procs), to);
    }
    if (quota > 0)
      set(AdviceKind::Quota, "machine.quota", quota, std::min(2 * quota, static_cast<double>(limits::kCpus)));
    if (model_.heap.allocated == 0) return;
    const std::int64_t gogc = scenario_.gc.gogc;
    for (const std::int64_t factor : {2, 4}) {
      if (gogc > 0) set(AdviceKind::Gogc, "gc.gogc", static_cast<double>(gogc), gogc * factor);
    }
    // Go's guide suggests this for a service that has its memory to itself.
    constexpr std::int64_t kLeastLimit = 64 * kMib;
    const auto limit =
        std::max<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(3 * peakHeap)), kLeastLimit);
    set(AdviceKind::MemoryLimit, "gc.memory_limit", 0, std::min(limit, limits::kHeapBytes));
    all_.back().change.overrides.emplace_back("gc.gogc=off");
  }

  void addPools() {
    const derive::Labels labels(model_, code_);
    std::size_t pools = 0;
    for (derive::Index index = 0; index < model_.resources.size() && pools < kMostPools; ++index) {
      const derive::Resource& pool = model_.resources[index];
      if (!pool.isPool || pool.waits == 0) continue;
      ++pools;
      set(AdviceKind::PoolSize, "pools." + labels.resources[index] + ".size", static_cast<double>(pool.size),
          2 * pool.size, code_.describe(pool.stack));
    }
    for (derive::Index index = 0; index < std::min(model_.queues.size(), kMostPools); ++index) {
      const derive::WorkQueue& queue = model_.queues[index];
      // There can be only one main, and only one owner of what a tick flushes.
      if (queue.ticks != derive::kNoIndex || model_.kinds[queue.kind].function == "main.main") continue;
      set(AdviceKind::Workers, derive::Labels::workersPath(index), static_cast<double>(queue.workers),
          2 * queue.workers, model_.kinds[queue.kind].function);
    }
  }

  // A goroutine's loop is blamed for what it calls. If nearly all of that is one function, it is the one to
  // change.
  std::string narrowed(const std::string& function) {
    const bool isLoop = std::any_of(
        model_.queues.begin(), model_.queues.end(),
        [&](const derive::WorkQueue& queue) { return model_.kinds[queue.kind].function == function; });
    std::map<std::string_view, Duration> callees;
    for (const derive::Episode& episode : model_.episodes) {
      for (const derive::Step& step : episode.steps) {
        const std::vector<Frame>& frames = code_[step.stack].frames;
        const auto own = std::find_if(frames.begin(), frames.end(),
                                      [&](const Frame& frame) { return frame.function == function; });
        if (own != frames.begin() && own != frames.end() && own[-1].author == Author::Program)
          callees[own[-1].function] += step.length();
      }
    }
    const std::string callee(derive::commonest(callees));
    const bool isNearlyAll =
        isLoop && !callee.empty() && 3 * useOf(model_, callee).time > 2 * useOf(model_, function).time;
    return isNearlyAll ? callee : function;
  }

  // What most requests run is the service itself, and to remove it is no advice.
  void addFunction(const std::string& function) {
    constexpr double kMostRequestsOfExtra = 0.25;
    const auto isOfIt = [&](const Advice& advice) {
      return advice.kind == AdviceKind::Speedup && advice.subject == function;
    };
    if (std::any_of(all_.begin(), all_.end(), isOfIt)) return;
    const FunctionUse use = useOf(model_, function);
    if (use.time == 0) return;
    all_.push_back({AdviceKind::Speedup, function, 1, 2, base_});
    all_.back().change.speedups.push_back({function, 2});
    if (!model_.serves() || use.requests > kMostRequestsOfExtra) return;
    all_.push_back({AdviceKind::Without, function, 0, 0, base_});
    all_.back().change.without.push_back(function);
  }

  const Model& model_;
  const Change& base_;
  const Scenario scenario_;
  derive::Code code_;
  std::vector<Advice> all_;
};

}  // namespace

bool Advices::helps(const Advice& advice) const {
  constexpr double kLeastGain = 0.05;
  const Forecast &now = base.predicted, &then = advice.forecast;
  if (!base.serves || then.saturates())
    return then.low.perSecond > now.high.perSecond &&
           then.median.perSecond > (1 + kLeastGain) * now.median.perSecond;
  return then.high.p99 < now.low.p99 && then.median.p99 < (1 - kLeastGain) * now.median.p99;
}

Advices advise(const TraceSource& source, const std::string& origin,
               const std::vector<std::string>& overrides, Progress* progress) {
  HistorySink history;
  const auto withHistory = [&](TraceSink& sink) {
    TeeSink both({&sink, &history});
    source(both);
  };
  const Model model = deriveModel(withHistory, origin);
  const Change base{overrides};
  Advices advices{predict(model, base, progress), base};
  if (advices.base.trust == Trust::None) return advices;

  advices.changes =
      Candidates(model, base).all(culpritFunctions(history.history), advices.base.predicted.median.peakHeap);
  std::vector<Change> changes;
  for (const Advice& advice : advices.changes) changes.push_back(advice.change);
  const std::vector<Forecast> forecasts = forecast(model, changes, kPredictionSeeds, progress);
  for (std::size_t i = 0; i < forecasts.size(); ++i) advices.changes[i].forecast = forecasts[i];
  std::erase_if(advices.changes, [](const Advice& advice) { return !advice.forecast.ranToEnd; });
  std::stable_sort(advices.changes.begin(), advices.changes.end(), [&](const Advice& a, const Advice& b) {
    const Figures &first = a.forecast.median, &second = b.forecast.median;
    return model.serves() ? first.p99 < second.p99 : first.perSecond > second.perSecond;
  });
  if (!model.serves()) return advices;
  findHeadroom(model, base, progress, advices);
  // Those that bear on any of the changes that were tried.
  Change all = base;
  all.load = 2;
  for (const Advice& advice : advices.changes)
    all.overrides.insert(all.overrides.end(), advice.change.overrides.begin(), advice.change.overrides.end());
  std::vector<Caveat>& caveats = advices.base.caveats;
  for (Caveat& caveat : caveatsOf(model, all)) {
    const auto isSame = [&](const Caveat& known) {
      return known.kind == caveat.kind && known.place == caveat.place;
    };
    if (std::none_of(caveats.begin(), caveats.end(), isSame)) caveats.push_back(std::move(caveat));
  }
  return advices;
}

}  // namespace gmpsim::study
