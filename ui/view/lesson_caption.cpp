// The card with what a stop says: its caption, its question and its correction.
#include <cmath>

#include "report/message.hpp"
#include "ui/model/course.hpp"
#include "ui/view/lesson_view.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kCaptionPadX = 16, kCaptionPadY = 10, kChoiceRow = 28, kChoiceGap = 6, kChoicePad = 12;

std::string choiceLabel(const Lesson& lesson, const GuideQuestion& question, std::size_t choice) {
  return std::to_string(choice + 1) + "   " + withQuotes(lesson.worded(question.choices[choice]));
}

void drawChoice(Canvas& canvas, Rect rect, const Lesson& lesson, const GuideQuestion& question,
                std::size_t choice) {
  const bool answered = lesson.answer().has_value(), right = choice == question.answer;
  canvas.box(rect, answered ? color::kCard : color::kControl, 6);
  if (answered && (right || lesson.answer() == choice))
    canvas.outline(rect, right ? color::kGood : color::kBad, 6, 2);
  canvas.text(rect.inset(kChoicePad, 0), choiceLabel(lesson, question, choice),
              {Font::Bold, answered && !right ? color::kMuted : color::kText});
  canvas.hit(rect, Action::with(Action::Type::Answer, choice));
}

// As many to a row as fit.
void layChoices(Canvas& canvas, Column& column, const Lesson& lesson, const GuideQuestion& question) {
  Rect row;
  for (std::size_t choice = 0; choice < question.choices.size(); ++choice) {
    const float width =
        std::ceil(canvas.width(choiceLabel(lesson, question, choice), Font::Bold)) + 2 * kChoicePad;
    if (width > row.w) row = column.take(kChoiceRow, kChoiceGap);
    drawChoice(canvas, row.takeLeft(width, kChoiceGap), lesson, question, choice);
  }
}

// Room for the verdict is kept from the start, so that nothing moves under the pointer when it comes.
void layQuestion(Canvas& canvas, Column& column, const Lesson& lesson, const GuideQuestion& question) {
  layChoices(canvas, column, lesson, question);
  const float width = column.take(0).w;
  const float height = std::max(canvas.paragraphHeight(verdictOnAnswer(lesson, false), Font::Body, width),
                                canvas.paragraphHeight(verdictOnAnswer(lesson, true), Font::Body, width));
  const Rect room = column.take(height, kChoiceGap);
  if (lesson.answer()) {
    const bool right = lesson.answer() == question.answer;
    canvas.paragraph(room, verdictOnAnswer(lesson, right),
                     {Font::Body, right ? color::kGood : color::kWarning});
  } else {
    canvas.paragraph(room, say("lesson.predict", "Predict: click an answer, or press its number."),
                     {Font::Body, color::kMuted});
  }
}

// Returns the height that it took.
float layCaption(Canvas& canvas, Rect room, const Lesson& lesson) {
  const GuideStop& stop = *lesson.stop().written;
  const float scrollHeight = canvas.height;
  Column column(canvas, room);
  column.paragraph(lesson.worded(stop.say), {Font::Large}, kChoiceGap);
  if (stop.ask) layQuestion(canvas, column, lesson, *stop.ask);
  if (!stop.erratum.empty()) {
    Rect erratum = column.take(0);
    column.paragraph(erratumOf(lesson), {Font::Body, color::kWarning}, kChoiceGap);
    erratum.h = column.take(0).y - erratum.y;
    canvas.tip(erratum, articlesNote());
  }
  canvas.height = scrollHeight;
  return column.take(0).y - room.y - kChoiceGap;
}

}  // namespace

float captionHeight(const Canvas& canvas, const Lesson& lesson, float width) {
  Canvas trial = canvas.blank();
  return layCaption(trial, {0, 0, width - 2 * kCaptionPadX, 0}, lesson) + 2 * kCaptionPadY;
}

void drawCaption(Canvas& canvas, Rect card, const Lesson& lesson) {
  canvas.box(card, color::kCard, 10);
  canvas.box(card, withAlpha(color::kAccentFill, 0x60), 10);
  canvas.outline(card, color::kAccent, 10, 2);
  canvas.anchor("caption", card);
  layCaption(canvas, card.inset(kCaptionPadX, kCaptionPadY), lesson);
}

}  // namespace gmpsim::ui
