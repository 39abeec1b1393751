// The current event in one sentence, beside the function of Go that does it.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/trace/sentence.hpp"
#include "ui/model/find_pass.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {

void viewNarration(Scene& scene, Rect area, const Session& session) {
  const Player& player = *session.player();
  const Event& event = player.event();
  std::string text = sentence(event, player.run().header());
  std::string function(goFunction(event));
  if (const std::optional<std::size_t> row = player.check()) {
    const CheckResult result = describePass(player.run(), player.index(), player.state().procs())[*row];
    const CheckInfo& info = checkInfo(*row);
    text = fmt::format("M{}, {}: {}. {}", event.m, info.name, result.detail, info.purpose);
    function = info.function;
  }
  const bool fault = session.review() != nullptr && session.review()->firstFault() == player.index();
  if (fault) text = session.review()->invariants.front().text;
  scene.box(area.takeLeft(3, 10),
            fault              ? color::kBad
            : event.inferred() ? color::kWarning
                               : color::kAccent,
            1);
  const float width = std::max(scene.width(function, Font::Mono), 96.F);
  Rect side = area.takeRight(std::min(width, area.w / 3), 14).middle(32);
  const Duration age = player.time() - event.t;
  const std::string when = age > 0            ? formatDuration(age) + " ago"
                           : function.empty() ? ""
                           : event.inferred() ? "inferred"
                                              : "in Go";
  scene.text(side.takeTop(16), when, {Font::Small, color::kFaint, Align::Right});
  const bool outside =
      function.empty() && event.m == kNoM && !event.is<ev::RunEnd>() && !event.is<ev::Quiescent>();
  scene.text(side, outside ? "outside Go" : function,
             {outside ? Font::Small : Font::Mono, color::kMuted, Align::Right});
  const Font font = scene.wrap(text, Font::Large, area.w).size() > 2 ? Font::Body : Font::Large;
  const auto lines = static_cast<float>(scene.wrap(text, font, area.w).size());
  scene.paragraph(area.middle(std::min(lines * (heightOf(font) + 2) - 2, area.h)), text, {font});
}

}  // namespace gmpsim::ui
