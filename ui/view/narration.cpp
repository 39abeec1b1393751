// The current event in one sentence, with the function of Go that does it.
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/model/cursor_narration.hpp"
#include "ui/view/scheduler_views.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

// How long ago the event was, or else what leads in to the name of its function.
std::string originLabel(const Player& player, std::string_view function) {
  const Event& event = player.event();
  if (player.time() > event.t) return say("narration.ago", "{} ago", formatDuration(player.time() - event.t));
  if (function.empty()) return "";
  return event.inferred() ? say("narration.inferred", "inferred") : say("narration.in_go", "in Go");
}

void drawOrigin(Canvas& canvas, Rect side, const Player& player, std::string_view function, Align align) {
  const Event& event = player.event();
  canvas.text(side.takeTop(pitchOf(Font::Small)), originLabel(player, function),
              {Font::Small, color::kFaint, align});
  const bool outside =
      function.empty() && event.m == kNoM && !event.is<ev::RunEnd>() && !event.is<ev::Quiescent>();
  canvas.text(side, outside ? say("narration.outside_go", "outside Go") : std::string(function),
              {outside ? Font::Small : Font::Mono, color::kMuted, align});
}

}  // namespace

void drawNarration(Canvas& canvas, Rect area, const Player& player, std::string_view fault) {
  constexpr float kNarrowestOrigin = 96, kOriginHeight = 2 * pitchOf(Font::Small), kLeastTall = 120;
  CursorNarration told = narrateCursor(player);
  Color mark = player.event().inferred() ? color::kWarning : color::kAccent;
  if (!fault.empty()) {
    told.text = fault;
    mark = color::kBad;
  }
  canvas.anchor("narration", area);
  if (!told.detail.empty()) canvas.tip(area, told.detail);
  canvas.box(area.takeLeft(3, 10), mark, 1);
  const bool tall = area.h >= kLeastTall;
  if (tall) {
    drawOrigin(canvas, area.takeBottom(kOriginHeight, 6), player, told.function, Align::Left);
  } else {
    const float wanted = std::max(canvas.width(told.function, Font::Mono), kNarrowestOrigin);
    const Rect side = area.takeRight(std::min(wanted, area.w / 3), 14);
    drawOrigin(canvas, side.middle(kOriginHeight), player, told.function, Align::Right);
  }

  const auto heightIn = [&](Font font) { return canvas.paragraphHeight(told.text, font, area.w) - kLeading; };
  Font font = heightIn(Font::Large) <= area.h ? Font::Large : Font::Body;
  if (tall && heightIn(Font::Title) <= area.h) font = Font::Title;
  canvas.paragraph(area.middle(std::min(heightIn(font), area.h)), told.text, {font});
}

void viewNarration(Canvas& canvas, Rect area, const Session& session) {
  const Player& player = *session.player();
  const auto* review = session.document().review();
  const bool ownEvent = !player.check() || player.shownPass() == player.index();
  const bool atFault = ownEvent && review != nullptr && review->firstFault() == player.index();
  drawNarration(canvas, area, player, atFault ? review->invariants.front().text() : "");
}

}  // namespace gmpsim::ui
