// Every stop of every bundled guide, laid out with the window's own fonts. A change to the model, a view or a
// translation cannot then strand a caption.
#include <doctest/doctest.h>

#include <set>

#include "report/expectation_text.hpp"
#include "tests/support/program.hpp"
#include "tests/ui_model/anchor_fixtures.hpp"
#include "ui/model/course_table.hpp"
#include "ui/view/layout.hpp"
#include "ui/view/lesson_view.hpp"
#include "ui/window/fonts.hpp"
#include "ui/window/window.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::ui {
namespace {

const std::vector<GalleryEntry>& course() {
  static const std::vector<GalleryEntry> entries = listGallery(GMPSIM_SOURCE_DIR "/scenarios");
  return entries;
}

std::vector<std::string> textsOf(const Scenario& scenario) {
  std::vector<std::string> texts{scenario.title, scenario.description};
  if (scenario.guide) {
    for (const Variant& variant : scenario.guide->variants) texts.push_back(variant.title);
    for (const GuideStop& stop : scenario.guide->stops) {
      texts.insert(texts.end(), {stop.say, stop.erratum, stop.label});
      for (const GuideFigure& figure : stop.figures) texts.push_back(figure.label);
      if (!stop.ask) continue;
      texts.push_back(stop.ask->because);
      texts.insert(texts.end(), stop.ask->choices.begin(), stop.ask->choices.end());
    }
  }
  std::erase(texts, "");
  return texts;
}

std::set<std::string> valuesNamedIn(const std::string& text) {
  const std::vector<std::string> names = placeholdersIn(text);
  return {names.begin(), names.end()};
}

// The fonts of a window of 1280x720, at one scale.
class Screen {
 public:
  explicit Screen(float scale) : scale_(scale) { fonts_.rebuild(scale); }

  [[nodiscard]] Rect area() const {
    return Rect{0, 0, kLeastWidth / scale_, kLeastHeight / scale_}.inset(kLessonMargin, kLessonMargin - 2);
  }
  Canvas draw(View view, const Session& session) {
    while (true) {
      Canvas canvas(fonts_);
      view(canvas, area(), session);
      if (!fonts_.stale()) return canvas;
      fonts_.rebuild(scale_);
    }
  }

