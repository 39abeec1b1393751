// The machine as a scene: that it fits, names its parts, and shows holds and findRunnable's checks.
#include "tests/ui_model/anchor_fixtures.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/view/machine.hpp"

namespace gmpsim::ui {
namespace {

constexpr Rect kWholeMachine{0, 0, 840, 300}, kHalfMachine{0, 0, 410, 300};

Canvas machineOf(const Player& player, Rect area = kWholeMachine, MachineParts parts = {}) {
  Canvas canvas(kEvenMetrics);
  drawMachine(canvas, area, player, parts);
  return canvas;
}

// Sockets, timers, a mutex and a heap, so that every card is there.
constexpr std::string_view kEveryCard = R"({"duration": "3ms", "runtime": {"gomaxprocs": 2}, "programs": {
  "main": [{"alloc": "1MiB"}, {"go": "locker", "count": 3}, {"serve": "api", "with": "handle"}],
  "locker": [{"lock": "mu", "do": [{"sleep": "1s"}]}], "handle": [{"read": 1}]},
  "clients": {"client": {"to": "api", "script": [{"sleep": "1s"}]}}})";

TEST_CASE("the whole machine of two Ps fits a scene, alone or beside another, and names its parts") {
  Opened opened(kEveryCard);
  opened.press(UiCommand::Last);
  for (const Rect area : {kWholeMachine, kHalfMachine}) {
    CAPTURE(area.w);
    const Canvas canvas = machineOf(opened.player(), area);
    CHECK(layoutFault(canvas, area) == "");
    CHECK(says(canvas, "|runnext|"));
    for (const std::string name : {"global_queue", "threads",    "idle_threads",
                                   "sysmon",       "procs",      "proc.P1",
                                   "running.P0",   "runnext.P0", "local_queue.P0",
                                   "timers.P0",    "transit",    "waits",
                                   "waits.mutex",  "mutex.mu",   "heap",
                                   "netpoll",      "rg.fd6",     "wg.fd6",
                                   "epoll",        "poll_cache", "G1",
                                   "M0",           "P0",         "fd6"})
      CHECK_MESSAGE(anchorIn(canvas, name).has_value(), name);
    CHECK(wordsAt(canvas, "wg.fd3") == "|pdNil|");
    CHECK(wordsAt(canvas, "rg.fd3") == "|G1|");
  }
}

TEST_CASE("the parts of the machine that are put away take no room") {
  const Opened withoutLocks(bundled("lessons/02-wait.json"));
  const MachineParts bare{.globalQueue = false, .threads = false, .netpoll = false};
  const Rect area{0, 0, 840, machineHeightFor(withoutLocks.player().run(), bare)};
  CHECK(anchorIn(machineOf(withoutLocks.player(), area, bare), "procs") == area);
  const Opened opened(kEveryCard);
  const Canvas some = machineOf(opened.player(), kWholeMachine, {.threads = false, .epoll = false});
  for (const std::string name : {"sysmon", "threads", "epoll"}) CHECK(!anchorIn(some, name));
  for (const std::string name : {"global_queue", "netpoll"})
    CHECK(anchorIn(some, name).value_or(Rect{}).w == kWholeMachine.w);
}

TEST_CASE("a thread looks held for just as long as the scenario holds it") {
  Opened opened(bundled("lessons/04-refused-park.json"));
  opened.find("hold");
  Player& player = opened.player();
  const std::size_t hold = player.index();
  const Time began = player.time();
  player.seekEvent(hold - 1);
  CHECK(!anchorIn(machineOf(player), "held"));
  player.seekTime(began + 1'500 * kMicrosecond);
  CHECK(says(machineOf(player), "|M0|held|"));
  CHECK(wordsAt(machineOf(player), "held") == "|The scenario holds M0 for another 500 us|");
  player.seekTime(began + 2 * kMillisecond);
  CHECK(!anchorIn(machineOf(player), "held"));
}

TEST_CASE("a stopped world, a spent quota and a thread with no CPU each have their notice") {
  Opened opened(R"({"machine": {"quota": 0.2}, "programs": {"main": ["gc", {"cpu": "100ms"}]}})");
  opened.find("stw phase=stopped");
  CHECK(wordsAt(machineOf(opened.player()), "world").starts_with("|G1 has stopped the world"));
  opened.find("throttle");
  opened.player().seekTime(opened.player().time() + kMillisecond);
  const Canvas canvas = machineOf(opened.player());
  CHECK(wordsAt(canvas, "quota").starts_with("|Throttled"));
  CHECK(wordsAt(canvas, "held").ends_with("has no CPU: the quota is spent|"));
}

// The places that are lit, among the queues, the timers and epoll.
std::string litPlaces(const Player& player) {
  const Canvas canvas = machineOf(player);
  std::string lit;
  for (const Anchor& light : canvas.anchors) {
    if (light.name != "checked") continue;
    for (const Anchor& place : canvas.anchors) {
      if (place.rect.inset(-1, -1) == light.rect && !parseRef(place.name)) lit += place.name + " ";
    }
  }
  return lit;
}

TEST_CASE("each check of findRunnable lights the place that it looks at") {
  Opened opened(R"({"duration": "1ms", "runtime": {"gomaxprocs": 2}, "programs": {
    "main": [{"go": "sleeper"}, {"go": "worker", "count": 4}, {"cpu": "1ms"}],
    "sleeper": [{"sleep": "1s"}], "worker": [{"cpu": "100us"}]}})");
  opened.find("find outcome=stolen");
  Player& player = opened.player();
  REQUIRE(player.event().p == 1);
  CHECK(litPlaces(player) == "runnext.P0 local_queue.P0 ");
  const std::initializer_list<std::pair<CheckRow, std::string>> wanted{
      {kTimersRow, "timers.P1 "},
      {kGcRow, ""},
      {kLocalRow, "runnext.P1 local_queue.P1 "},
      {kGlobalRow, "global_queue "}};
  for (const auto& [row, places] : wanted) {
    player.showCheck(row);
    CHECK(litPlaces(player) == places);
  }
  opened.find("g_run");
  CHECK(litPlaces(player) == "");
}

}  // namespace
}  // namespace gmpsim::ui
