#include "analysis/explain/populations.hpp"

#include <bit>
#include <map>
#include <tuple>

#include "analysis/explain/path.hpp"
#include "analysis/summary/histogram.hpp"

namespace gmpsim {
namespace {

// The spans that all walks together may visit, which keeps `explain` quick however long the paths are.
constexpr std::int64_t kSteps = 3'000'000;

struct Ranked {
  Duration latency = 0;
  std::uint32_t index = 0;
  bool unfinished = false;

  // Of two that are equally slow, the earlier comes last, and so counts as the slower.
  bool operator<(const Ranked& other) const {
    return std::tie(latency, other.index) < std::tie(other.latency, index);
  }
};

// The members of a population, before they are put in order.
struct Members {
  std::vector<Ranked> ranked;
  std::int64_t failed = 0;
  std::uint32_t any = 0;
  bool inferred = false;
  Histogram least, most;

  void add(const Subject& subject, std::size_t index) {
    any = static_cast<std::uint32_t>(index);
    if (subject.ending == Ending::Failed) {
      ++failed;
      return;
    }
    ranked.push_back({subject.latency, any, subject.ending == Ending::Unfinished});
    if (subject.kind != WorkKind::Served) return;
    inferred = true;
    least.add(subject.latency - subject.unpolled);
    most.add(subject.latency - subject.unpolled + subject.mostUnpolled);
  }
};

// Visits every member in an order of which each prefix is spread evenly, until `budget` steps are spent.
Band bandOf(const History& history, const Subjects& subjects, std::span<const Ranked> members,
            std::int64_t budget) {
  constexpr double kGoldenSection = 0.618;
  Band band{.count = static_cast<std::int64_t>(members.size())};
  for (const Ranked& member : members) band.unfinished += int{member.unfinished};
  std::array<__int128_t, kCauses> sums{};
  const std::size_t round = std::bit_ceil(members.size());
  // An odd stride reaches every place of a power of two, and the golden section keeps the gaps even.
  const std::size_t stride = static_cast<std::size_t>(static_cast<double>(round) * kGoldenSection) | 1;
  std::int64_t steps = 0;
  for (std::size_t i = 0; i < round && steps <= budget; ++i) {
    const std::size_t at = (members.size() / 2 + i * stride) % round;
    if (at >= members.size()) continue;
    const Parts parts = partsOf(history, subjects[members[at].index], &steps);
    for (std::size_t cause = 0; cause < kCauses; ++cause) sums[cause] += parts.byCause[cause];
    band.walked.push_back(members[at].index);
  }
  band.sampled = std::ssize(band.walked);
  for (std::size_t cause = 0; cause < kCauses && band.sampled > 0; ++cause)
    band.mean.byCause[cause] = static_cast<Duration>(sums[cause] / band.sampled);
  return band;
}

// The Kaplan-Meier estimate over members that are in order. A run of completed ones is one observation to it,
// since all of them get the same weight, so its size follows the number of the unfinished.
class Ranking {
 public:
  explicit Ranking(const std::vector<Ranked>& members) {
    std::vector<KaplanMeier::Observation> runs;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const bool joins = i > 0 && !members[i].unfinished && !members[i - 1].unfinished;
      if (joins) {
        ++runs.back().count;
      } else {
        runs.push_back({members[i].latency, 1, members[i].unfinished});
        firstOfRun_.push_back(i);
      }
    }
    firstOfRun_.push_back(members.size());
    estimate_ = KaplanMeier(std::move(runs));
  }

  [[nodiscard]] std::size_t placeOf(double share) const {
    const std::size_t run = estimate_.placeOf(share);
    return std::min(firstOfRun_[run] + estimate_.placeWithin(share), firstOfRun_[run + 1] - 1);
  }
  [[nodiscard]] bool keepsWeight(std::size_t place) const {
    const auto next = std::upper_bound(firstOfRun_.begin(), firstOfRun_.end(), place);
    return estimate_.keepsWeight(static_cast<std::size_t>(next - firstOfRun_.begin()) - 1);
  }

 private:
  std::vector<std::size_t> firstOfRun_;
  KaplanMeier estimate_;
};

Population populationOf(const History& history, const Subjects& subjects, Members members,
                        std::int64_t budget) {
  constexpr std::size_t kEnoughForABand = 20;  // of fewer, the neighbours of the median are far from it
  const Subject any = subjects[members.any];
  Population population{.spans = any.isSpan(), .name = groupName(history, any), .failed = members.failed};
  std::vector<Ranked>& ranked = members.ranked;
  if (ranked.empty()) return population;
  std::sort(ranked.begin(), ranked.end());
  for (const Ranked& member : ranked) (member.unfinished ? population.unfinished : population.count) += 1;
  const Ranking ranking(ranked);
  const auto percentile = [&](double share) {
    const Ranked& member = ranked[ranking.placeOf(share)];
    return Estimate{member.latency, member.unfinished};
  };
  const auto bandBetween = [&](double low, double high) {
    std::vector<Ranked> band;
    const std::size_t last = ranking.placeOf(high);
    for (std::size_t i = ranking.placeOf(low); i <= last; ++i) {
      if (ranking.keepsWeight(i)) band.push_back(ranked[i]);
    }
    return bandOf(history, subjects, band, budget);
  };
  population.p50 = percentile(0.5);
  population.p90 = percentile(0.9);
  population.p99 = percentile(0.99);
  population.max = percentile(1);
  population.median = ranked.size() < kEnoughForABand ? bandBetween(0.5, 0.5) : bandBetween(0.45, 0.55);
  population.tail = bandBetween(0.99, 1);
  population.parent = history.header.names[subjects[ranked.back().index].parent];
  if (members.inferred) {
    // The histograms round, and must not round past the figures that they bound.
    population.bounds = {std::min(members.least.percentile(0.5), population.p50.value),
                         std::max(members.most.percentile(0.5), population.p50.value),
                         std::min(members.least.percentile(0.99), population.p99.value),
                         std::max(members.most.percentile(0.99), population.p99.value)};
  }
  return population;
}

}  // namespace

std::vector<Population> populationsOf(const History& history) {
  std::map<std::pair<bool, std::uint32_t>, Members> groups;
  for (const Subjects* subjects : {&history.requests, &history.spans}) {
    for (std::size_t i = 0; i < subjects->size(); ++i) {
      const Subject subject = (*subjects)[i];
      groups[{subject.isSpan(), subject.group}].add(subject, i);
    }
  }
  std::vector<Population> result;
  result.reserve(groups.size());
  for (auto& [key, members] : groups) {
    const std::int64_t budget = kSteps / 2 / std::ssize(groups);
    result.push_back(
        populationOf(history, key.first ? history.spans : history.requests, std::move(members), budget));
  }
  return result;
}

std::optional<Population> allRequestsOf(const History& history) {
  if (history.requests.empty()) return std::nullopt;
  Members members;
  members.ranked.reserve(history.requests.size());
  for (std::size_t i = 0; i < history.requests.size(); ++i) members.add(history.requests[i], i);
  return populationOf(history, history.requests, std::move(members), kSteps / 2);
}

}  // namespace gmpsim
