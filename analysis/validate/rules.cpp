#include "analysis/validate/rules.hpp"

namespace gmpsim {

std::vector<Rule> rulesFor(Source source) {
  if (source == Source::Go)
    return {Rule::StatusChanges, Rule::OneOwner, Rule::CodeNeedsP, Rule::StoppedWorld};
  std::vector<Rule> rules;
  for (int i = 0; i < numberOf(Rule::Bookkeeping); ++i) {
    const auto rule = static_cast<Rule>(i);
    const bool needsQuiescence =
        rule == Rule::NoLostWakeup || rule == Rule::NoLostEvent || rule == Rule::TimerIsWatched;
    if (source == Source::Explored || !needsQuiescence) rules.push_back(rule);
  }
  return rules;
}

}  // namespace gmpsim
