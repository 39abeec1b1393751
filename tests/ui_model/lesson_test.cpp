// Following a guide: how stops are found, what the keys do, and what a mistake in one is told as.
#include "ui/model/lesson.hpp"

#include "report/expectation_text.hpp"
#include "tests/support/program.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/model/moment.hpp"
#include "ui/view/lesson_view.hpp"

namespace gmpsim::ui {
namespace {

// Three workers, of which each computes for 1 ms and sets a mark.
std::string withGuide(const std::string& stops, const std::string& variants = "[]") {
  return R"({"runtime": {"gomaxprocs": 1}, "duration": "9ms",
    "programs": {"main": [{"go": "work", "count": 3}, {"sleep": "1s"}], "work": [{"cpu": "1ms"}, {"mark": "done"}]},
    "variants": )" +
         variants + ",\n\"guide\": [" + stops + "]}";
}

struct Guided : Opened {
  explicit Guided(const std::string& text) : Opened(text) { press(UiCommand::Guide); }

  [[nodiscard]] const Lesson& lesson() const {
    REQUIRE_MESSAGE(session.lesson() != nullptr, session.view().problem);
    return *session.lesson();
  }
  void key(std::string_view name) {
    session.apply(actionForKey(name, session.view().showsGuide()));
    session.finishJobs();
  }
  void settle() {
    while (lesson().moving()) session.tick(1);
  }
};

const std::string kThreeStops = withGuide(
    R"({"at": "g_run", "of": "work", "show": "procs", "point": "running.{p}", "say": "{g} is first.",
        "ask": {"choices": ["Yes", "No"], "answer": 2, "because": "It is {g}."}},
       {"at": "mark", "nth": 2, "say": "{label} after {elapsed}; struct{} stays."},
       {"at": "mark", "after": "1ms", "say": "{goroutines.created} in all.",
        "try": {"label": "two Ps", "in": "two", "at": "steal taken>0", "beside": "one", "say": "{one:gomaxprocs} and {gomaxprocs}"}})",
    R"([{"name": "one", "title": "One"}, {"name": "two", "title": "Two", "set": "runtime.gomaxprocs=2"}])");

TEST_CASE("a stop is the next event that matches, and its caption has the run's values") {
  Guided guided(kThreeStops);
  const Lesson& lesson = guided.lesson();
  CHECK(lesson.player().event().is<ev::GRun>());
  CHECK(captionOf(lesson) == "G4 is first. 1. Yes 2. No");
  guided.key("1");
  CHECK(captionOf(lesson).ends_with("The answer is 2. It is G4."));
  guided.key("2");
  CHECK(captionOf(lesson).ends_with("Right. It is G4."));

  guided.session.showStop(1);
  CHECK(captionOf(lesson) == "done after 2.00 ms; struct{} stays.");
  guided.session.showStop(2);
  CHECK(captionOf(lesson) == "4 in all.");
  CHECK(lesson.player().time() / kMillisecond == 4);
  guided.key("Y");
  CHECK(captionOf(lesson) == "1 and 2");
  CHECK(lesson.player().event().as<ev::Steal>().taken > 0);
  CHECK(lesson.player(0).time() == lesson.player(1).time());
}

TEST_CASE("one key plays the moves to the next stop, and the caption waits for them") {
  Guided guided(kThreeStops);
  const Lesson& lesson = guided.lesson();
  const Rect area{0, 0, 1260, 704};
  CHECK(says(guided.canvas(viewLesson, area), "is first."));
  guided.key("Space");
  std::vector<std::size_t> shown;
  while (lesson.moving()) {
    CHECK(!says(guided.canvas(viewLesson, area), "struct{}"));
    shown.push_back(lesson.player().index());
    guided.session.tick(1);
  }
  CHECK(shown.size() >= 3);
  CHECK(std::is_sorted(shown.begin(), shown.end()));
  CHECK(says(guided.canvas(viewLesson, area), "struct{}"));

  SUBCASE("a second press ends the moves") {
    guided.key("Space");
    guided.key("Space");
    CHECK(lesson.atStop());
    CHECK(lesson.position() == 2);
  }
  SUBCASE("after a move back, it leads to the same stop") {
    guided.key("Up");
    CHECK(!lesson.atStop());
    guided.key("Space");
    guided.settle();
    CHECK(lesson.atStop());
    CHECK(lesson.position() == 1);
  }
  SUBCASE("the workspace opens at that moment, and the guide where it was left") {
    const std::size_t event = lesson.player().index();
    guided.key("W");
    CHECK(guided.player().view() == guided.player().run().period());
    guided.key("G");
    CHECK(guided.session.lesson() == nullptr);
    CHECK(guided.player().index() == event);
    guided.key("Right");
    guided.key("G");
    CHECK(guided.lesson().player().index() == event);
  }
  SUBCASE("the command that reopens it names the stop") {
    const Opened again(parseOptions(argumentsOf(momentOptions(guided.session))));
    REQUIRE(again.session.lesson() != nullptr);
    CHECK(again.session.lesson()->position() == 1);
  }
}

