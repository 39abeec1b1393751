// The explorer finds each race without its guard, and nothing with the guards on.
#include "study/explore/explore.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <ostream>

#include "analysis/validate/validator.hpp"
#include "report/explore_text.hpp"
#include "report/finding_text.hpp"
#include "sim/choice_world.hpp"
#include "sim/replay.hpp"
#include "study/explore/strategies.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/racing_timeouts.hpp"
#include "tests/support/random_scenario.hpp"
#include "workload/run/scenario_workload.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::study {
namespace {

struct Guard {
  std::string name;
  Rule rule;
  std::string second;  // a scenario other than the bundled one in which it matters
};

const std::vector<Guard> kGuards{
    {"ready_without_waiter", Rule::NoLostEvent,
     R"({"runtime": {"gomaxprocs": 3}, "backends": {"db": {"delay": "300us"}},
      "programs": {"main": [{"go": "query", "count": 2}, "wait"], "query": [{"dial": "db", "do": [{"write": 64}, {"read": 64}]}]}})"},
    {"recheck_before_park", Rule::NoWaitPastClose, R"({"runtime": {"gomaxprocs": 2}, "backends": {"db": {}},
      "programs": {"main": [{"dial": "db", "do": [{"go": "reader"}, {"cpu": "200us"}, "close", "wait"]}], "reader": [{"read": 1}]}})"},
    {"recheck_after_spinning", Rule::NoLostWakeup, R"({"runtime": {"gomaxprocs": 3}, "channels": {"c": 1},
      "programs": {"main": [{"go": "consumer"}, {"repeat": 2, "do": [{"cpu": "300us"}, {"send": "c"}]}, {"cpu": "1ms"}],
                   "consumer": [{"repeat": 2, "do": [{"recv": "c"}]}]}})"},
    {"need_spinning", Rule::NoLostWakeup, R"({"runtime": {"gomaxprocs": 2}, "channels": {"c": 0},
      "programs": {"main": [{"go": "consumer"}, {"sleep": "500us"}, {"send": "c"}, {"cpu": "1ms"}, "wait"],
                   "consumer": [{"recv": "c"}, {"cpu": "1ms"}]}})"},
    {"wake_after_inject", Rule::NoLostWakeup,
     R"({"runtime": {"gomaxprocs": 2}, "backends": {"db": {"delay": "1ms"}},
      "programs": {"main": [{"go": "query", "count": 3}, {"cpu": "1500us"}, "wait"],
                   "query": [{"dial": "db", "do": [{"write": 64}, {"read": 64}, {"cpu": "1ms"}]}]}})"},
    {"fd_sequence", Rule::DescriptorLife, R"({"runtime": {"gomaxprocs": 2},
      "programs": {"main": [{"serve": "api", "with": "h"}], "h": [{"write": 8}]},
      "clients": {"c": {"to": "api", "connections": 3, "start": {"uniform": ["1ms", "2ms"]}, "script": [{"receive": 8}]}}})"},
    {"break_poller_for_timer", Rule::TimerIsWatched, R"({"duration": "9ms", "runtime": {"gomaxprocs": 2},
      "programs": {"main": [{"serve": "api", "with": "h"}], "h": [{"cpu": "300us"}, {"deadline": "2ms"}, {"read": 1}]},
      "clients": {"c": {"to": "api", "script": [{"sleep": "1s"}]}}})"},
    {"recheck_after_cancel", Rule::Cancellation,
     R"({"runtime": {"gomaxprocs": 2, "policy": {"poller": "io_uring"}}, "backends": {"db": {"delay": "1ms"}},
      "programs": {"main": [{"dial": "db", "do": [{"write": 64}, {"go": "reader"}, {"cpu": "500us"}, "close", "wait"]}],
                   "reader": [{"read": 64}]}})"},
};

Scenario withHolds(const Guard& guard, const std::vector<std::string>& overrides = {}) {
  return loadScenario(GMPSIM_SOURCE_DIR "/scenarios/races/" + guard.name + ".json", overrides);
}

// Without its holds, which would leave the search nothing to find for itself.
Scenario bundled(const Guard& guard, std::vector<std::string> overrides = {}) {
  overrides.emplace_back("holds=[]");
  return withHolds(guard, overrides);
}

std::string off(const Guard& guard) { return "runtime.policy." + guard.name + "=false"; }

void checkClean(const Exploration& result) {
  if (!result.race) return;
  std::string story;
  for (const std::string& line : storyLines(*result.race)) story += line + '\n';
  FAIL_CHECK(story, findingMessage(result.race->finding));
}

}  // namespace

