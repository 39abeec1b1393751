#include "sim/explore/trial.hpp"

#include <algorithm>

#include "sim/explore/strategies.hpp"

namespace gmpsim::sim {

Trial::Trial(const Scenario& scenario)
    : scenario_(scenario), header_(rt::headerFor(scenario, Source::Explored)) {}

std::optional<Rule> Trial::run(Strategy& strategy) {
  EventLog log(header_, validator_);
  ChoiceWorld(scenario_, log, strategy, course_).run();
  log.finish();
  if (validator_.valid()) return std::nullopt;
  return validator_.findings().front().rule;
}

// Drops stretches of switches, from long ones to single ones, for as long as the same rule is broken.
Schedule Trial::shrink(Schedule schedule) {
  constexpr std::uint64_t kMostSteps = 50'000'000;
  std::uint64_t steps = 0;
  const auto broken = [&](const Schedule& tried) {
    FixedSchedule strategy(tried);
    const std::optional<Rule> rule = run(strategy);
    steps += course_.steps;
    return rule;
  };
  const std::optional<Rule> rule = broken(schedule);
  GMPSIM_CHECK(rule.has_value(), "a schedule that broke a rule does not do so again");
  for (std::size_t length = schedule.size(); length > 0 && steps < kMostSteps;) {
    const std::size_t before = schedule.size();
    for (std::size_t end = before; end >= length && steps < kMostSteps;
         end = std::min(end - 1, schedule.size())) {
      Schedule shorter = schedule;
      const auto last = shorter.begin() + static_cast<std::ptrdiff_t>(end);
      shorter.erase(last - static_cast<std::ptrdiff_t>(length), last);
      if (broken(shorter) == rule) schedule = course_.switches;  // less those that no longer apply
    }
    length = schedule.size() < before ? schedule.size() : (length > 4 ? length / 2 : length - 1);
  }
  return schedule;
}

Race Trial::makeRace(Schedule schedule) {
  schedule = shrink(std::move(schedule));
  Race race;
  TeeSink sinks({&race.trace, &validator_});
  EventLog log(header_, sinks, 1);
  FixedSchedule strategy(schedule);
  ChoiceWorld(scenario_, log, strategy, course_, true, [&] { return !validator_.valid(); }).run();
  log.finish();
  GMPSIM_CHECK(!validator_.valid(), "a schedule that broke a rule does not do so when it is recorded");
  race.switches = course_.switches.size();
  race.finding = validator_.findings().front();
  race.story = tellStory(race.trace, race.finding, course_);
  return race;
}

}  // namespace gmpsim::sim
