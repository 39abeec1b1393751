// What the views show, and that it fits.
#include <cmath>

#include "core/base/random.hpp"
#include "report/narration/sentence.hpp"
#include "tests/support/checkout.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/view/event_list.hpp"
#include "ui/view/kernel.hpp"
#include "ui/view/layout.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

void checkFit(Opened& opened, int places) {
  for (int place = 0; place < places; ++place) {
    const Rect window = place % 2 == 0 ? Rect{0, 0, 1280, 720} : Rect{0, 0, 1536, 864};
    opened.player().seekEvent(opened.player().run().events().size() * (2 * place + 1) /
                              (2 * static_cast<std::size_t>(places)));
    CAPTURE(opened.player().index());
    const Panes panes = layOut(window, opened.session, {}, kEvenMetrics);
    const Rect side = panes.side.inset(10, 6);
    for (const auto& [view, area] :
         std::initializer_list<std::pair<View, Rect>>{{viewMachine, panes.machine.inset(8, 8)},
                                                      {viewNarration, panes.narration.inset(10, 6)},
                                                      {viewFindRunnable, side.middle(kFindRunnableHeight)},
                                                      {viewPollDesc, side.middle(kPollDescHeight)},
                                                      {viewInspector, side},
                                                      {viewLatency, side},
                                                      {viewSummary, side},
                                                      {viewChecks, side}}) {
      CHECK(layoutFault(opened.canvas(view, area), area) == "");
    }
    Canvas lanes(kEvenMetrics);
    Timeline(opened.session, panes.timeline, 0).draw(lanes);
    CHECK(layoutFault(lanes, panes.timeline) == "");
  }
}

TEST_CASE("every bundled scenario opens, and nothing in it overlaps or leaves its panel") {
  const std::vector<GalleryEntry> gallery = listGallery(GMPSIM_SOURCE_DIR "/scenarios");
  REQUIRE(!gallery.empty());
  CHECK(gallery.size() == test::checkoutFiles("scenarios", ".json").size());
  for (const GalleryEntry& entry : affordable(gallery)) {
    CAPTURE(entry.path);
    CHECK(!entry.description.empty());
    CHECK((entry.name.starts_with("races/")) == !entry.guard.empty());
    Opened opened(test::contentOf(entry.path));
    CHECK(opened.session.view().problem == "");
    checkFit(opened, 4);
  }
}

TEST_CASE("nothing overlaps in random scenarios, up to many Ps") {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    CAPTURE(seed);
    Opened opened(randomScenario(seed, {.maxProcs = seed % 3 == 0 ? 64 : 6}));
    checkFit(opened, 4);
  }
}

// Drops some events, and gives others ids and values that a reader accepts and no run would have.
Trace damaged(Trace trace, Random& random) {
  constexpr std::array<std::int64_t, 10> kOdd{0, 1, 2, 3, 7, 1'023, 40'000, -1, -5, std::int64_t{1} << 54};
  const auto odd = [&] { return kOdd.at(random.below(kOdd.size())); };
  std::erase_if(trace.events, [&](const Event& /*event*/) { return random.below(12) == 0; });
  for (Event& event : trace.events) {
    Event changed = event;
    const std::vector<FieldInfo>& fields = kindInfo(event.kind()).fields;
    const std::uint64_t what = random.below(40);
    if (what == 0) changed.g = static_cast<GId>(odd());
    if (what == 1) changed.m = static_cast<MId>(odd());
    if (what == 2) changed.p = static_cast<PId>(odd());
    if (what >= 34 && !fields.empty()) fields[random.below(fields.size())].set(changed, odd());
    if (!findMalformed({&changed, 1}, trace.header)) event = changed;
  }
  return trace;
}

