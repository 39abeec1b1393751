// Pictures as far as they need no window: what is asked for, the SVG, and the shots of an animation.
#include "tests/support/program.hpp"
#include "tests/ui_model/fixtures.hpp"
#include "ui/model/lesson.hpp"
#include "ui/model/storyboard.hpp"
#include "ui/view/drawing.hpp"

namespace gmpsim::ui {
namespace {

const std::string kManyNaps = R"({"programs": {"main": [{"repeat": 100, "do": [{"sleep": "1ms"}]}]}})";

TEST_CASE("an SVG has the part's shapes in the theme's colours, and users' text as text") {
  Canvas canvas(kEvenMetrics);
  canvas.text({0, 0, 400, 20}, "</text><script>&\x01");
  canvas.box({0, 0, 10, 10}, withAlpha(color::kWhite, 0x80));
  canvas.text({0, 200, 400, 20}, "below the part");
  canvas.text({0, 60, 400, 20}, "clipped away");
  const Drawing drawing{color::kPanel, {{{10, 10}, 2, {0, 0, 800, 100}, canvas.shapes}}};
  const std::string svg = svgOf(drawing, {5, 5, 600, 300}, Theme::Light);
  CHECK(test::contains(svg, R"(width="600" height="300")"));
  CHECK(test::contains(svg, ">&lt;/text&gt;&lt;script&gt;&amp;"));
  CHECK(!test::contains(svg, "\x01"));
  CHECK(test::contains(svg, R"(fill="#000000" fill-opacity="0.50")"));
  CHECK(!test::contains(svg, "below"));
  CHECK(!test::contains(svg, "away"));
}

TEST_CASE("the name of a picture says its format, and any other name is refused") {
  Opened opened(kManyNaps);
  opened.session.askForPicture(PictureFormat::Png, "machine");
  CHECK(suggestedName(opened.session.view().picture, opened.path) == "case-machine.png");
  opened.session.choosePath(opened.path);
  CHECK(test::contains(opened.session.view().problem, "must end in .png, .svg or .gif"));
  CHECK(opened.session.view().picture.path == "");
  opened.press(UiCommand::SavePicture);
  opened.session.choosePath("slide.SVG");
  CHECK(opened.session.view().picture.format == PictureFormat::Svg);
  CHECK(opened.session.view().picture.panel == "");
  CHECK_THROWS_AS(parseOptions({"--animation", "a.png"}), Error);
  CHECK_THROWS_AS(parseOptions({"--panel", "machine"}), Error);
}

TEST_CASE("an animation goes through every step of the range, and puts the cursor back") {
  Opened opened(kManyNaps);
  const std::size_t before = opened.player().index();
  const Period range{5 * kMillisecond, 7 * kMillisecond};
  opened.player().range = range;
  Storyboard storyboard(opened.session);
  CHECK(opened.player().time() == range.from);
  std::size_t shots = 1;
  while (storyboard.advance()) ++shots;
  CHECK(shots == storyboard.shots());
  CHECK(opened.player().time() <= range.to);
  opened.press(UiCommand::Forward);
  CHECK(opened.player().time() > range.to);
  storyboard.restore();
  CHECK(opened.player().index() == before);
}

TEST_CASE("an animation of a guide plays the moves to each further stop, and comes back") {
  const std::string file = GMPSIM_SOURCE_DIR "/scenarios/lessons/02-wait.json";
  Opened opened(parseOptions({file, "--stop", "2"}));
  REQUIRE(opened.session.lesson() != nullptr);
  const Lesson& lesson = *opened.session.lesson();
  Storyboard storyboard(opened.session);
  int ticks = 0;
  while (storyboard.advance()) {
    for (; storyboard.underWay(); ++ticks) opened.session.tick(0.1);
    CHECK(lesson.atStop());
    CHECK(lesson.position() == 1 + storyboard.shot());
  }
  CHECK(ticks > 0);
  CHECK(lesson.atConclusion());
  CHECK(Storyboard(opened.session).shots() == lesson.guide().length());
  storyboard.restore();
  CHECK(lesson.position() == 1);
}

TEST_CASE("an animation of too many steps, or of none, is refused") {
  Opened opened(kManyNaps);
  CHECK(Storyboard(opened.session).shots() == Storyboard::kStepsWithoutRange + 1);
  opened.press(UiCommand::Last);
  CHECK_THROWS_WITH(Storyboard(opened.session), doctest::Contains("No step follows"));
  opened.player().range = opened.player().run().period();
  CHECK_THROWS_WITH(Storyboard(opened.session), doctest::Contains("at most 200 steps"));
}

}  // namespace
}  // namespace gmpsim::ui