TEST_CASE("the knob that was tried can be taken into the editor") {
  Guided guided(kThreeStops);
  guided.key("Y");
  guided.key("Y");
  CHECK(guided.session.lesson() == nullptr);
  CHECK(guided.session.view().tab == Tab::WhatIf);
  CHECK(guided.player().run().figures()->summary.gomaxprocs == 2);
  CHECK(guided.session.document().previous()->summary.gomaxprocs == 1);

  SUBCASE("the guide still shows the scenario that it was written for") {
    guided.key("G");
    CHECK(guided.lesson().atTrial());
    CHECK(captionOf(guided.lesson()) == "1 and 2");
  }
  SUBCASE("only the reader's own edits are worth a question") {
    guided.session.apply(Action::run(UiCommand::NewScenario));
    CHECK(guided.session.view().dialog == Dialog::None);
  }
  SUBCASE("an author who changes the guide sees it on the edited scenario") {
    guided.session.edit([](Draft& draft) { draft.assign("guide.0.say=mine"); });
    guided.session.finishJobs();
    guided.key("G");
    CHECK(captionOf(guided.lesson()) == "2 and 2");
    guided.session.apply(Action::run(UiCommand::NewScenario));
    CHECK(guided.session.view().dialog == Dialog::Unsaved);
  }
}

TEST_CASE("a lesson leads to the next, and a file with a place to go to opens in the workspace") {
  const std::string file = GMPSIM_SOURCE_DIR "/scenarios/lessons/02-wait.json";
  Session session(threadlessExecutor(), GMPSIM_SOURCE_DIR "/scenarios");
  prepare(session, parseOptions({file}));
  REQUIRE(session.lesson() != nullptr);
  session.showStop(session.lesson()->guide().length() - 1);
  session.apply(Action::run(UiCommand::NextStop));
  session.finishJobs();
  CHECK(stemOf(session.document().path()) == "03-ready-before-the-wait");
  CHECK(session.stop() == 0);
  CHECK(session.lesson() != nullptr);

  const Opened placed(parseOptions({file, "--press", "Right"}));
  CHECK(!placed.session.view().showGuide);
  CHECK_THROWS_WITH(Opened(parseOptions({file, "--stop", "99"})), doctest::Contains("last stop is number"));
}

TEST_CASE("a mistake in a guide is told with its line, and the run still opens") {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"({"at": "retake", "say": "x"})", "does not happen"},
      {R"({"at": "mark", "nth": 4, "say": "x"})", "does not happen"},
      {R"({"at": "nonsense", "say": "x"})", "no kind of event"},
      {R"({"at": "mark index=few", "say": "x"})", "no value of any event"},
      {R"({"at": "end", "after": "1s", "say": "x"})", "after the end"},
      {R"({"at": "mark", "say": "{fd}"})", "\"fd\" is neither"},
      {R"({"at": "find", "check": "timer", "say": "x"})", "no check of findRunnable"},
      {R"({"at": "mark", "check": "timers", "say": "x"})", "not at a \"find\" event"},
      {R"({"follow": "G99", "say": "x"})", "no \"G99\" to follow"},
      {R"({"show": "timeline", "rows": "hepa", "say": "x"})", "did you mean \"heap\""},
      {R"({"show": "causes", "say": "x"})", "no requests or spans"},
      {R"({"show": "figures", "figures": [{"label": "x", "path": "gc.none"}], "say": "x"})", "gc.none"}};
  for (const auto& mistake : mistakes) {
    CAPTURE(mistake.first);
    const Guided guided(withGuide(mistake.first));
    CHECK(test::contains(guided.session.view().problem, "case.json:4:11: guide.0: "));
    CHECK(test::contains(guided.session.view().problem, mistake.second));
    CHECK(!guided.session.view().showGuide);
    CHECK(!guided.session.active());
    CHECK(guided.session.player() != nullptr);
  }
  const Guided stranger(withGuide(R"({"say": "x"})", R"([{"name": "a", "title": "A", "open": "../case"}])"));
  CHECK(test::contains(stranger.session.view().problem, "the gallery has no scenario"));
}