TEST_CASE("every view can be drawn of a damaged trace") {
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Trace sound = Opened(seed % 3 == 0 ? bundled("read-deadline.json") : randomScenario(seed)).trace();
    sound.events.resize(std::min<std::size_t>(sound.events.size(), 1'500));
    if (seed % 4 == 0) sound.header.source = Source::Go;
    Opened opened(damaged(sound, random));
    Player& player = opened.player();
    if (!player.run().figures()->series.empty())
      opened.session.apply(Action::with(Action::Type::PickSample, 0));
    EventListView list;
    for (int place = 0; place < 25; ++place) {
      player.seekEvent(random.below(player.run().events().size()));
      const Event event = player.event();
      player.select(std::array{Ref::g(event.g), Ref::m(event.m), Ref::p(event.p), player.shownFd()}.at(
          random.below(4)));
      opened.press(std::array{UiCommand::NextCheck, UiCommand::PreviousSpan, UiCommand::FitSelection,
                              UiCommand::FitAll}
                       .at(random.below(4)));
      Canvas canvas(kEvenMetrics);
      constexpr Rect kArea{0, 0, 826, 360};
      for (const View view : {viewMachine, viewNarration, viewFindRunnable, viewPollDesc, viewInspector,
                              viewLatency, viewSummary, viewChecks})
        view(canvas, kArea, opened.session);
      drawKernel(canvas, kArea, player);
      Timeline(opened.session, kArea, 0).draw(canvas);
      list.draw(canvas, kArea, player);
      CHECK(std::all_of(canvas.shapes.begin(), canvas.shapes.end(), [](const Shape& shape) {
        return std::abs(shape.rect.x) + std::abs(shape.rect.y) + std::abs(shape.rect.w) +
                   std::abs(shape.rect.h) <
               kEndlessHeight;
      }));
    }
    CHECK(opened.session.view().problem == "");
  }
}

TEST_CASE("thousands of goroutines on 64 and 1,024 Ps are grouped") {
  for (const std::string procs : {"64", "1024"}) {
    Opened opened(R"({"runtime": {"gomaxprocs": )" + procs +
                  R"(}, "channels": {"jobs": 0}, "duration": "100ms",
      "programs": {"main": [{"go": "w", "count": 3000}, "wait"], "w": [{"recv": "jobs"}]}, "events": [{"at": "1s", "gc": true}]})");
    checkFit(opened, 2);
    opened.press(UiCommand::Last);
    const Canvas canvas = opened.canvas(viewMachine);
    CHECK(says(canvas, procs + " Ps"));
    CHECK(says(canvas, "|+2,9"));
    CHECK(canvas.shapes.size() < 1'500);
  }
}

TEST_CASE("channels, mutexes, the heap and throttling are shown") {
  Opened opened(R"({"machine": {"quota": 0.5}, "channels": {"任务": 2}, "programs": {
    "main": [{"send": "任务"}, {"alloc": "1MiB"}, "gc", {"go": "w", "count": 2}, "wait"],
    "w": [{"lock": "mu", "do": [{"cpu": "60ms"}]}]}})");
  opened.find("throttle");
  const Canvas canvas = opened.canvas(viewMachine);
  for (const std::string part : {"chan 任务: 1 of 2", "mutex mu: G", "holds it", "Heap", "Throttled"})
    CHECK_MESSAGE(says(canvas, part), part);
}

TEST_CASE("a Go trace says what is unknown or inferred, and a selected wait has its stack") {
  Opened opened(test::contentOf(GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace"));
  checkFit(opened, 6);
  opened.press(UiCommand::First);
  do {
    opened.find("g_park");
  } while (opened.player().event().as<ev::GPark>().reason != WaitReason::Sleep);
  opened.session.apply(Action::select(Ref::g(opened.player().event().g)));
  CHECK(says(opened.canvas(viewInspector), "time.Sleep"));
  CHECK(says(opened.canvas(viewMachine), "|Runnable: "));
  CHECK(!says(opened.canvas(viewMachine), "queue"));
  while (!opened.player().event().inferred()) REQUIRE(opened.player().step(1));
  CHECK(says(opened.canvas(viewNarration), "(inferred)"));
}

TEST_CASE("the pollDesc lights the edge that was just taken") {
  Opened opened(bundled("read-deadline.json"));
  const auto lit = [&opened] {
    const Canvas canvas = opened.canvas(viewPollDesc);
    const auto found = std::find_if(canvas.shapes.begin(), canvas.shapes.end(), [](const Shape& shape) {
      return shape.type == Shape::Type::Arrow && shape.color == color::kWhite;
    });
    return found == canvas.shapes.end() ? Rect{} : found->rect;
  };
  opened.find("pd_word");
  REQUIRE(opened.player().event().as<ev::PdWord>().to == Word::Wait);
  CHECK((lit().w > 0 && lit().h == 0));
  opened.find("g_park");
  CHECK(lit() == Rect{});
  opened.find("pd_word");
  CHECK((lit().w == 0 && lit().h > 0));
}

TEST_CASE("an arrow breaks off at a word, and goes on behind it to its head") {
  Canvas canvas(kEvenMetrics);
  const float width = canvas.text({100, 0, 100, 20}, "in the way");
  canvas.arrowBehindWords({0, 10}, {400, 10}, color::kWhite, 1);
  REQUIRE(canvas.shapes.size() == 3);
  const Shape &before = canvas.shapes[1], &after = canvas.shapes[2];
  CHECK((before.first == 0 && after.last == 1));
  CHECK(std::abs(before.along(before.last).x - 97) < 2);
  CHECK(std::abs(after.along(after.first).x - (103 + width)) < 2);
}

TEST_CASE("no arrow crosses a word at any step of a steal") {
  Opened opened(
      R"({"runtime": {"gomaxprocs": 3}, "programs": {"main": [{"go": "w", "count": 12}, "wait"], "w": [{"cpu": "500us"}]}})");
  opened.find("queue_move cause=steal");
  const Canvas canvas = opened.canvas(viewMachine);
  CHECK(std::any_of(canvas.shapes.begin(), canvas.shapes.end(),
                    [](const Shape& shape) { return shape.type == Shape::Type::Arrow; }));
  checkFit(opened, static_cast<int>(opened.player().run().events().size()));
}

TEST_CASE("a click on a lane selects it and seeks there") {
  Opened opened(bundled("read-deadline.json"));
  const Timeline timeline(opened.session, {0, 0, 800, 300}, 0);
  const Hit hit =
      timeline.probe({timeline.plot().center().x, timeline.plot().y + Timeline::kRulerHeight + 8});
  CHECK(hit.tip.starts_with("P0: idle"));
  opened.session.apply(hit.action);
  CHECK(opened.player().selection() == Ref::p(0));
  CHECK(opened.player().time() == 10 * kMillisecond);
}

TEST_CASE("the pointer is told of a world stop that is too short for a label") {
  Opened opened(R"({"programs": {"main": [{"sleep": "2s"}]}, "events": [{"at": "1s", "stw": "1ms"}]})");
  const Timeline timeline(opened.session, {0, 0, 800, 300}, 0);
  const Rect plot = timeline.plot();
  const float y = plot.y + Timeline::kRulerHeight + 8;
  CHECK(timeline.probe({plot.center().x, y}).tip.find("stopped: 1.") != std::string::npos);
  CHECK(timeline.probe({plot.center().x + 20, y}).tip.empty());
}

TEST_CASE("a path of many short steps has few outlines, and its row has no holes") {
  Opened opened(R"({"runtime": {"gomaxprocs": 1}, "programs": {"main": [{"go": "w"},
    {"span": "s", "do": [{"repeat": 2000, "do": [{"cpu": "1us"}, "yield"]}]}], "w": [{"repeat": 3000, "do": ["yield"]}]}})");
  opened.session.apply(Action::with(Action::Type::PickSample, 0));
  opened.session.finishJobs();
  REQUIRE(opened.session.view().split()->path.size() > 2'000);
  const Timeline timeline(opened.session, {0, 0, 800, 300}, 0);
  Canvas canvas(kEvenMetrics);
  timeline.draw(canvas);
  const float pathRow = timeline.plot().y + Timeline::kRulerHeight + 1;
  float filled = 0;
  std::size_t outlines = 0;
  for (const Shape& shape : canvas.shapes) {
    if (shape.type == Shape::Type::Box && shape.rect.y == pathRow) filled += shape.rect.w;
    outlines += shape.type == Shape::Type::Outline ? 1 : 0;
  }
  CHECK(outlines >= 2);
  CHECK(outlines < 20);
  CHECK(filled > timeline.plot().w * 0.7F);  // it takes three quarters of the view
}

