// Where the machine view draws each goroutine. A place is known by the tip that the pointer gets there.
#include <fmt/core.h>

#include <map>
#include <set>

#include "tests/support/checkout.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/model/tones.hpp"
#include "ui/view/layout.hpp"

namespace gmpsim::ui {
namespace {

// Of the topmost tip there that belongs to no token.
const Hit* placeAt(const Canvas& canvas, Position at) {
  const auto found = std::find_if(canvas.hits.rbegin(), canvas.hits.rend(),
                                  [at](const Hit& hit) { return !hit.action && hit.rect.contains(at); });
  return found == canvas.hits.rend() ? nullptr : &*found;
}

std::string placeNameAt(const Canvas& canvas, Position at) {
  const Hit* place = placeAt(canvas, at);
  return place == nullptr ? "nowhere" : place->tip.substr(0, place->tip.find('\n'));
}

struct Drawn {
  std::map<GId, std::vector<std::string>> places;  // of each token
  std::map<std::string, std::size_t> counted;      // the "+12" that ends a list, by its place
};

Drawn drawnIn(const Canvas& canvas) {
  Drawn drawn;
  for (const Hit& hit : canvas.hits) {
    if (hit.action.ref.is(Ref::Type::G) && !hit.inText)
      drawn.places[hit.action.ref.id].push_back(placeNameAt(canvas, hit.rect.center()));
  }
  for (const Shape& shape : canvas.shapes) {
    if (shape.text.starts_with('+'))
      drawn.counted[placeNameAt(canvas, shape.rect.center())] += std::stoul(shape.text);
  }
  return drawn;
}

// What the name of the goroutine's place must contain.
std::string placeByFold(const GInfo& g, const State& state, const Run& run) {
  if (g.status == GStatus::Running || g.status == GStatus::Syscall) return fmt::format("What M{} runs", g.m);
  if (g.queue == Queue::Runnext) return fmt::format("runnext of P{}", g.queueOwner);
  if (g.queue == Queue::Ring) return fmt::format("Local run queue of P{}", g.queueOwner);
  if (g.queue == Queue::Global) return "Global run queue";
  if (g.status == GStatus::Runnable) return fmt::format("In transit: M{} is moving", g.m);
  if (const PdInfo* pd = state.pd(g.pd))
    return fmt::format("{} of fd{} is G{}", pd->rg().g == g.id ? "rg" : "wg", pd->fd, g.id);
  if (const TimerInfo* timer = state.timer(TimerKind::Sleep, g.id, kNoPd))
    return fmt::format("Timers of P{}", timer->owner);
  switch (g.reason) {
    case WaitReason::NetRead:
    case WaitReason::NetWrite:
    case WaitReason::Sleep:
      return fmt::format("In transit: M{} is {}", g.carrier, g.released ? "waking" : "parking");
    case WaitReason::ChanSend:
    case WaitReason::ChanRecv:
    case WaitReason::Mutex:
    case WaitReason::Pool:
      return run.name(g.object);
    case WaitReason::GcWorkerIdle:
    case WaitReason::System:
      return "The runtime's own";
    default:
      return "Parked: " + waitText(g.reason);
  }
}

// The first thing that is wrong with the goroutines of the machine view; or nothing.
std::string placingFault(const Canvas& canvas, const State& state, const Run& run) {
  Drawn drawn = drawnIn(canvas);
  std::map<std::string, std::size_t> hidden;  // by place
  std::set<std::string> threads;
  std::vector<std::string> faults;
  state.gs().forEach([&](const GInfo& g) {
    const std::string wanted = placeByFold(g, state, run);
    const auto node = drawn.places.extract(g.id);
    if (node.empty()) {
      // Of a socket or a thread that does not fit, not even the slots are drawn.
      const bool onLooseThread = wanted.starts_with("What M") && state.m(g.m)->p == kNoP;
      ++hidden[g.pd != kNoPd ? "netpoll" : onLooseThread ? "Ms without a P" : wanted];
      return;
    }
    const std::string& place = node.mapped().front();
    if (node.mapped().size() > 1) faults.push_back(fmt::format("G{} is drawn twice", g.id));
    if (place.find(wanted) == std::string::npos)
      faults.push_back(fmt::format("G{} is in \"{}\", not in \"{}\"", g.id, place, wanted));
    if (place.starts_with("What M") && !threads.insert(place).second) faults.push_back(place + " is two");
  });
  if (!drawn.places.empty()) faults.emplace_back("a goroutine is drawn that does not exist");
  for (const auto& [wanted, count] : hidden) {
    std::size_t counted = 0;
    for (const auto& [place, number] : drawn.counted)
      counted += place.find(wanted) == std::string::npos ? 0 : number;
    // These also count sockets, threads and deadlines with no goroutine.
    const bool mixed = wanted == "netpoll" || wanted == "Ms without a P" || wanted.starts_with("Timers");
    if (mixed ? counted < count : counted != count)
      faults.push_back(fmt::format("\"{}\" leaves out {}, and counts {}", wanted, count, counted));
  }
  return faults.empty() ? "" : faults.front();
}

// By default in the smallest window that the layout is made for.
void checkEveryEvent(const std::string& scenario, Rect window = {0, 0, 1280, 720},
                     std::size_t most = SIZE_MAX) {
  Opened opened(scenario);
  Player& player = opened.player();
  const Rect area = layOut(window, opened.session, {}, kEvenMetrics).machine.inset(8, 8);
  std::string fault;
  for (std::size_t index = 0; index < std::min(player.run().events().size(), most) && fault.empty();
       ++index) {
    player.seekEvent(index);
    fault = placingFault(opened.canvas(viewMachine, area), player.state(), player.run());
  }
  CHECK_MESSAGE(fault == "", "at event ", player.index() + 1);
}

TEST_CASE("at the first 2,000 events of every lesson, each goroutine is in one place, which is the fold's") {
  const std::vector<std::string> lessons = test::checkoutFiles("scenarios/lessons", ".json");
  REQUIRE(!lessons.empty());
  for (const std::string& path : affordable(lessons)) {
    CAPTURE(path);
    checkEveryEvent(test::contentOf(path), {0, 0, 1280, 720}, 2000);
  }
}

TEST_CASE("so it is with deadlines, channels, mutexes, locked threads, system calls and a collection") {
  checkEveryEvent(bundled("read-deadline.json"));
  checkEveryEvent(R"({"runtime": {"gomaxprocs": 3}, "channels": {"jobs": 0}, "programs": {
    "main": [{"go": "pinned"}, {"go": "caller"}, {"go": "worker", "count": 3}, "gc",
             {"repeat": 3, "do": [{"send": "jobs"}]}, "wait"],
    "pinned": ["lock_os_thread", {"repeat": 3, "do": [{"sleep": "100us"}, "yield"]}],
    "caller": [{"syscall": "15ms"}],
    "worker": [{"recv": "jobs"}, {"lock": "guard", "do": [{"cpu": "200us"}]}]}})");
}

