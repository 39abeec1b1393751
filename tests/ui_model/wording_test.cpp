// That what the window says is true, whole and not out of date.
#include <thread>

#include "core/base/text.hpp"
#include "report/narration/sentence.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/model/options.hpp"
#include "ui/view/event_list.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {
namespace {

TEST_CASE("a retake does not give sysmon's old note as the length of the call") {
  // The P's first call: sysmon has noted none, so the age is that of the whole run.
  Opened opened(R"({"runtime": {"gomaxprocs": 1}, "programs": {
    "main": [{"cpu": "700us"}, {"go": "other"}, {"syscall": "5ms"}], "other": ["yield"]}})");
  opened.find("retake");
  const Player& player = opened.player();
  const Duration length = player.time() - player.state().g(player.event().g)->since;
  REQUIRE(player.event().as<ev::Retake>().age > 2 * length);
  CHECK(sentence(player.event(), player.run().header()) ==
        "sysmon takes P0 away from G1, which is in a system call: other goroutines are waiting for P0");
}

TEST_CASE("a retake that the age decided says what the age is") {
  const Event retake =
      Event::make(0, 1, 2, 5, ev::Retake{Requester::Sysmon, false, false, 1, 12 * kMillisecond});
  CHECK(sentence(retake, {}) ==
        "sysmon takes P2 away from G5, which is in a system call: it has seen no new call begin on P2 for "
        "12.0 ms");
}

// As in Inter, a 1 is much narrower than the other digits.
class NarrowOnes final : public TextMetrics {
 public:
  [[nodiscard]] float width(std::string_view text, Font font) const override {
    return kEvenMetrics.width(text, font) - 3 * static_cast<float>(std::count(text.begin(), text.end(), '1'));
  }
};

TEST_CASE("no time in the event list is cut, however narrow the last one is") {
  const Opened opened(R"({"duration": "11111111ns", "programs": {"main": [{"sleep": "1s"}]}})");
  const NarrowOnes metrics;
  Canvas canvas(metrics);
  EventListView().draw(canvas, {0, 0, 400, 1200}, opened.player());
  CHECK(says(canvas, "|" + formatInstant(opened.player().time()) + "|"));
  CHECK(!says(canvas, "…"));
}

TEST_CASE("backticks round a name become quotation marks, but not in the user's own text") {
  CHECK(withQuotes("no `serve` step; try `gmpsim run`") == "no “serve” step; try “gmpsim run”");
  CHECK(withQuotes("G1 starts \"a`b`\" in `c`") == "G1 starts \"a`b`\" in “c”");
  CHECK(withQuotes("a 5\" `disk` and a lone `") == "a 5\" “disk” and a lone `");

  Opened opened(R"({"programs": {"main": ["yield"]}})");
  opened.press(UiCommand::AddBurst);
  Canvas canvas(kEvenMetrics);
  canvas.paragraph({0, 0, 900, 100}, opened.session.view().problem);
  CHECK(says(canvas, "no “serve” step"));
}

TEST_CASE("the note of a save goes with the next edit or file") {
  Opened opened(R"({"programs": {"main": ["yield"]}})");
  Session& session = opened.session;
  const std::vector<std::function<void()>> changes{
      [&] { session.edit([](Draft& draft) { draft.set({"seed"}, "7"); }); },
      [&] {
        session.editorText() += " ";
        session.textChanged();
      },
      [&] { session.open(opened.path); }};
  for (const auto& change : changes) {
    opened.press(UiCommand::SaveScenario);
    session.choosePath(opened.scratch.path("kept.json"));
    REQUIRE(session.view().notice.starts_with("Saved "));
    change();
    session.finishJobs();
    CHECK(session.view().notice == "");
  }
}

TEST_CASE("a range is marked on the timeline, and leaves the colours of the lanes alone") {
  Opened opened(bundled("read-deadline.json"));
  Player& player = opened.player();
  const auto drawn = [&opened](Shape::Type type) {
    const Timeline timeline(opened.session, {0, 0, 800, 300}, 0);
    Canvas canvas(kEvenMetrics);
    timeline.draw(canvas);
    return std::count_if(canvas.shapes.begin(), canvas.shapes.end(), [&](const Shape& shape) {
      return shape.type == type && shape.rect.bottom() > timeline.plot().y + Timeline::kRulerHeight;
    });
  };
  player.range = {2 * kMillisecond, 5 * kMillisecond};
  opened.press(UiCommand::FitSelection);
  const auto boxes = drawn(Shape::Type::Box);
  const auto lines = drawn(Shape::Type::Line);
  player.range.reset();
  CHECK(boxes == drawn(Shape::Type::Box));
  CHECK(lines == drawn(Shape::Type::Line) + 2);
}

// As the live window does it.
void runOptions(Session& session, std::vector<std::string> arguments) {
  prepareInBackground(session, parseOptions(std::move(arguments)));
  while (session.active()) {
    session.tick(0);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

TEST_CASE("options act with no file, in their order, or say why they cannot") {
  Session session(threadedExecutor(), GMPSIM_SOURCE_DIR "/scenarios");
  runOptions(session, {"--at", "1ms"});
  CHECK(session.view().problem == "--at 1ms: it needs a FILE");
  session.changeView().problem.clear();
  runOptions(session, {"--race", "no_such_guard"});
  CHECK(session.view().problem.find("fd_sequence") != std::string::npos);
  session.changeView().problem.clear();
  runOptions(session, {"--race", "ready_without_waiter", "--event", "3"});
  REQUIRE_MESSAGE(session.document().review() != nullptr, session.view().problem);
  CHECK(session.document().review()->firstFault().has_value());
  CHECK(session.player()->index() == 2);
}

}  // namespace
}  // namespace gmpsim::ui
