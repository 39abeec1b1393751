// Puts a race into words.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/trace/sentence.hpp"
#include "sim/explore/trial.hpp"

namespace gmpsim::sim {
namespace {

// How much an event says about a race; 0 for nothing.
int weightOf(const Event& event) {
  switch (event.kind()) {
    case Kind::PdWord:
    case Kind::PdDeadline:
    case Kind::PdEvict:
    case Kind::PdFree:
    case Kind::PdOpen:
    case Kind::PollEvent:
    case Kind::PollBlock:
    case Kind::PollBreak:
    case Kind::Timer:
    case Kind::MSpin:
    case Kind::MStart:
    case Kind::Find:
    case Kind::RequestArrive:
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
    case Kind::Batch:
      return 1;
    default:
      return 0;
  }
}

}  // namespace

std::vector<std::string> tellStory(const Trace& trace, const Finding& finding, const Course& course) {
  constexpr std::size_t kLines = 12;
  const std::vector<Event>& events = trace.events;
  const auto end = static_cast<std::size_t>(finding.at.index);
  // By place in the trace: an event's line is at twice its index, and a hold-up's just before the next
  // event's.
  std::map<std::size_t, std::string> lines;
  const auto tell = [&](std::size_t index) {
    lines.emplace(2 * index + 1, sentence(events[index], trace.header));
  };

  // Each hold-up, between what that thread did just before it and just after.
  std::size_t first = end;
  for (std::size_t i = course.switches.size(); i-- > 0 && lines.size() + 3 <= kLines / 2;) {
    const Switch& change = course.switches[i];
    const auto at = static_cast<std::size_t>(course.switchEvents[i]);
    if (!course.preempts[i] || change.to == kFault || at > end) continue;
    const MId thread = threadOf(change.from);
    const auto own = [&](std::size_t index) {
      return events[index].m == thread && weightOf(events[index]) > 0;
    };
    lines.emplace(2 * at, fmt::format("-- M{} is held up here --", thread));
    std::size_t before = at;
    while (before > 0 && !own(before - 1)) --before;
    if (before > 0) tell(before - 1);
    std::size_t next = at;
    while (next < end && !own(next)) ++next;
    if (next < end) tell(next);
    first = std::min(first, at);
  }
  if (weightOf(events[end]) > 0) tell(end);

  // Then the latest of what matters, the events of those whom the finding names first.
  for (auto lead = finding.leadUp.rbegin(); lead != finding.leadUp.rend() && lines.size() < kLines; ++lead) {
    if (weightOf(lead->event) == 2) tell(static_cast<std::size_t>(lead->index));
  }
  for (std::size_t index = end; index-- > 0 && lines.size() < kLines;) {
    if (weightOf(events[index]) == 2 && (index >= first || lines.size() < kLines / 2 || first == end))
      tell(index);
  }
  std::vector<std::string> story;
  story.reserve(lines.size());
  for (auto& line : lines) story.push_back(std::move(line.second));
  return story;
}

}  // namespace gmpsim::sim
