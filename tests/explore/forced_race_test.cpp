// Each bundled race forces its schedule in the ordinary simulator, so that two runs differ by the guard
// alone.
#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "analysis/summary/summary.hpp"
#include "sim/simulate.hpp"
#include "tests/support/traces.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::study {
namespace {

struct ForcedRace {
  std::string guard;
  // Of the first event of the guarded run that the other lacks.
  std::function<bool(const Event&)> isGuardsStep;
  std::function<bool(const Summary&)> lost, rescued;
};

constexpr const char* kRacesFolder = GMPSIM_SOURCE_DIR "/scenarios/races/";

Trace forcedRun(const std::string& guard, const char* setting) {
  return test::simulatedRun(
      loadScenario(kRacesFolder + guard + ".json", {"runtime.policy." + guard + "=" + setting}));
}

auto changesRg(Word from, Word to) {
  return [from, to](const Event& event) {
    if (!event.is<ev::PdWord>()) return false;
    const auto change = event.as<ev::PdWord>();
    return change.direction == Direction::Read && change.from == from && change.to == to;
  };
}

bool claimsIdleP(const Event& event) {
  return event.is<ev::PState>() && event.as<ev::PState>().cause == PCause::Claim;
}

bool neverMarks(const Summary& summary) { return summary.marks.empty(); }
bool marks(const Summary& summary) { return !summary.marks.empty(); }
auto lastMarkBefore(Time time) {
  return [time](const Summary& summary) { return marks(summary) && summary.marks.back().at < time; };
}
auto lastMarkAfter(Time time) {
  return [time](const Summary& summary) { return marks(summary) && summary.marks.back().at > time; };
}
Duration napOf(const Summary& summary) { return summary.spans.at("nap").completed().max(); }

std::vector<ForcedRace> forcedRaces() {
  return {
      {"ready_without_waiter", changesRg(Word::Nil, Word::Ready), neverMarks, marks},
      {"recheck_before_park", changesRg(Word::Wait, Word::Nil), neverMarks, marks},
      // Unrescued, the goroutine runs only when the one in front of it has finished computing.
      {"recheck_after_spinning", claimsIdleP, lastMarkAfter(3800 * kMicrosecond),
       lastMarkBefore(2 * kMillisecond)},
      {"need_spinning",
       [](const Event& event) {
         return event.is<ev::MSpin>() && event.as<ev::MSpin>().cause == SpinCause::NeedSpinning;
       },
       lastMarkAfter(5 * kMillisecond), lastMarkBefore(3 * kMillisecond)},
      {"wake_after_inject", claimsIdleP, lastMarkAfter(4500 * kMicrosecond),
       lastMarkBefore(3 * kMillisecond)},
      // The reader is woken for nothing, and so has a second EAGAIN.
      {"fd_sequence",
       [](const Event& event) { return event.is<ev::PollEvent>() && !event.as<ev::PollEvent>().accepted; },
       [](const Summary& summary) { return summary.eagains[Call::Read] == 2; },
       [](const Summary& summary) { return summary.eagains[Call::Read] == 1; }},
      {"break_poller_for_timer", [](const Event& event) { return event.is<ev::PollBreak>(); },
       [](const Summary& summary) { return napOf(summary) > 15 * kMillisecond; },
       [](const Summary& summary) { return napOf(summary) < 2 * kMillisecond; }},
      {"recheck_after_cancel",
       [](const Event& event) { return event.is<ev::Operation>() && event.as<ev::Operation>().value == 5; },
       [](const Summary& summary) { return summary.markCounts.at("has_the_bytes") == 0; },
       [](const Summary& summary) { return summary.markCounts.at("has_the_bytes") == 1; }}};
}

}  // namespace

TEST_CASE("each race runs alike up to its guard's step, and is then lost without it and rescued with it") {
  const std::vector<ForcedRace> races = forcedRaces();
  const std::filesystem::directory_iterator files(kRacesFolder);
  CHECK(std::distance(begin(files), end(files)) == std::ssize(races));
  for (const ForcedRace& race : races) {
    CAPTURE(race.guard);
    const Trace on = forcedRun(race.guard, "true"), off = forcedRun(race.guard, "false");
    const auto parting =
        std::mismatch(on.events.begin(), on.events.end(), off.events.begin(), off.events.end()).first;
    REQUIRE((parting != on.events.end()));
    CHECK(race.isGuardsStep(*parting));
    CHECK(std::none_of(parting, on.events.end(), [](const Event& event) { return event.is<ev::Hold>(); }));
    CHECK(race.rescued(summarize(on)));
    CHECK(race.lost(summarize(off)));
  }
}

}  // namespace gmpsim::study
