// Picks the few events that tell how a race came about.

#include <algorithm>
#include <map>

#include "study/explore/schedule_runner.hpp"

namespace gmpsim::study {
namespace {

// How much an event says about a race; 0 for nothing.
int weightOf(const Event& event) {
  switch (event.kind()) {
    case Kind::PdDeadline:
    case Kind::PdFree:
    case Kind::PdOpen:
    case Kind::PollBreak:
    case Kind::RequestArrive:
    case Kind::Operation:
      return 3;
    case Kind::PollEvent:
      return (event.as<ev::PollEvent>().mask & mask::kIn) != 0 ? 3 : 1;
    case Kind::PdWord: {  // a connected socket's wg becomes ready all the time
      const auto word = event.as<ev::PdWord>();
      return event.g == kNoG && word.direction == Direction::Write ? 0 : 2;
    }
    case Kind::PdEvict:
    case Kind::PollBlock:
    case Kind::PollSet:
    case Kind::Submission:
    case Kind::Timer:
    case Kind::MSpin:
    case Kind::MStart:
    case Kind::Find:
      return 2;
    case Kind::QueueMove:
      return event.as<ev::QueueMove>().to != Queue::None ? 2 : 0;
    case Kind::GSysret:
      return event.as<ev::GSysret>().error == IoError::Again ? 2 : 0;
    case Kind::PState:
      return event.as<ev::PState>().to == PStatus::Idle ? 2 : 0;
    case Kind::Poll:
    case Kind::Steal:
    case Kind::GPark:
    case Kind::GReady:
    case Kind::GCreate:
    case Kind::GRun:
    case Kind::Batch:
      return 1;
    default:
      return 0;
  }
}

}  // namespace

std::vector<StoryLine> chooseStory(const Trace& trace, const Finding& finding, const sim::RunRecord& record) {
  constexpr std::size_t kLines = 12;
  const std::vector<Event>& events = trace.events;
  const auto end = static_cast<std::size_t>(finding.at.index);
  // By place in the trace: an event's line is at twice its index, and a hold-up's just before the next
  // event's.
  std::map<std::size_t, StoryLine> lines;
  const auto tell = [&](std::size_t index) { lines.emplace(2 * index + 1, StoryLine{index}); };

  // Each hold-up, between what that thread did just before it and just after.
  std::size_t first = end;
  std::size_t last = 0;
  for (std::size_t left = record.switches.size(); left > 0 && lines.size() + 3 <= kLines / 2; --left) {
    const std::size_t i = left - 1;
    const sim::Switch& change = record.switches[i];
    const auto at = static_cast<std::size_t>(record.switchEvents[i]);
    if (!record.preempts[i] || change.to == sim::kFault || at > end) continue;
    const MId thread = sim::threadOf(change.from);
    const auto own = [&](std::size_t index) {
      return events[index].m == thread && weightOf(events[index]) > 0;
    };
    lines.emplace(2 * at, StoryLine{at, thread});
    std::size_t before = at;
    while (before > 0 && !own(before - 1)) --before;
    if (before > 0) tell(before - 1);
    std::size_t next = at;
    while (next < end && !own(next)) ++next;
    if (next < end) tell(next);
    first = std::min(first, at);
    last = std::max(last, next);
  }
  if (!events[end].is<ev::Quiescent>()) tell(end);

  // Then the weightiest and latest of the rest. What lies within the race, or concerns those whom the finding
  // names, counts for more.
  std::vector<std::pair<int, std::size_t>> ranked;
  for (std::size_t index = 0; index < end; ++index) {
    const int weight = weightOf(events[index]);
    if (weight == 0) continue;
    const bool named =
        std::any_of(finding.leadUp.begin(), finding.leadUp.end(),
                    [&](const IndexedEvent& lead) { return static_cast<std::size_t>(lead.index) == index; });
    ranked.emplace_back(
        2 * weight + (named ? 1 : 0) + (index >= first ? 3 : 0) + (index >= first && index <= last ? 1 : 0),
        index);
  }
  std::sort(ranked.rbegin(), ranked.rend());
  for (auto next = ranked.begin(); next != ranked.end() && lines.size() < kLines; ++next) tell(next->second);
  std::vector<StoryLine> story;
  story.reserve(lines.size());
  for (const auto& line : lines) story.push_back(line.second);
  return story;
}

}  // namespace gmpsim::study