TEST_CASE("so it is at the start of random scenarios") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    CAPTURE(seed);
    checkEveryEvent(randomScenario(seed, {.maxProcs = 4}), {0, 0, 2560, 1440}, 600);
  }
}

// One connection, whose handler computes until 1 ms after it is accepted, and then reads.
std::string readerWith(const std::string& hold) {
  return R"({"duration": "9ms", "runtime": {"gomaxprocs": 2}, "holds": [)" + hold + R"(],
    "programs": {"main": [{"serve": "in", "with": "reader"}], "reader": [{"cpu": "1ms"}, {"read": 3}, {"sleep": "1s"}]},
    "clients": {"c": {"to": "in", "script": [{"sleep": "3ms"}, {"send": 3}, {"sleep": "1s"}]}}})";
}

std::string placeOf(const Opened& opened, GId g) {
  return drawnIn(opened.canvas(viewMachine)).places.at(g).front();
}

TEST_CASE("a goroutine stays with the thread that is parking it, while another thread changes its word") {
  Opened opened(readerWith(R"({"step": "before_park_commit", "after": "2ms", "for": "4ms"})"));
  opened.find("hold");
  const MId parker = opened.player().event().m;
  opened.find("pd_word from=wait to=ready");
  REQUIRE(opened.player().event().m != parker);
  CHECK(placeOf(opened, 2) == fmt::format("In transit: M{} is parking these", parker));
}

TEST_CASE("a goroutine that is taken out of its pollDesc is with the thread that took it") {
  Opened opened(readerWith(""));
  opened.find("g_park G2");
  const MId parker = opened.player().event().m;
  opened.find("pd_word from=parked G2");
  const MId waker = opened.player().event().m;
  REQUIRE(waker != parker);
  CHECK(placeOf(opened, 2) == fmt::format("In transit: M{} is waking these", waker));
}

}  // namespace
}  // namespace gmpsim::ui