TEST_CASE("a caption that leaves the scenes no room has the stage to itself") {
  std::string words;
  while (words.size() < 1900) words += "word ";
  const Guided guided(withGuide(R"({"show": "timeline", "point": "timeline", "say": ")" + words + "\"}"));
  const auto showsScene = [](const Canvas& canvas) { return says(canvas, "P0"); };
  CHECK(showsScene(guided.canvas(viewLesson, {0, 0, 640, 1000})));
  CHECK(!showsScene(guided.canvas(viewLesson, {0, 0, 640, 200})));
  for (int height = 200; height < 700; height += 2) {
    const Canvas canvas = guided.canvas(viewLesson, {0, 0, 640, static_cast<float>(height)});
    CHECK(std::all_of(canvas.shapes.begin(), canvas.shapes.end(),
                      [](const Shape& shape) { return std::isfinite(shape.rect.bottom()); }));
  }
  CHECK(Rect{0, 0, -4, 10}.takeLeft(20).w == 0);
}

TEST_CASE("every shape of a scene has a place, however low the scene is") {
  Guided guided(bundled("lessons/02-wait.json"));
  guided.session.showStop(1);
  for (std::size_t scene = 0; scene < static_cast<std::size_t>(Scene::Latency); ++scene) {
    for (int height = 0; height < 130; ++height) {
      Canvas canvas(kEvenMetrics);
      drawScene(canvas, {0, 0, 632, static_cast<float>(height)}, static_cast<Scene>(scene), guided.lesson());
      CHECK(std::all_of(canvas.shapes.begin(), canvas.shapes.end(),
                        [](const Shape& shape) { return std::isfinite(shape.rect.bottom()); }));
    }
  }
}

TEST_CASE("stops can rest on the checks of one pass of findRunnable") {
  Guided guided(withGuide(R"({"at": "find outcome=ring", "check": "timers", "say": "x"}, {"say": "y"})"));
  CHECK(guided.lesson().atStop());
  CHECK(checkInfo(guided.lesson().player().check().value()).key == "timers");
  guided.key("Space");
  guided.settle();
  CHECK(guided.lesson().atStop());
  CHECK(!guided.lesson().player().check());
  CHECK(guided.lesson().player().event().as<ev::Find>().outcome == FindOutcome::Ring);
}

TEST_CASE("a figure of the summary is rounded, and has its unit") {
  const auto text = [](const std::string& path, const std::string& json) {
    ExpectationResult result{{path}};
    result.found = json;
    result.unfinished = 80;
    return foundText(result);
  };
  CHECK(text("clients.users.latency_ns.p99", "166000000") == "166 ms");
  CHECK(text("clients.users.per_second", "35856.6666") == "35,857");
  CHECK(text("clients.users.per_second", "2.6666") == "2.67");
  CHECK(text("gc.peak_heap_bytes", "213648614") == "204 MiB");
  CHECK(text("outcome", R"("deadlock")") == "deadlock");
}

TEST_CASE("a filter compares numbers, times and flags") {
  Opened opened(withGuide(R"({"say": "x"})"));
  opened.find("g_run inherit=false");
  CHECK(!opened.player().event().as<ev::GRun>().inherit);
  opened.find("poll_block timeout_ms>5 until<2s");
  CHECK(opened.player().event().as<ev::PollBlock>().timeoutMs > 5);
  CHECK(!EventFilter("poll_block timeout_ms<5").firstIn(opened.player().run().events(), 0, SIZE_MAX));
  CHECK(!EventFilter("cause>steal").problem().empty());
}

}  // namespace
}  // namespace gmpsim::ui
