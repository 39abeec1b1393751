// The frame of the lesson screen, and the same frame round a presentation that has no guide.
#include "ui/view/lesson_view.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/cursor_narration.hpp"
#include "ui/view/machine.hpp"
#include "ui/view/scheduler_views.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kBarHeightOfLesson = 30, kBarGap = 8, kLeastRoomyWidth = 1200, kNarrationRoom = 44;

enum class End : std::uint8_t { Left, Right };

// Takes a button off one end of the bar.
void addButton(Canvas& canvas, Rect& bar, End end, const std::string& label, UiCommand command,
               bool primary = false) {
  constexpr float kPad = 11, kGap = 6;
  const float width = std::ceil(canvas.width(label, Font::Bold)) + 2 * kPad;
  const Rect rect =
      (end == End::Left ? bar.takeLeft(width, kGap) : bar.takeRight(width, kGap)).middle(kBarHeightOfLesson);
  canvas.box(rect, primary ? color::kAccentFill : color::kControl, 6);
  canvas.text(rect, label, {Font::Bold, color::kText, Align::Center});
  canvas.hit(rect, Action::run(command), commandTip(command));
}

std::string shownTitle(const Session& session) {
  const Draft* draft = session.document().draft();
  const bool titled = draft != nullptr && draft->scenario() && !draft->scenario()->title.empty();
  return printable(titled ? translated(draft->scenario()->title) : fileNameOf(session.document().path()));
}

void drawStopDots(Canvas& canvas, Rect& bar, const Lesson& lesson) {
  constexpr float kDot = 22, kDotGap = 4;
  const std::size_t count = lesson.guide().length();
  const float width = static_cast<float>(count) * (kDot + kDotGap);
  if (width > bar.w / 2) {
    const std::string place = say("lesson.place", "{} of {}", std::min(lesson.position() + 1, count), count);
    canvas.text(bar.takeRight(std::ceil(canvas.width(place, Font::Body)), 10), place);
    return;
  }
  Rect row = bar.takeRight(width, 6).middle(kDot);
  for (std::size_t index = 0; index < count; ++index) {
    const Rect dot = row.takeLeft(kDot, kDotGap);
    const bool here = index == lesson.position();
    const Color fill = index < lesson.position() ? color::kAccentFill : color::kControl;
    canvas.token(dot, std::to_string(index + 1), here ? color::kAccent : fill,
                 here ? color::kWindow : color::kText, kDot / 2);
    canvas.hit(dot, Action::with(Action::Type::ShowStop, index),
               say("lesson.stop.tip", "Stop {}", index + 1));
  }
}

// Which of the guide's runs this is, if it has a title and no column shows that. Says whether it drew one.
bool drawRunTitle(Canvas& canvas, Rect bar, const Lesson& lesson) {
  constexpr float kPad = 10, kHeight = 24;
  const FoundStop& stop = lesson.stop();
  if (stop.shown.size() > 1 || lesson.runs().all[stop.run].title.empty()) return false;
  const std::string title = titleOfRun(lesson, stop.run);
  const float width = std::ceil(canvas.width(title, Font::Bold)) + 2 * kPad;
  if (width > bar.w) return false;
  const Rect label = bar.takeLeft(width).middle(kHeight);
  canvas.outline(label, color::kAccent, kHeight / 2);
  canvas.text(label, title, {Font::Bold, color::kAccent, Align::Center});
  return true;
}

void drawLessonHeader(Canvas& canvas, Rect bar, const Session& session) {
  const bool roomy = bar.w >= kLeastRoomyWidth;
  addButton(canvas, bar, End::Left, say("lesson.course", "Course"), UiCommand::Gallery);
  bar.takeLeft(6);
  if (roomy) addButton(canvas, bar, End::Right, "?", UiCommand::Help);
  if (roomy)
    addButton(canvas, bar, End::Right, std::string(ownNameOf(languageAfter(session.view().language()))),
              UiCommand::SwitchLanguage);
  addButton(
      canvas, bar, End::Right,
      session.view().presenting ? say("lesson.present.end", "Smaller") : say("lesson.present", "Present"),
      UiCommand::Present);
  if (roomy && session.view().showGuide)
    addButton(canvas, bar, End::Right, say("lesson.explore", "Explore freely"), UiCommand::Guide);
  if (session.lesson() != nullptr) drawStopDots(canvas, bar, *session.lesson());
  bar.takeLeft(canvas.text(bar, shownTitle(session), {Font::Large}), 14);
  const Lesson* lesson = session.lesson();
  if (lesson != nullptr && drawRunTitle(canvas, bar, *lesson)) return;
  const GalleryEntry* entry = entryAt(session.gallery(), session.document().path());
  if (entry != nullptr && canvas.width(chapterTitle(entry->chapter), Font::Body) <= bar.w)
    canvas.text(bar, chapterTitle(entry->chapter), {Font::Body, color::kFaint});
}

