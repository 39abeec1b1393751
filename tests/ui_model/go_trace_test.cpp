// The recordings of tests/services in the window: from the verdict to a request, its stacks and its source.
#include <set>

#include "report/verdict_text.hpp"
#include "tests/support/services.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/view/layout.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

WindowOptions recording(const std::string& service, std::vector<std::string> more = {}) {
  more.insert(more.begin(), {test::servicePath(service), "--source", GMPSIM_SOURCE_DIR "/tests"});
  return parseOptions(more);
}

Canvas timelineOf(const Opened& opened, Rect area = {0, 0, 826, 280}) {
  Canvas canvas(kEvenMetrics);
  Timeline(opened.session, area, 0).draw(canvas);
  return canvas;
}

void checkGoTabsFit(Opened& opened) {
  for (const UiCommand tab : {UiCommand::ShowFlameGraph, UiCommand::ShowGoroutines, UiCommand::ShowLatency}) {
    opened.press(tab);
    const Panes panes = layOut({0, 0, kLeastWidth, kLeastHeight}, opened.session, {}, kEvenMetrics);
    CHECK(panes.machine.h == 0);
    for (const auto& [view, pane] :
         std::initializer_list<std::pair<View, Rect>>{{viewVerdict, panes.verdict},
                                                      {viewPlot, panes.plot},
                                                      {viewFlameGraph, panes.flameGraph},
                                                      {viewGroups, panes.groups},
                                                      {viewPath, panes.side},
                                                      {viewFlameDetails, panes.side},
                                                      {viewGroupDetails, panes.side}}) {
      const Rect area = pane.inset(Panes::kPadding, Panes::kPadding);
      if (pane.h > 0) CHECK(layoutFault(opened.canvas(view, area), area) == "");
    }
  }
}

TEST_CASE("a Go trace opens on its requests, its verdict and the planted line") {
  Opened opened(recording("tls"));
  CHECK(opened.session.view().tab == Tab::Latency);
  const std::vector<Series>& all = opened.player().run().figures()->series;
  REQUIRE(all.size() > 2);
  CHECK(all[0].title() == "All requests");
  std::size_t ofHandlers = 0;
  for (const Series& series : std::span(all).subspan(1)) ofHandlers += series.samples.size();
  CHECK(ofHandlers == all[0].samples.size());
  CHECK(says(opened.canvas(viewPlot), "Inferred arrivals: p50 "));
  CHECK(says(opened.canvas(viewVerdict), "|at tls/main.go:45|"));
  CHECK(says(opened.canvas(viewPath), "// PLANTED"));
  CHECK(says(opened.canvas(viewPath), "s.mutex.Lock() // WAITER"));

  opened.press(UiCommand::CopyVerdict);
  CHECK(opened.session.view().copied ==
        verdictText(opened.session.document().diagnosis()->explanation.verdict));
  CHECK(opened.session.document().review() == nullptr);
  opened.press(UiCommand::ShowChecks);
  REQUIRE(opened.session.document().review() != nullptr);
  CHECK(opened.session.document().review()->problems() == 0);
}

TEST_CASE("one click on the first culprit leads to a path that it delayed, in every service") {
  for (const std::string service : test::kRecordedServices) {
    CAPTURE(service);
    Opened opened(recording(service));
    const Diagnosis& diagnosis = *opened.session.document().diagnosis();
    const Culprit& first = diagnosis.explanation.verdict.culprits.at(0);
    opened.click(viewVerdict, first.holder.function);
    const Split* split = opened.session.view().split();
    REQUIRE(split != nullptr);
    CHECK(split->parts.total() == split->sample.latency);
    const std::optional<std::size_t> segment = split->segmentAt(opened.player().time());
    REQUIRE(segment.has_value());
    CHECK(sameCulprit(partOf(diagnosis.history, *split, segment.value_or(0)).culprit, first));

    std::set<Ref> onPath, shown;
    for (const Segment& each : split->path) {
      if (each.g != kNoG) onPath.insert(Ref::g(each.g));
    }
    for (const Lane* lane : opened.session.view().focus()->lanes) shown.insert(lane->ref);
    CHECK(shown == onPath);
    checkGoTabsFit(opened);
    opened.press(UiCommand::Clear);
    CHECK(opened.session.view().focus() == nullptr);
  }
}

TEST_CASE("time before the poll is marked as inferred, and lies within its bounds") {
  Opened opened(recording("split"));
  const Run& run = opened.player().run();
  const Series& series = run.figures()->series.at(0);
  int bounded = 0;
  for (std::size_t sample = 0; sample < series.samples.size(); sample += 7) {
    opened.session.apply(Action::with(Action::Type::PickSample, sample));
    const Split& split = *opened.session.view().split();
    REQUIRE(split.parts.total() == series.samples[sample].latency);
    for (std::size_t index = 0; index < split.path.size(); ++index) {
      const Segment& segment = split.path[index];
      const std::optional<Duration> most = longestPossible(run, split, segment);
      if (!most) continue;
      ++bounded;
      CHECK(segment.to - segment.from <= *most);
      opened.session.apply(Action::with(Action::Type::ShowPart, index));
      CHECK(says(opened.canvas(viewPath),
                 "Inferred: Go does not record when a socket became ready. It lies between"));
    }
  }
  CHECK(bounded > 10);
}

TEST_CASE("a click on a frame shows the source of that frame") {
  Opened opened(recording("tls"));
  CHECK(!says(opened.canvas(viewPath), "next.ServeHTTP(w, r)"));
  opened.click(viewPath, "main.main.withHeaders");
  CHECK(says(opened.canvas(viewPath), "next.ServeHTTP(w, r)"));
}

