// A search passes over the Ps that have nothing, and must still count, cost and find what Go's whole walk
// does.
#include "core/sched/steal_order.hpp"
#include "tests/support/run.hpp"

namespace gmpsim {
namespace {

std::vector<Event> fruitlessSearches(const Run& run) {
  return run.find<ev::Steal>([](const ev::Steal& steal) { return steal.result == StealResult::Nothing; });
}

}  // namespace

TEST_CASE("every order of stealing reaches each P once, at the place that it gives for it") {
  for (const std::uint32_t procs : {1U, 2U, 12U, 67U, 1024U}) {
    std::uint32_t misplaced = 0;
    for (const rt::Stride stride : rt::stridesFor(procs)) {
      const rt::StealOrder order(procs, stride.length / 2, stride);
      for (std::uint32_t place = 0; place < procs; ++place) {
        if (order.placeOf(order.at(place)) != place) ++misplaced;
      }
    }
    CHECK(misplaced == 0);
  }
  CHECK(rt::stridesFor(12).size() == 4);
}

TEST_CASE("a fruitless search counts a visit to every other P, and pays for the busy ones") {
  const std::string scenario = R"({"duration": "8ms", "runtime": {"gomaxprocs": 200},
      "machine": {"costs": {"steal_visit": "1us"}},
      "programs": {"main": [{"go": "busy", "count": 5}, {"repeat": "forever", "do": [{"sleep": "1ms"}]}],
                   "busy": [{"cpu": "forever"}]}})";
  const Run run(scenario);
  const std::vector<Event> searches = fruitlessSearches(run);
  REQUIRE(searches.size() > 5);
  Duration quickestLate = kForever;
  for (const Event& search : searches) {
    CHECK(search.as<ev::Steal>().visits == kStealRounds * 199);
    if (search.t < 4 * kMillisecond) continue;
    const auto end = std::find(run.trace.events.rbegin(), run.trace.events.rend(), search);
    const auto before = std::find_if(end + 1, run.trace.events.rend(),
                                     [&](const Event& event) { return event.m == search.m; });
    quickestLate = std::min(quickestLate, search.t - before->t);
  }
  CHECK(quickestLate / kMicrosecond == kStealRounds * 5 + 1);
}

}  // namespace gmpsim