TEST_CASE("the event list follows the cursor and its filter") {
  Opened opened(bundled("echo.json"));
  opened.find("stw");
  EventListView list;
  list.words = "stw";
  Canvas canvas(kEvenMetrics);
  list.draw(canvas, {0, 0, 400, 600}, opened.player());
  std::vector<std::size_t> rows;
  for (const Hit& hit : canvas.hits) {
    if (hit.action.type == Action::Type::SeekEvent)
      rows.push_back(static_cast<std::size_t>(hit.action.value));
  }
  REQUIRE(rows.size() == 9);  // three phases of three stops
  CHECK(rows.front() == opened.player().index());
}

TEST_CASE("the event list has the whole sentence of the current event, at every step both ways") {
  Opened opened(bundled("read-deadline.json"));
  Player& player = opened.player();
  const auto bare = [](std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '|'; });
    return text;
  };
  EventListView list;
  for (const int direction : {1, -1}) {
    while (player.step(direction)) {
      constexpr Rect kArea{0, 0, 400, 110};
      Canvas canvas(kEvenMetrics);
      list.draw(canvas, kArea, player);
      const std::string whole = sentence(player.event(), player.run().header());
      CHECK_MESSAGE(bare(wordsIn(canvas)).find(bare(whole)) != std::string::npos, whole);
      CHECK(layoutFault(canvas, kArea) == "");
    }
  }
}

TEST_CASE("ids in text are links, unless an ellipsis has cut them") {
  Canvas canvas(kEvenMetrics);
  canvas.linkedText({0, 0, 1000, 20}, "G12 woke on M3, not BIG7 or fd_4: fd45");
  std::string linked;
  for (const Hit& hit : canvas.hits) linked += refText(hit.action.ref) + " ";
  CHECK(linked == "G12 M3 fd45 ");
  Canvas cut(kEvenMetrics);
  cut.linkedText({0, 0, kEvenMetrics.width("on G12…", Font::Body), 20}, "on G12345");
  CHECK(wordsIn(cut) == "|on G12…|");
  CHECK(!cut.hits.at(0).action);
}

TEST_CASE("the scale follows the window, and never leaves less than the layout needs") {
  CHECK(scaleFor(1280, 720, {}, 0) == 1);
  CHECK(scaleFor(1920, 1080, {}, 0) == 1.25F);
  CHECK(scaleFor(3840, 2160, {}, 0) == 2.5F);
  CHECK(scaleFor(1920, 1080, {}, 8) == 1.5F);
  CHECK(1024 / scaleFor(1024, 768, 2.F, 0) >= kLeastWidth);
}

}  // namespace
}  // namespace gmpsim::ui
