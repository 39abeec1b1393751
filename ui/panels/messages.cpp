// The cards that float over the panels: the job in progress, the problem and the notice.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "ui/panels/panels.hpp"

namespace gmpsim::ui {
namespace {

// A card that floats with its bottom at `bottom`, which then moves above it. Says whether its button was
// pressed.
bool showCard(Frame& frame, const char* name, Rect area, float& bottom, const std::string& text, Color edge,
              const char* button, double fraction) {
  const float side = button == nullptr ? 0 : 86;
  const Scene ruler(frame.fonts);
  const float room = std::clamp(ruler.width(text, Font::Body) + 2, fraction == 0 ? 0.F : 260.F, 700.F);
  const float height = std::min(18 * static_cast<float>(ruler.wrap(text, Font::Body, room).size()), 180.F);
  const Rect card{area.center().x - (room + side) / 2 - 14, bottom - height - 22, room + side + 28,
                  height + 22};
  bottom = card.y - 8;
  ImGui::SetCursorScreenPos(frame.corner(card));
  ImGui::BeginChild(name, frame.extent(card), 0,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  Rect inner = card.inset(14, 12);
  frame.paint([&](Scene& scene) {
    scene.box(card, color::kCard, 8);
    scene.outline(card, edge, 8, 1.5F);
    scene.paragraph({inner.x, inner.y, room, height}, text);
    if (fraction > 0)
      scene.box({inner.x, card.bottom() - 8, room * static_cast<float>(fraction), 3}, edge, 1);
  });
  const bool pressed =
      button != nullptr && frame.button(button, inner.takeRight(74).middle(kControlHeight), button);
  ImGui::EndChild();
  return pressed;
}

}  // namespace

void showMessages(Frame& frame, Rect area) {
  Session& session = frame.session;
  float bottom = area.bottom() - 40;
  if (Control* job = session.busy()) {
    const auto events = static_cast<std::int64_t>(job->events);
    const std::string text =
        std::string(job->stage()) + (events == 0 ? "…" : fmt::format(": {} events", formatCount(events)));
    const double fraction = job->progress.fraction;
    if (showCard(frame, "job", area, bottom, text, color::kAccent, "Cancel",
                 fraction > 0 ? std::min(fraction, 1.0) : -1))
      job->progress.cancel = true;
  }
  if (!session.problem.empty() &&
      showCard(frame, "problem", area, bottom, session.problem, color::kBad, "Dismiss", 0))
    frame.run(Command::Clear);
  if (!session.notice.empty())
    showCard(frame, "notice", area, bottom, session.notice, color::kFaint, nullptr, 0);
}

}  // namespace gmpsim::ui
