#include "analysis/validate/rules.hpp"

namespace gmpsim {

std::vector<Rule> rulesFor(const TraceHeader& header) {
  const Source source = header.source;
  if (source == Source::Go)
    return {Rule::StatusChanges, Rule::OneOwner, Rule::CodeNeedsP, Rule::StoppedWorld};
  std::vector<Rule> rules;
  for (int i = 0; i < numberOf(Rule::Bookkeeping); ++i) {
    const auto rule = static_cast<Rule>(i);
    const bool needsQuiescence =
        rule == Rule::NoLostWakeup || rule == Rule::NoLostEvent || rule == Rule::TimerIsWatched;
    if (source == Source::Explored || !needsQuiescence) rules.push_back(rule);
  }
  const PollerKind poller = header.policy.poller;
  if (poller == PollerKind::Poll) rules.push_back(Rule::PollSet);
  if (reportsCompletions(poller)) rules.insert(rules.end(), {Rule::Operations, Rule::Cancellation});
  if (poller == PollerKind::IoUring) rules.push_back(Rule::Submissions);
  return rules;
}

}  // namespace gmpsim
