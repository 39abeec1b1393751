#include "study/explore/schedule_runner.hpp"

#include <algorithm>

#include "study/explore/strategies.hpp"

namespace gmpsim::study {

ScheduleRunner::ScheduleRunner(const Scenario& scenario)
    : scenario_(scenario), workload_(scenario), header_(rt::headerFor(scenario, Source::Explored)) {}

std::optional<Rule> ScheduleRunner::run(sim::Strategy& strategy) {
  EventLog log(header_, validator_);
  sim::ChoiceWorld(scenario_.machine, workload_, log, strategy, record_).run();
  log.finish();
  if (validator_.valid()) return std::nullopt;
  return validator_.findings().front().rule;
}

bool ScheduleRunner::breaks(sim::Strategy& strategy, Rule rule) {
  const bool broken = run(strategy) == rule;
  stepsLeft_ -= static_cast<std::int64_t>(record_.steps) + 1;
  return broken;
}

// Drops stretches of switches, from long ones to single ones, for as long as the rule is still broken.
sim::Schedule ScheduleRunner::dropSwitches(sim::Schedule schedule, Rule rule) {
  constexpr std::size_t kTryEachLengthUpTo = 4;
  for (std::size_t length = schedule.size(); length > 0 && stepsLeft_ > 0;) {
    const std::size_t before = schedule.size();
    for (std::size_t end = before; end >= length && stepsLeft_ > 0;
         end = std::min(end - 1, schedule.size())) {
      sim::Schedule shorter = schedule;
      const auto last = shorter.begin() + static_cast<std::ptrdiff_t>(end);
      shorter.erase(last - static_cast<std::ptrdiff_t>(length), last);
      FixedSchedule strategy(shorter);
      const bool stillBreaks = breaks(strategy, rule);
      if (stillBreaks) schedule = record_.switches;  // less those that no longer apply
    }
    const std::size_t next = length > kTryEachLengthUpTo ? length / 2 : length - 1;
    length = schedule.size() < before ? schedule.size() : next;
  }
  return schedule;
}

// Switches often depend on each other, so that none can be dropped. Then a plainer schedule may still exist.
sim::Schedule ScheduleRunner::shrink(sim::Schedule schedule) {
  constexpr std::int64_t kStepsToDrop = 30'000'000, kStepsToSearch = 3'000'000;
  FixedSchedule again(schedule);
  const std::optional<Rule> rule = run(again);
  GMPSIM_CHECK(rule.has_value(), "a schedule that broke a rule does not do so again");
  const std::uint64_t steps = record_.steps;
  stepsLeft_ = kStepsToDrop;
  schedule = dropSwitches(schedule, *rule);
  stepsLeft_ = kStepsToSearch;
  RandomPriorities strategy;
  for (std::uint64_t attempt = 0; schedule.size() > 2 && stepsLeft_ > 0; ++attempt) {
    strategy.restart(Random::derive(scenario_.seed, attempt), steps, true);
    const bool alsoBreaks = breaks(strategy, *rule);
    if (!alsoBreaks) continue;
    sim::Schedule other = dropSwitches(record_.switches, *rule);
    if (other.size() < schedule.size()) schedule = std::move(other);
  }
  return schedule;
}

Race ScheduleRunner::makeRace(sim::Schedule schedule) {
  schedule = shrink(std::move(schedule));
  Race race;
  TeeSink sinks({&race.trace, &validator_});
  EventLog log(header_, sinks, 1);
  FixedSchedule strategy(schedule);
  sim::ChoiceWorld(scenario_.machine, workload_, log, strategy, record_, true, [&] {
    return !validator_.valid();
  }).run();
  log.finish();
  GMPSIM_CHECK(!validator_.valid(), "a schedule that broke a rule does not do so when it is recorded");
  race.switches = record_.switches.size();
  race.finding = validator_.findings().front();
  race.story = chooseStory(race.trace, race.finding, record_);
  return race;
}

}  // namespace gmpsim::study