void drawClock(Canvas& canvas, Rect& bar, const Player& player) {
  const float widest = canvas.widthWithAnyDigits("t = " + formatInstant(player.run().end()), Font::Body);
  canvas.text(bar.takeLeft(widest + 4, 12), "t = " + formatInstant(player.time()),
              {Font::Body, color::kMuted});
}

void drawLessonFooter(Canvas& canvas, Rect bar, const Session& session, const Lesson& lesson) {
  const bool ends = lesson.atConclusion() && lesson.player().index() >= lesson.stop().event;
  const GalleryEntry* following = session.followingLesson();
  std::string onward = say("lesson.next", "Next →");
  if (ends && following == nullptr) onward = say("lesson.finish", "To the course →");
  if (ends && following != nullptr) onward = say("lesson.next_lesson.short", "Next lesson →");
  if (ends && following != nullptr && bar.w >= kLeastRoomyWidth)
    onward = say("lesson.next_lesson", "Next lesson: {} →", printable(translated(following->title)));
  const bool offersTrial = ends && lesson.guide().hasTrial();
  addButton(canvas, bar, End::Right, onward, UiCommand::NextStop, !offersTrial || lesson.atTrial());
  if (offersTrial && lesson.atTrial()) {
    addButton(canvas, bar, End::Right, say("lesson.turn_knob", "Change it yourself"), UiCommand::TryKnob);
  } else if (offersTrial) {
    addButton(canvas, bar, End::Right,
              say("lesson.try", "Try: {}", withQuotes(lesson.worded(lesson.guide().stops.back().label))),
              UiCommand::TryKnob, true);
  }
  if (lesson.position() > 0)
    addButton(canvas, bar, End::Right, say("lesson.back", "← Back"), UiCommand::PreviousStop);
  drawClock(canvas, bar, lesson.player());
  // Moves go by too fast to be read, so their sentences stay out of the caption's place.
  if (lesson.moving()) {
    const std::string told = narrateCursor(lesson.player()).text;
    canvas.paragraph(bar.middle(canvas.paragraphHeight(told, Font::Body, bar.w, 2)), told,
                     {Font::Body, color::kMuted});
    return;
  }
  const std::string hint = say(
      "lesson.hint",
      "Space goes on. Up and Down go one move at a time. Rest the pointer on anything to have it explained.");
  const std::string note = lesson.position() == 0 ? hint : translationNote();
  if (canvas.width(note, Font::Body) <= bar.w) canvas.text(bar, note, {Font::Body, color::kFaint});
}

}  // namespace

void viewLesson(Canvas& canvas, Rect area, const Session& session) {
  drawLessonHeader(canvas, area.takeTop(kBarHeightOfLesson, kBarGap + 4), session);
  const Lesson* lesson = session.lesson();
  if (lesson == nullptr) return;
  drawLessonFooter(canvas, area.takeBottom(2 * pitchOf(Font::Body), 2), session, *lesson);
  drawStage(canvas, area.inset(4, 0), *lesson);
}

void viewPresentation(Canvas& canvas, Rect area, const Session& session) {
  const Player& player = *session.player();
  drawLessonHeader(canvas, area.takeTop(kBarHeightOfLesson, kBarGap), session);
  Rect bar = area.takeBottom(kBarHeightOfLesson, kBarGap);
  addButton(canvas, bar, End::Right, "→", UiCommand::Forward);
  addButton(canvas, bar, End::Right, "←", UiCommand::Back);
  addButton(canvas, bar, End::Right,
            player.playing() ? say("lesson.pause", "Pause") : say("lesson.play", "Play"), UiCommand::Play,
            true);
  drawClock(canvas, bar, player);
  drawNarration(canvas, area.takeBottom(kNarrationRoom, kBarGap), player);
  drawMachine(canvas, area, player, {});
}

}  // namespace gmpsim::ui
