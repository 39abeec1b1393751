// The current event in one sentence, beside the function of Go that does it.
#include "core/base/text.hpp"
#include "report/narration/sentence.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

// On the right: the function of Go, and above it how long ago the event was.
void drawOrigin(Canvas& canvas, Rect side, const Player& player, std::string_view function) {
  const Event& event = player.event();
  std::string when = function.empty() ? "" : event.inferred() ? "inferred" : "in Go";
  if (player.time() > event.t) when = formatDuration(player.time() - event.t) + " ago";
  canvas.text(side.takeTop(pitchOf(Font::Small)), when, {Font::Small, color::kFaint, Align::Right});
  const bool outside =
      function.empty() && event.m == kNoM && !event.is<ev::RunEnd>() && !event.is<ev::Quiescent>();
  canvas.text(side, outside ? "outside Go" : function,
              {outside ? Font::Small : Font::Mono, color::kMuted, Align::Right});
}

}  // namespace

void viewNarration(Canvas& canvas, Rect area, const Session& session) {
  constexpr float kNarrowestOrigin = 96;
  const Player& player = *session.player();
  const Event& event = player.event();
  std::string text = sentence(event, player.run().header());
  std::string function(goFunction(event));
  if (const std::optional<std::size_t> row = player.check()) {
    text = narrateCheck(player.run(), player.shownPass().value_or(0), player.state().procs(), *row);
    function = checkInfo(*row).function;
  }
  Color mark = event.inferred() ? color::kWarning : color::kAccent;
  const bool ownEvent = !player.check() || player.shownPass() == player.index();
  if (ownEvent && session.document().review() != nullptr &&
      session.document().review()->firstFault() == player.index()) {
    text = session.document().review()->invariants.front().text;
    mark = color::kBad;
  }
  canvas.box(area.takeLeft(3, 10), mark, 1);
  const float origin = std::min(std::max(canvas.width(function, Font::Mono), kNarrowestOrigin), area.w / 3);
  drawOrigin(canvas, area.takeRight(origin, 14).middle(2 * pitchOf(Font::Small)), player, function);

  const auto heightIn = [&](Font font) { return canvas.paragraphHeight(text, font, area.w) - kLeading; };
  const Font font = heightIn(Font::Large) <= area.h ? Font::Large : Font::Body;
  canvas.paragraph(area.middle(std::min(heightIn(font), area.h)), text, {font});
}

}  // namespace gmpsim::ui
