#include "analysis/explain/explanation.hpp"

#include <bit>
#include <map>
#include <tuple>

#include "analysis/explain/path.hpp"

namespace gmpsim {
namespace {

struct Ranked {
  Duration latency = 0;
  const Subject* subject = nullptr;

  bool operator<(const Ranked& other) const {
    if (latency != other.latency) return latency < other.latency;
    return std::tie(other.subject->endEvent, other.subject->connection, other.subject->g,
                    other.subject->group) <
           std::tie(subject->endEvent, subject->connection, subject->g, subject->group);
  }
};

// Visits every member in an order of which each prefix is spread evenly, until `budget` steps are spent.
Band bandOf(const History& history, std::span<const Ranked> members, std::int64_t budget) {
  constexpr double kGoldenSection = 0.618;
  Band band{.count = static_cast<std::int64_t>(members.size())};
  for (const Ranked& member : members) band.unfinished += int{member.subject->ending == Ending::Unfinished};
  std::array<__int128_t, kCauses> sums{};
  const std::size_t round = std::bit_ceil(members.size());
  // An odd stride reaches every place of a power of two, and the golden section keeps the gaps even.
  const std::size_t stride = static_cast<std::size_t>(static_cast<double>(round) * kGoldenSection) | 1;
  std::int64_t steps = 0;
  for (std::size_t i = 0, at = members.size() / 2; i < round && steps <= budget;
       ++i, at = (at + stride) % round) {
    if (at >= members.size()) continue;
    const Parts parts = partsOf(history, *members[at].subject, &steps);
    for (std::size_t cause = 0; cause < kCauses; ++cause) sums[cause] += parts.byCause[cause];
    ++band.sampled;
  }
  for (std::size_t cause = 0; cause < kCauses && band.sampled > 0; ++cause) {
    band.mean.byCause[cause] = static_cast<Duration>(sums[cause] / band.sampled);
  }
  return band;
}

Population populationOf(const History& history, std::vector<Ranked>& members, std::int64_t budget) {
  constexpr std::size_t kEnoughForABand = 20;  // of fewer, the neighbours of the median are far from it
  Population population{members.front().subject->isSpan, groupName(history, *members.front().subject)};
  const std::size_t all = members.size();
  std::erase_if(members, [](const Ranked& member) { return member.subject->ending == Ending::Failed; });
  population.failed = static_cast<std::int64_t>(all - members.size());
  if (members.empty()) return population;
  std::sort(members.begin(), members.end());
  std::vector<KaplanMeier::Observation> observations;
  observations.reserve(members.size());
  for (const Ranked& member : members) {
    const bool unfinished = member.subject->ending == Ending::Unfinished;
    observations.push_back({member.latency, 1, unfinished});
    (unfinished ? population.unfinished : population.count) += 1;
  }
  const KaplanMeier estimate(std::move(observations));
  const auto bandBetween = [&](double low, double high) {
    std::vector<Ranked> band;
    const std::size_t last = estimate.placeOf(high);
    for (std::size_t i = estimate.placeOf(low); i <= last; ++i) {
      if (estimate.keepsWeight(i)) band.push_back(members[i]);
    }
    return bandOf(history, band, budget);
  };
  population.p50 = estimate.percentile(0.5);
  population.p90 = estimate.percentile(0.9);
  population.p99 = estimate.percentile(0.99);
  population.max = estimate.percentile(1);
  population.median = members.size() < kEnoughForABand ? bandBetween(0.5, 0.5) : bandBetween(0.45, 0.55);
  population.tail = bandBetween(0.99, 1);
  return population;
}

std::vector<Explained> slowestOf(const History& history, const std::deque<Subject>& subjects,
                                 std::size_t count) {
  std::vector<Ranked> ranked;
  ranked.reserve(subjects.size());
  for (const Subject& subject : subjects) ranked.push_back({subject.latency, &subject});
  count = std::min(count, ranked.size());
  std::partial_sort(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(count), ranked.end(),
                    [](const Ranked& a, const Ranked& b) { return b < a; });
  std::vector<Explained> result(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::vector<Segment> path = pathOf(history, *ranked[i].subject);
    result[i].subject = *ranked[i].subject;
    for (const Segment& segment : path) result[i].parts[segment.cause] += segment.to - segment.from;
    result[i].reasons = blame(history, path);
  }
  return result;
}

std::vector<SchedulerWait> longestWaits(const History& history, std::size_t count) {
  const auto first = history.longestWaits.begin();
  return {first, first + static_cast<std::ptrdiff_t>(std::min(count, history.longestWaits.size()))};
}

}  // namespace

std::string groupName(const History& history, const Subject& subject) {
  const TraceHeader& header = history.header;
  if (subject.isSpan && subject.group < header.names.size()) return header.names[subject.group];
  if (!subject.isSpan && subject.group < header.clientGroups.size())
    return header.clientGroups[subject.group];
  return std::to_string(subject.group);
}

std::vector<Population> populationsOf(const History& history) {
  constexpr std::int64_t kSteps = 3'000'000;  // over all bands
  std::map<std::pair<bool, std::uint32_t>, std::vector<Ranked>> groups;
  for (const std::deque<Subject>* subjects : {&history.requests, &history.spans}) {
    for (const Subject& subject : *subjects)
      groups[{subject.isSpan, subject.group}].push_back({subject.latency, &subject});
  }
  std::vector<Population> result;
  result.reserve(groups.size());
  for (auto& group : groups) {
    result.push_back(
        populationOf(history, group.second, kSteps / 2 / static_cast<std::int64_t>(groups.size())));
  }
  return result;
}

std::vector<WorldStop> longestStops(const History& history, std::size_t count) {
  std::vector<WorldStop> stops = history.stops;
  for (WorldStop& stop : stops) {
    stop.unfinished = stop.to > history.end;
    stop.to = std::min(stop.to, history.end);
  }
  std::stable_sort(stops.begin(), stops.end(),
                   [](const auto& a, const auto& b) { return a.to - a.from > b.to - b.from; });
  stops.resize(std::min(count, stops.size()));
  return stops;
}

Explanation explain(const History& history, std::size_t slowest) {
  return {slowestOf(history, history.requests, slowest), slowestOf(history, history.spans, slowest),
          populationsOf(history), longestWaits(history, slowest), longestStops(history, slowest)};
}

}  // namespace gmpsim
