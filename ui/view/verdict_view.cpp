// The verdict: who made the slowest requests slow.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/verdict_text.hpp"
#include "ui/view/details.hpp"

namespace gmpsim::ui {
namespace {

// Import paths would fill the card. Its tip and the copied text have them whole.
Culprit withShortNames(Culprit culprit) {
  for (SourcePlace* place : {&culprit.holder, &culprit.waiter}) {
    place->function = shortFunction(place->function);
    place->inside = shortFunction(place->inside);
    const std::size_t folderEnd = place->file.rfind('/');
    place->file.erase(0, place->file.substr(0, folderEnd).rfind('/') + 1);
  }
  return culprit;
}

void drawCulprit(Canvas& canvas, Column& column, const Session& session, const Verdict& verdict,
                 std::size_t index) {
  constexpr float kPadding = 6, kShareWidth = 38, kGap = 8;
  const Culprit& whole = verdict.culprits[index];
  const Culprit culprit = session.player()->run().fromGo() ? withShortNames(whole) : whole;
  const std::string what = printable(culpritText(culprit));
  std::string details;
  for (const std::string& line : culpritDetails(verdict, culprit))
    details += (details.empty() ? "" : "\n") + printable(line);
  const float width = column.take(0).w - 2 * kPadding - kShareWidth - kGap;
  const float whatHeight = canvas.paragraphHeight(what, Font::Body, width);
  const Rect card =
      column.take(whatHeight + canvas.paragraphHeight(details, Font::Small, width) + 2 * kPadding, 4);
  canvas.box(card, session.view().culprit() == index ? color::kAccentFill : color::kCard, 6);

  Rect room = card.inset(kPadding, kPadding);
  Rect share = room.takeLeft(kShareWidth, kGap);
  canvas.text(share.takeTop(heightOf(Font::Bold), 2), fmt::format("{:.0f}%", 100 * culprit.share),
              {Font::Bold, color::kText, Align::Right});
  canvas.box(share.takeTop(3).takeRight(std::max(kShareWidth * static_cast<float>(culprit.share), 2.F)),
             fillOf(toneOf(culprit.cause())));
  room.h = kEndlessHeight;
  canvas.paragraph(room.takeTop(whatHeight), what);
  canvas.paragraph(room, details, kNotePen);
  std::string tip = verdict.population
                        ? say("verdict_view.follow_request", "Follow the one that this delayed the most")
                        : say("verdict_view.follow_path", "Follow the path that leads here");
  if (!whole.holder.file.empty())
    tip += "\n" + printable(whole.holder.function) + "\n" + printable(sourceLineText(whole.holder));
  canvas.hit(card, Action::with(Action::Type::PickCulprit, index), tip);
}

}  // namespace

void drawVerdict(Canvas& canvas, Column& column, const Session& session) {
  const Diagnosis* diagnosis = session.document().diagnosis();
  const bool any = diagnosis != nullptr && !diagnosis->examples.empty();
  Rect heading = column.take(22, 2);
  if (any) {
    canvas.button(heading.takeRight(92).middle(20), say("verdict_view.copy", "Copy as text"),
                  Action::run(UiCommand::CopyVerdict));
    canvas.hits.back().tip = commandTip(UiCommand::CopyVerdict);
  }
  canvas.text(heading, say("verdict_view.title", "Verdict"), kHeadingPen);
  if (diagnosis == nullptr)
    return column.paragraph(say("verdict_view.working", "Following the slowest requests…"), kNotePen);
  if (!any) {
    return column.paragraph(
        say("verdict_view.nothing",
            "There is nothing to blame: no request or span ended well, and no goroutine waits for another."),
        kNotePen);
  }
  const Verdict& verdict = diagnosis->explanation.verdict;
  column.paragraph(printable(verdictHeadline(verdict)), {Font::Body, color::kMuted}, 4);
  for (std::size_t i = 0; i < diagnosis->examples.size(); ++i)
    drawCulprit(canvas, column, session, verdict, i);
  for (const std::string& note : verdictNotes(verdict)) column.paragraph(note, kNotePen, 4);
}

void viewVerdict(Canvas& canvas, Rect area, const Session& session) {
  Column column(canvas, area);
  drawVerdict(canvas, column, session);
}

}  // namespace gmpsim::ui
