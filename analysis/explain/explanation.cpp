#include "analysis/explain/explanation.hpp"

#include <bit>
#include <map>

#include "analysis/explain/blame.hpp"
#include "analysis/explain/path.hpp"
#include "core/base/text.hpp"

namespace gmpsim {
namespace {

struct Ranked {
  Duration latency = 0;
  const Subject* subject = nullptr;

  bool operator<(const Ranked& other) const {
    return latency != other.latency ? latency < other.latency : subject->endEvent > other.subject->endEvent;
  }
};

// Visits every member in an order of which each prefix is spread evenly, until `budget` steps are spent.
Band bandOf(const History& history, std::span<const Ranked> members, std::int64_t budget) {
  constexpr double kGoldenSection = 0.618;
  Band band{.count = static_cast<std::int64_t>(members.size())};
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
  std::sort(members.begin(), members.end());
  const auto rank = [&](std::size_t percent) { return (members.size() * percent + 99) / 100 - 1; };
  const auto between = [&](std::size_t low, std::size_t high) {
    return std::span<const Ranked>(members).subspan(rank(low), rank(high) - rank(low) + 1);
  };
  const Subject& first = *members.front().subject;
  return {first.isSpan,
          groupName(history, first),
          static_cast<std::int64_t>(members.size()),
          members[rank(50)].latency,
          members[rank(90)].latency,
          members[rank(99)].latency,
          members.back().latency,
          bandOf(history, members.size() < kEnoughForABand ? between(50, 50) : between(45, 55), budget),
          bandOf(history, between(99, 100), budget)};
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
    result[i].why = blame(history, path);
  }
  return result;
}

std::vector<std::string> notesOn(const History& history) {
  std::vector<std::string> notes = history.header.notes;
  if (history.header.source == Source::Real) {
    notes.emplace_back(
        "A real kernel does not say when a socket became ready, so `unpolled` counts from the client's send "
        "time. For a backend's reply it is part of `network`, and time without a CPU is part of whatever it "
        "delayed.");
  }
  if (history.header.source == Source::Go) {
    notes.emplace_back(
        "A Go trace has no requests, and does not say when a socket became ready or a timer was due.");
  }
  if (history.unfinished > 0) {
    notes.push_back(
        "Requests still waiting at the end, which are left out: " + formatCount(history.unfinished) + ".");
  }
  return notes;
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
    for (const Subject& subject : *subjects) {
      if (subject.error == IoError::None)
        groups[{subject.isSpan, subject.group}].push_back({subject.latency, &subject});
    }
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
  for (WorldStop& stop : stops) stop.to = std::min(stop.to, history.end);
  std::stable_sort(stops.begin(), stops.end(),
                   [](const auto& a, const auto& b) { return a.to - a.from > b.to - b.from; });
  stops.resize(std::min(count, stops.size()));
  return stops;
}

Explanation explain(const History& history, std::size_t slowest) {
  return {slowestOf(history, history.requests, slowest), slowestOf(history, history.spans, slowest),
          populationsOf(history), notesOn(history)};
}

}  // namespace gmpsim