 private:
  float scale_;
  Fonts fonts_;
};

std::string cutText(const Canvas& canvas) {
  for (const Shape& shape : canvas.shapes) {
    if (shape.text.ends_with("…") && shape.text != "…") return shape.text;
  }
  return "";
}

// All the words that lie on the caption must be its own, which are drawn after its card.
std::string hiddenByCaption(const Canvas& canvas) {
  const std::optional<Rect> card = anchorIn(canvas, "caption");
  if (!card) return "there is no caption";
  for (const Shape& shape : canvas.shapes) {
    if (shape.rect == *card) break;
    if (!shape.text.empty() && shape.rect.overlaps(*card)) return shape.text;
  }
  return "";
}

// A presentation shows one scene, so only the first thing that is pointed at must be there.
void checkStop(Screen& screen, const Session& session) {
  const Lesson& lesson = *session.lesson();
  const Canvas canvas = screen.draw(viewLesson, session);
  CHECK(layoutFault(canvas, screen.area()) == "");
  CHECK(cutText(canvas) == "");
  CHECK(hiddenByCaption(canvas) == "");
  for (const std::string& missing : missingAnchors(canvas, lesson)) {
    const bool mayBePutAway =
        session.view().presenting && missing != lesson.stop().filled(lesson.stop().written->point.front());
    CHECK_MESSAGE(mayBePutAway, "no scene has drawn ", missing);
  }
}

void checkRuns(const Lesson& lesson) {
  for (const LessonRun& made : lesson.runs().all) {
    for (const ExpectationResult& result :
         checkExpectations(made.scenario->expect, made.run->figures()->summary))
      CHECK_MESSAGE(result.met, made.title, ": ", expectationSentence(result));
  }
}

// Each is opened once, and kept: to make a font's atlas again takes far longer than to lay a stop out.
std::vector<std::unique_ptr<Session>> openGuides() {
  const char* only = std::getenv("GMPSIM_GUIDE");
  std::vector<std::unique_ptr<Session>> sessions;
  for (const GalleryEntry& entry : only != nullptr ? course() : affordable(course())) {
    if (entry.stops == 0 || (only != nullptr && entry.name.find(only) == std::string::npos)) continue;
    CAPTURE(entry.name);
    auto session = std::make_unique<Session>(threadedExecutor(), GMPSIM_SOURCE_DIR "/scenarios");
    session->open(entry.path);
    session->finishJobs();
    CHECK_MESSAGE(session->lesson() != nullptr, session->view().problem);
    if (session->lesson() == nullptr) continue;
    checkRuns(*session->lesson());
    sessions.push_back(std::move(session));
  }
  return sessions;
}

TEST_CASE("course: every stop happens, points at what is drawn, and fits at 1280x720 in both languages") {
  const Window window(Size{1280, 720}, true);
  const std::vector<std::unique_ptr<Session>> sessions = openGuides();
  REQUIRE(!sessions.empty());
  for (const bool presenting : {false, true}) {
    Screen screen(presenting ? presentationScale(kLeastWidth, kLeastHeight) : 1);
    for (const Language language : {Language::Zh, Language::En}) {
      for (const std::unique_ptr<Session>& session : sessions) {
        session->setLanguage(language);
        session->changeView().presenting = presenting;
        for (std::size_t stop = 0; stop < session->lesson()->guide().stops.size(); ++stop) {
          INFO(stemOf(session->document().path()), " --stop ", stop + 1, " --lang ", nameOf(language),
               std::string(presenting ? " --present" : ""));
          session->showStop(stop);
          session->apply(Action::with(Action::Type::Answer, 0));
          checkStop(screen, *session);
        }
      }
      if (presenting) continue;
      const Canvas gallery = screen.draw(viewGallery, *sessions.front());
      CHECK(layoutFault(gallery, screen.area()) == "");
    }
  }
}

TEST_CASE(
    "course: each lesson, case and race has a title, a picture, and a guide that asks and offers a knob") {
  for (const CourseRow& row : kCourse) CHECK_MESSAGE(entryNamed(course(), row.name) != nullptr, row.name);
  CHECK(std::is_sorted(kCourse.begin(), kCourse.end(),
                       [](const CourseRow& a, const CourseRow& b) { return a.chapter < b.chapter; }));
  const std::string page = test::contentOf(GMPSIM_SOURCE_DIR "/docs/course.md");
  for (const GalleryEntry& entry : course()) {
    CAPTURE(entry.name);
    const Scenario scenario = loadScenario(entry.path);
    CHECK(!scenario.title.empty());
    CHECK(!entry.picture.empty());
    if (entry.chapter == Chapter::Examples) continue;
    if (entry.name.starts_with("lessons/")) CHECK(test::contains(page, "`" + stemOf(entry.path) + "`"));
    CHECK(entry.stops >= 3);
    CHECK(entry.stops <= 7);
    if (!scenario.guide) continue;
    const std::vector<GuideStop>& stops = scenario.guide->stops;
    CHECK(std::count_if(stops.begin(), stops.end(), [](const GuideStop& stop) { return stop.ask; }) == 1);
    CHECK(scenario.guide->hasTrial());
  }
}

TEST_CASE("course: every text has its Chinese, with the same values, and no Chinese is left over") {
  const Catalogue chinese = readCatalogue(GMPSIM_SOURCE_DIR "/locales/zh");
  std::set<std::string> inUse;
  for (const GalleryEntry& entry : course()) {
    for (const std::string& text : textsOf(loadScenario(entry.path))) {
      inUse.insert(text);
      const auto translation = chinese.find(text);
      CHECK_MESSAGE(translation != chinese.end(), entry.name, " has no Chinese for: ", text);
      if (translation != chinese.end())
        CHECK_MESSAGE(valuesNamedIn(translation->second) == valuesNamedIn(text), translation->second);
    }
  }
  for (const std::string& folder : subfoldersOf(GMPSIM_SOURCE_DIR "/locales/zh", SIZE_MAX)) {
    for (const auto& entry : readCatalogue(folder)) CHECK_MESSAGE(inUse.contains(entry.first), entry.first);
  }
}

}  // namespace
}  // namespace gmpsim::ui
