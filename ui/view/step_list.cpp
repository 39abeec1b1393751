#include "ui/view/step_list.hpp"

#include "ui/model/step_reference.hpp"

namespace gmpsim::ui {

void drawStepList(Canvas& canvas, Rect area) {
  constexpr float kNameWidth = 116, kPadX = 6, kPadY = 4;
  constexpr Pen kExamplePen{Font::Mono, color::kMuted};
  const float room = area.w - kNameWidth - 2 * kPadX;
  Column column(canvas, area);
  for (const StepTopic& topic : stepReference()) {
    column.heading(topic.title);
    for (const StepEntry& entry : topic.entries) {
      const float sentenceHeight = canvas.paragraphHeight(entry.sentence, Font::Body, room);
      const float exampleHeight = canvas.paragraphHeight(entry.example, kExamplePen.font, room);
      const Rect whole = column.take(sentenceHeight + exampleHeight + 2 * kPadY);
      Rect row = whole.inset(kPadX, kPadY);
      canvas.text(row.takeLeft(kNameWidth).takeTop(heightOf(Font::Body)), nameOf(entry.op),
                  {Font::Mono, color::kKeyword});
      canvas.paragraph(row.takeTop(sentenceHeight), entry.sentence);
      canvas.paragraph(row, entry.example, kExamplePen);
      canvas.hit(whole, Action::with(Action::Type::InsertStep, entry.op));
    }
  }
}

}  // namespace gmpsim::ui
