// Runs beside each other: their figures, their scene, and pinning them in the workspace.
#include "ui/view/side_by_side.hpp"

#include "core/base/error.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/view/pinned_view.hpp"

namespace gmpsim::ui {
namespace {

std::string lessonPath(const std::string& name) {
  return GMPSIM_SOURCE_DIR "/scenarios/lessons/" + name + ".json";
}

std::size_t anchorsNamed(const Canvas& canvas, std::string_view name) {
  return static_cast<std::size_t>(
      std::count_if(canvas.anchors.begin(), canvas.anchors.end(),
                    [name](const Anchor& anchor) { return anchor.name == name; }));
}

constexpr const char* kTwoJobs = R"({"runtime": {"gomaxprocs": 1},
  "programs": {"main": [{"go": "job", "count": 2}, "wait"], "job": [{"cpu": "1ms"}]}})";

TEST_CASE("side by side: the figures at the cursor are those of a summary of the events so far") {
  Opened opened(R"({"duration": "30ms", "runtime": {"gomaxprocs": 2},
    "programs": {"main": [{"serve": "api", "with": "handle"}],
                 "handle": [{"repeat": "forever", "do": [{"read": 5}, {"cpu": "20us"}, {"write": 5}]}]},
    "clients": {"users": {"to": "api", "connections": 3,
                          "script": [{"repeat": "forever", "do": [{"send": 5}, {"receive": 5}]}]}}})");
  const Trace whole = opened.trace();
  REQUIRE(whole.events.size() > 20'000);
  for (const std::size_t count : {std::size_t{300}, std::size_t{8192}, std::size_t{17'001}}) {
    CAPTURE(count);
    Trace part = whole;
    part.events.resize(count);
    const Summary summary = summarize(part);
    opened.player().seekEvent(count - 1);
    const RunningFigures figures = figuresAtCursor(opened.player());
    // With no event that ends the run, a summary too has only the busy time.
    CHECK(figures.busy == summary.cpu);
    CHECK(figures.syscalls == summary.syscalls.total());
    CHECK(figures.eagains == summary.eagains.total());
    CHECK(figures.polls == summary.netpoll.polls.total());
    CHECK(figures.requestsDone == summary.clients.at(0).latency.completed().count());
  }
}

TEST_CASE("side by side: a request that failed is not counted as answered") {
  Opened opened(R"({"duration": "10ms",
    "programs": {"main": [{"serve": "api", "with": "handle"}], "handle": [{"read": 5}, "close"]},
    "clients": {"users": {"to": "api", "connections": 3, "script": [{"send": 5}, {"receive": 5}]}}})");
  CHECK(figuresAtCursor(opened.player()).requestsFailed == 0);
  opened.press(UiCommand::Last);
  CHECK(figuresAtCursor(opened.player()).requestsFailed == 3);
  CHECK(figuresAtCursor(opened.player()).requestsDone == 0);
}

TEST_CASE("side by side: three runs fit every size, and only the first can be selected") {
  Opened blocking(bundled("lessons/19-io-blocking-threads.json")),
      netpoll(bundled("lessons/21-io-netpoll.json")), brief(kTwoJobs);
  const std::vector<SideRun> runs{{"Blocking threads", &blocking.player()},
                                  {"netpoll", &netpoll.player()},
                                  {"Two jobs", &brief.player()}};
  for (const Time time : {Time{0}, kMillisecond, 5 * kMillisecond, 8 * kMillisecond}) {
    for (Opened* each : {&blocking, &netpoll, &brief}) each->player().seekTime(time);
    for (const Rect area : {Rect{0, 0, 840, 300}, Rect{0, 0, 840, 450}, Rect{0, 0, 1260, 600}}) {
      CAPTURE(time);
      CAPTURE(area.h);
      Canvas canvas(kEvenMetrics);
      drawSideBySide(canvas, area, runs);
      CHECK(layoutFault(canvas, area) == "");
      CHECK_FALSE(says(canvas, "…"));
      CHECK(anchorsNamed(canvas, "figure.threads") == 3);
      CHECK(anchorsNamed(canvas, "strips") == 1);
      CHECK(anchorsNamed(canvas, "ending") == (time < 2 * kMillisecond   ? 0
                                               : time < 8 * kMillisecond ? 1
                                                                         : 3));
      const auto inFirst = [&](Rect rect) { return rect.right() < area.w / 3; };
      CHECK(std::all_of(canvas.shapes.begin(), canvas.shapes.end(),
                        [&](const Shape& shape) { return !shape.ref || inFirst(shape.rect); }));
      CHECK(std::all_of(canvas.hits.begin(), canvas.hits.end(),
                        [&](const Hit& hit) { return !hit.action.ref || inFirst(hit.rect); }));
    }
  }
}

TEST_CASE("side by side: what a Go trace does not record is not given as 0") {
  Opened opened(
      parseOptions({lessonPath("02-wait"), "--beside", GMPSIM_SOURCE_DIR "/tests/gotrace/mixed.trace"}));
  CHECK(says(opened.canvas(viewPinnedRuns), "|?|polls|"));
  CHECK(says(opened.canvas(viewPinnedRuns), "|?|EAGAIN|"));
}

TEST_CASE("side by side: a detail scene is drawn in every column, and acts only in the first") {
  Opened first(kTwoJobs), second(kTwoJobs);
  const std::vector<SideRun> runs{{"first", &first.player()}, {"second", &second.player()}};
  Canvas canvas(kEvenMetrics);
  drawSideBySide(canvas, {0, 0, 840, 300}, runs, [](Canvas& into, Rect area, const Player& /*player*/) {
    into.anchor("detail", area);
    into.paragraph(area, "G1 runs");
  });
  CHECK(anchorsNamed(canvas, "detail") == 2);
  CHECK(std::count_if(canvas.hits.begin(), canvas.hits.end(),
                      [](const Hit& hit) { return hit.action.ref == Ref::g(1); }) == 1);
}

TEST_CASE("side by side: a what-if stands beside its pinned baseline until both have ended") {
  Opened opened(kTwoJobs);
  opened.press(UiCommand::Pin);
  CHECK_FALSE(showsPinnedRuns(opened.session));
  const Time baselineEnd = opened.player().run().end();
  opened.session.edit([](Draft& draft) { draft.set({"runtime", "gomaxprocs"}, "2"); });
  opened.session.finishJobs();
  REQUIRE(showsPinnedRuns(opened.session));
  CHECK(says(opened.canvas(viewPinnedRuns), "|runtime.gomaxprocs: 1 → 2|"));
  CHECK(says(opened.canvas(viewPinnedRuns), "|case|"));

  const Time end = opened.player().run().end();
  REQUIRE(end < baselineEnd);
  opened.player().seekTime(end);
  CHECK(anchorsNamed(opened.canvas(viewPinnedRuns), "ending") == 1);
  SUBCASE("by stepping") {
    while (opened.player().step(1)) continue;
  }
  SUBCASE("by playing") {
    opened.session.changeView().playback.speed = allSpeeds().size() - 1;
    opened.press(UiCommand::Play);
    while (opened.player().playing()) opened.session.tick(0.1);
  }
  CHECK(opened.player().time() == baselineEnd);
  CHECK(anchorsNamed(opened.canvas(viewPinnedRuns), "ending") == 2);

  opened.click(viewPinnedRuns, "Unpin");
  CHECK_FALSE(showsPinnedRuns(opened.session));
  CHECK(opened.player().time() == end);
}

TEST_CASE("side by side: --beside pins up to two files, and names one that is bad") {
  const std::string edge = lessonPath("17-edge-triggered"), other = lessonPath("02-wait");
  Opened opened(parseOptions({edge, "--beside", other, "--beside", lessonPath("05-close")}));
  CHECK(anchorsNamed(opened.canvas(viewPinnedRuns), "run.3") == 1);
  opened.press(UiCommand::Pin);
  CHECK(opened.session.view().problem == "at most 2 runs can be pinned beside the open one");

  const std::string bad = opened.scratch.write("bad.json", "{");
  CHECK_THROWS_WITH_AS(Opened(parseOptions({edge, "--beside", bad})), doctest::Contains("bad.json:1"), Error);
  CHECK_THROWS_WITH_AS(Opened(parseOptions({"--beside", edge})), doctest::Contains("needs a FILE"), Error);
  CHECK_THROWS_WITH_AS(parseOptions({edge, "--beside", bad, "--screenshot", bad}),
                       doctest::Contains("overwritten"), Error);
}

}  // namespace
}  // namespace gmpsim::ui
