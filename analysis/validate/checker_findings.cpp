// Puts a finding together, with the events that led up to it.
#include <algorithm>

#include "analysis/validate/checker.hpp"

namespace gmpsim {
namespace {

constexpr std::size_t kLeadUpEvents = 12;

PdId pdNamedBy(const Event& event) {
  switch (event.kind()) {
    case Kind::PollEvent:
      return static_cast<PdId>(event.as<ev::PollEvent>().pd);
    case Kind::PdOpen:
      return static_cast<PdId>(event.as<ev::PdOpen>().pd);
    case Kind::PdWord:
      return static_cast<PdId>(event.as<ev::PdWord>().pd);
    case Kind::PdDeadline:
      return static_cast<PdId>(event.as<ev::PdDeadline>().pd);
    case Kind::PdEvict:
      return static_cast<PdId>(event.as<ev::PdEvict>().pd);
    case Kind::PdFree:
      return static_cast<PdId>(event.as<ev::PdFree>().pd);
    default:
      return kNoPd;
  }
}

}  // namespace

void Checker::report(Violation violation, std::vector<FindingValue> values) {
  Finding finding = findingOf(violation, std::move(values));
  finding.at = here();
  const auto sameRule = [&](const Finding& earlier) { return earlier.rule == finding.rule; };
  if (std::none_of(findings_.begin(), findings_.end(), sameRule)) findings_.push_back(std::move(finding));
}

// The latest events of what is involved, and however old they are, those that last changed its state.
std::vector<IndexedEvent> Checker::leadUp(std::span<const Event> earlier) const {
  const GId g = involved_.g != kNoG ? involved_.g : event_->g;
  const PdId pd = involved_.pd != kNoPd ? involved_.pd : pdNamedBy(*event_);
  const auto related = [&](const Event& event) {
    if (event.is<ev::Tape>() || event.is<ev::Sysmon>()) return false;
    if (event.m == kNoM) return event.kind() == event_->kind() && !event.is<ev::Quiescent>();
    return involved_.everyThread || event.m == event_->m || (g != kNoG && event.g == g) ||
           (event.p != kNoP && event.p == event_->p) || (pd != kNoPd && pdNamedBy(event) == pd);
  };
  std::vector<IndexedEvent> found;
  EventIndex index = state_.applied();
  for (const std::span<const Event> part : {earlier, std::span<const Event>(recent_)}) {
    for (auto event = part.rbegin(); event != part.rend() && found.size() < kLeadUpEvents; ++event) {
      --index;
      if (related(*event)) found.push_back({index, *event});
    }
  }
  if (const Slot slot = state_.gs().slotOf(g); slot < notesByG_.size()) found.push_back(notesByG_[slot].last);
  if (event_->p < notesByP_.size()) found.push_back(notesByP_[event_->p].last);
  if (const Slot slot = state_.pds().slotOf(pd); slot < notesByPd_.size()) {
    found.insert(found.end(),
                 {notesByPd_[slot].last[0], notesByPd_[slot].last[1], notesByPd_[slot].lastError});
  }
  std::erase_if(found, [&](const IndexedEvent& each) { return each.index >= state_.applied(); });
  std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.index < b.index; });
  found.erase(std::unique(found.begin(), found.end(),
                          [](const auto& a, const auto& b) { return a.index == b.index; }),
              found.end());
  return found;
}

}  // namespace gmpsim