TEST_CASE("each race is found without its guard, in two scenarios, told briefly, and replayed") {
  for (const Guard& guard : kGuards) {
    CAPTURE(guard.name);
    for (const Scenario& scenario : {bundled(guard, {off(guard)}), withHolds(guard, {off(guard)}),
                                     parseScenario(guard.second, "second", {off(guard)})}) {
      CAPTURE(scenario.description);
      const Exploration result = explore(scenario, {.runs = 50'000});
      CHECK(result.race.has_value());
      if (!result.race) continue;
      CHECK(nameOf(result.race->finding.rule) == nameOf(guard.rule));
      CHECK(result.race->switches <= 6);
      CHECK(result.race->story.size() <= 12);
      const std::vector<Finding> again = validate(result.race->trace);
      REQUIRE(!again.empty());
      CHECK(again.front().at.index == result.race->finding.at.index);
      CHECK(result.race->trace.events.back().as<ev::RunEnd>().reason == EndReason::Finding);
      Trace replayed;
      CHECK(!sim::replay([&](TraceSink& sink) { result.race->trace.sendTo(sink); }, "race", replayed)
                 .has_value());
      CHECK((replayed.events == result.race->trace.events));
    }
  }
}

TEST_CASE("with the guards on, neither search finds anything") {
  for (const Guard& guard : kGuards) {
    CAPTURE(guard.name);
    const Exploration random = explore(bundled(guard), {.runs = 300});
    checkClean(random);
    CHECK(random.coverage.schedules == 300);
    checkClean(explore(parseScenario(guard.second, "second"), {.runs = 300}));
    checkClean(explore(withHolds(guard), {.runs = 50}));
  }
  const Exploration all = explore(bundled(kGuards[2]), {.preemptions = 1});
  checkClean(all);
  CHECK(all.coverage.complete);
  CHECK(all.coverage.schedules > 100);
}

TEST_CASE("the exhaustive search finds a race at its bound, and not below") {
  const Scenario scenario = bundled(kGuards[0], {off(kGuards[0])});
  CHECK(!explore(scenario, {.preemptions = 0}).race.has_value());
  CHECK(explore(scenario, {.preemptions = 1}).race.has_value());
  CHECK(!explore(bundled(kGuards[1]), {.runs = 50, .preemptions = 2}).coverage.complete);
}

TEST_CASE("an exhaustive search that has cut a schedule off is not complete") {
  const Scenario endless = parseScenario(R"({"duration": "100000s", "runtime": {"gomaxprocs": 1},
    "programs": {"main": [{"repeat": "forever", "do": [{"cpu": "1s"}]}]}})",
                                         "endless");
  const Coverage coverage = explore(endless, {.preemptions = 0}).coverage;
  CHECK(coverage.cutOff == 1);
  CHECK(!coverage.complete);
}

TEST_CASE("a search is the same on any number of threads, and its shards add up to it") {
  const Scenario broken = bundled(kGuards[3], {off(kGuards[3])});
  const Exploration one = explore(broken, {.threads = 1});
  const Exploration three = explore(broken, {.threads = 3});
  CHECK(one.coverage.schedules == three.coverage.schedules);
  CHECK((one.race && three.race && one.race->trace.events == three.race->trace.events));

  const Scenario scenario = bundled(kGuards[2]);
  for (Search search : {Search{.runs = 200}, Search{.preemptions = 1}}) {
    const std::uint64_t whole = explore(scenario, search).coverage.choicePoints;
    std::uint64_t sum = 0;
    for (search.shard = {1, 3}; search.shard.index <= 3; ++search.shard.index)
      sum += explore(scenario, search).coverage.choicePoints;
    CHECK(sum == whole);
  }
}

TEST_CASE("no schedule loses a wake-up, a place or an answer to a timeout") {
  const Exploration result = explore(parseScenario(test::kRacingTimeouts, "racing"), {.runs = 300});
  checkClean(result);
  CHECK(result.coverage.outcomes[Outcome::Finished] == 300);
}

// GMPSIM_SOAK=N makes it N scenarios.
TEST_CASE("random scenarios break no invariant under random schedules") {
  const std::optional<std::uint64_t> soak = test::numberInEnvironment("GMPSIM_SOAK");
  const std::uint64_t count = soak.value_or(40);
  std::uint64_t schedules = 0;
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    const std::string text = randomScenario(seed);
    CAPTURE(text);
    const Exploration result =
        explore(parseScenario(text, "random", {"runtime.policy.ring_size=4"}), {.runs = soak ? 200U : 10U});
    checkClean(result);
    schedules += result.coverage.schedules;
  }
  MESSAGE(schedules, " schedules");
  CHECK(schedules >= count);
}

TEST_CASE("the looks after spinning find work that appears in their narrow windows") {
  const Scenario scenario = parseScenario(R"({"runtime": {"gomaxprocs": 2}, 
    "programs": {"main": [{"go": "w", "count": 2}, "yield", "wait"], "w": [{"syscall": "2ms"}]}})",
                                          "test");
  Tally<FindOutcome> finds;
  const rt::ScenarioWorkload workload(scenario);
  sim::RunRecord record;
  RandomPriorities strategy;
  const auto missing = [&] {
    return finds[FindOutcome::NeedSpinning] == 0 || finds[FindOutcome::RecheckGlobal] == 0;
  };
  for (std::uint64_t seed = 0; seed < 20'000 && missing(); ++seed) {
    Trace trace;
    EventLog log(rt::headerFor(scenario, Source::Explored), trace);
    strategy.restart(seed, record.steps);
    sim::ChoiceWorld(scenario.machine, workload, log, strategy, record).run();
    for (const Event& event : trace.events) {
      if (event.is<ev::Find>() &&
          (event.g != kNoG || event.as<ev::Find>().outcome == FindOutcome::NeedSpinning)) {
        ++finds[event.as<ev::Find>().outcome];
      }
    }
  }
  CHECK(finds[FindOutcome::NeedSpinning] > 0);
  CHECK(finds[FindOutcome::RecheckGlobal] > 0);
}

}  // namespace gmpsim::study