TEST_CASE("a flame graph zooms to the box that is clicked, and out again") {
  Opened opened(recording("tls", {"--profile", "sync"}));
  const auto widthOf = [&](std::string_view function) {
    const Canvas canvas = opened.canvas(viewFlameGraph);
    const auto hit = std::find_if(canvas.hits.rbegin(), canvas.hits.rend(), [&](const Hit& each) {
      return each.action.type == Action::Type::ZoomFlame && each.tip.starts_with(function);
    });
    return hit == canvas.hits.rend() ? 0 : hit->rect.w;
  };
  opened.click(viewFlameGraph, "latency");
  const float before = widthOf("main.(*store).download");
  REQUIRE(before > 0);
  opened.click(viewFlameGraph, "main.(*store).download");
  CHECK(widthOf("main.(*store).download") > before);
  CHECK(widthOf("main.(*store).upload") == 0);
  CHECK(says(opened.canvas(viewFlameDetails), "version := s.current()"));
  opened.click(viewFlameGraph, "Zoom out");
  CHECK(widthOf("main.(*store).download") == before);
  opened.click(viewFlameGraph, "cpu");
  CHECK(says(opened.canvas(viewFlameGraph), "sha512"));
}

TEST_CASE("the table of groups sorts, and a row finds the tracks of its goroutines") {
  Opened opened(recording("oneshot", {"--press", "7"}));
  const std::vector<GoroutineGroup>& groups = opened.session.document().profiles()->groups;
  opened.click(viewGroups, "count");
  std::vector<std::int64_t> counts;
  for (const Hit& hit : opened.canvas(viewGroups).hits) {
    if (hit.action.type != Action::Type::PickGroup) continue;
    const GoroutineGroup& group = groups.at(static_cast<std::size_t>(hit.action.value));
    counts.push_back(group.count);
    opened.session.apply(hit.action);
    REQUIRE(opened.session.view().focus() != nullptr);
    CHECK(std::ssize(opened.session.view().focus()->lanes) == group.count);
  }
  CHECK(counts.size() == groups.size());
  CHECK(std::is_sorted(counts.rbegin(), counts.rend()));
}

TEST_CASE("the program's goroutines come before the runtime's, and threads have the kernel's ids") {
  Opened opened(recording("stages"));
  const std::string words = wordsIn(timelineOf(opened, {0, 0, 1400, 2000}));
  REQUIRE(words.find(" runtime.") != std::string::npos);
  CHECK(words.rfind(" main.") < words.find(" runtime."));
  CHECK(words.find(" tid ") != std::string::npos);
}

TEST_CASE("--from and --until open a part of a trace, in the trace's own times") {
  Opened opened(recording("tls", {"--from", "500ms", "--until", "1s", "--pick", "max"}));
  const Period part{500 * kMillisecond, kSecond};
  CHECK(opened.player().run().period() == part);
  CHECK(opened.session.view().plot().period == part);
  CHECK(part.contains(opened.session.view().split()->sample.start()));
  opened.press(UiCommand::FitAll);
  CHECK(opened.player().view() == part);
  CHECK_THROWS_WITH_AS(Opened(parseOptions({GMPSIM_SOURCE_DIR "/scenarios/echo.json", "--from", "1ms"})),
                       doctest::Contains("cut a trace, and this is none"), Error);
}

TEST_CASE("every wait for a P has its reason, however short it is") {
  Opened opened(recording("stages"));
  const Series& waits = opened.player().run().figures()->series.at(0);
  REQUIRE(waits.of == Series::Of::Waits);
  REQUIRE(waits.samples.size() > History::kLongestWaits);
  const History& history = opened.session.document().diagnosis()->history;
  std::size_t unexplained = 0;
  for (const Sample& sample : waits.samples) {
    const Split split = splitSample(history, waits, sample);
    unexplained += split.why().empty() || split.path.empty() ? 1 : 0;
  }
  CHECK(unexplained == 0);
}

TEST_CASE("many series leave the plot where it is") {
  const auto topOfPlot = [](int labels) {
    std::string steps;
    for (int label = 0; label < labels; ++label)
      steps += R"({"span": "a long label )" + std::to_string(label) + R"(", "do": [{"cpu": "1us"}]}, )";
    Opened opened(R"({"programs": {"main": [)" + steps + R"("yield"]}})");
    const Canvas canvas = opened.canvas(viewLatency, {0, 0, 400, 600});
    CHECK(says(canvas, "Span a long label " + std::to_string(labels - 1)));
    return std::find_if(canvas.shapes.begin(), canvas.shapes.end(),
                        [](const Shape& shape) { return shape.text == "latency over time"; })
        ->rect.y;
  };
  CHECK(topOfPlot(40) == topOfPlot(1));
}

TEST_CASE("a simulated run has a verdict too, once the Latency tab is shown") {
  Opened opened(bundled("busy-p-starves-poller.json"));
  CHECK(opened.session.document().diagnosis() == nullptr);
  opened.press(UiCommand::ShowLatency);
  CHECK(says(opened.canvas(viewLatency), "kept the Ps from other work"));
  prepare(opened.session, parseOptions({"--culprit", "1"}));
  REQUIRE(opened.session.view().split() != nullptr);
  CHECK(opened.session.view().split()->parts.largest() == Cause::Unpolled);
  CHECK_THROWS_WITH_AS(prepare(opened.session, parseOptions({"--culprit", "9"})),
                       "the verdict has no such culprit", Error);
}

}  // namespace
}  // namespace gmpsim::ui
