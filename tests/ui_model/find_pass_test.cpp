// Going through a pass of findRunnable one check at a time.
#include <regex>
#include <set>

#include "tests/support/checkout.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/model/find_pass.hpp"

namespace gmpsim::ui {
namespace {

std::size_t rowCalled(std::string_view name) {
  std::size_t row = 0;
  while (checkInfo(row).name != name) ++row;
  return row;
}

// What the state at the cursor gives away of a check that is yet to be made; or nothing.
std::string outcomeShownEarly(const Player& player) {
  const Event& find = player.run().events()[player.shownPass().value_or(0)];
  const std::size_t row = player.check().value_or(0);
  if (row == lastCheckOf(find.as<ev::Find>().outcome))
    return player.index() == player.shownPass() ? "" : "the last check is not at the end of the pass";
  const State& state = player.state();
  const MInfo& m = *state.m(find.m);
  if (row < rowCalled("give up the P") && m.p == kNoP) return "the P is given up";
  if (row == rowCalled("give up the P") && m.p != kNoP) return "the P is kept";
  if (row < rowCalled("steal") && m.spinning && find.as<ev::Find>().searched &&
      !find.as<ev::Find>().wasSpinning)
    return "the thread spins";
  const GInfo* pick = state.g(find.g);
  if (pick == nullptr) return "";
  if (pick->status == GStatus::Runnable && pick->m == m.id) return "the pick is taken";
  const bool polled = find.as<ev::Find>().outcome == FindOutcome::Netpoll;
  return polled && pick->status != GStatus::Waiting ? "the pick is woken" : "";
}

void checkEveryPass(const std::string& scenario) {
  constexpr int kMostSteps = 1'500;
  Opened opened(scenario);
  Player& player = opened.player();
  player.seekEvent(0);
  std::string fault;
  int steps = 0;
  for (; steps < kMostSteps && fault.empty() && player.stepCheck(1); ++steps)
    fault = outcomeShownEarly(player);
  CHECK(steps > 0);
  CHECK_MESSAGE(fault == "", "at event ", player.index() + 1, ", row ", player.check().value_or(0));
}

TEST_CASE("no check shows what a later one does") {
  for (const std::string& path : test::checkoutFiles("scenarios/lessons", ".json")) {
    CAPTURE(path);
    checkEveryPass(test::contentOf(path));
  }
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    CAPTURE(seed);
    checkEveryPass(randomScenario(seed));
  }
}

const std::string kLateRequest = R"({"duration": "8ms", "runtime": {"gomaxprocs": 1}, "programs": {
    "main": [{"serve": "in", "with": "reader"}], "reader": [{"go": "hog"}, {"read": 2}, {"sleep": "1s"}], "hog": [{"cpu": "3ms"}]},
  "clients": {"c": {"to": "in", "script": [{"sleep": "1ms"}, {"send": 2}, {"sleep": "1s"}]}}})";

TEST_CASE("a ready socket stays in the kernel, and its goroutine parked, until the check that polls") {
  Opened opened(kLateRequest);
  opened.find("g_exit");
  for (std::size_t row = 0; row < rowCalled("netpoll(0)"); ++row) {
    opened.press(UiCommand::NextCheck);
    REQUIRE(opened.player().check() == row);
    CHECK(opened.player().state().readyList().size == 1);
    CHECK(says(opened.canvas(viewMachine), "; 2 parked"));
  }
  opened.press(UiCommand::NextCheck);
  CHECK(opened.player().state().readyList().size == 0);
  CHECK(says(opened.canvas(viewMachine), "M0 is moving|G2|"));
  CHECK(says(opened.canvas(viewNarration), "M0 picks G2: the run queues were empty"));
}

TEST_CASE("Up retraces Down, and a pass that blocks in the poller is not gone through twice") {
  Opened opened(kLateRequest);
  Player& player = opened.player();
  player.seekEvent(0);
  using Stop = std::tuple<std::optional<std::size_t>, std::optional<std::size_t>, std::size_t>;
  std::vector<Stop> stops;
  while (player.stepCheck(1)) {
    // With one thread, the cursor never has to go back.
    if (!stops.empty()) CHECK(player.index() >= std::get<2>(stops.back()));
    stops.emplace_back(player.shownPass(), player.check(), player.index());
  }
  for (stops.pop_back(); !stops.empty(); stops.pop_back()) {
    REQUIRE(player.stepCheck(-1));
    CHECK((Stop(player.shownPass(), player.check(), player.index()) == stops.back()));
  }
}

TEST_CASE("each check is told in whole sentences, with the thread as their subject") {
  const std::regex sentences(R"(M\d+ [a-z][^?]+[a-zA-Z0-9)]\.( [A-Z][^?]+\.)?)");
  Opened opened(bundled("tour.json"));
  Player& player = opened.player();
  std::set<std::string> told;
  for (int step = 0; step < 3'000 && player.stepCheck(1); ++step) {
    told.insert(narrateCheck(player.run(), player.shownPass().value_or(0), player.state().procs(),
                             player.check().value_or(0)));
  }
  CHECK(told.size() > kChecks);
  for (const std::string& text : told) CHECK_MESSAGE(std::regex_match(text, sentences), text);
}

}  // namespace
}  // namespace gmpsim::ui
