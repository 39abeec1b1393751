// The cards that float over the panels: the job in progress, the problem and the notice.
#include "core/base/text.hpp"
#include "report/message.hpp"
#include "ui/panels/panels.hpp"

namespace gmpsim::ui {
namespace {

struct Message {
  const char* name;
  std::string text;
  Color edge;
  const char* button = nullptr;    // its name
  std::string label;               // of the button
  std::optional<double> progress;  // of a job, from 0 to 1
};

// Its card has its bottom at that of `area`, and is taken off it. Says whether its button was pressed.
bool showMessage(FrameContext& frame, Rect& area, const Message& message) {
  constexpr float kPadX = 14, kPadY = 12, kButton = 74, kNarrowestJob = 260, kWidest = 700;
  constexpr std::size_t kMostLines = 10;
  const Canvas ruler(frame.fonts);
  const float room = std::clamp(ruler.width(withQuotes(message.text), Font::Body) + 2,
                                message.progress ? kNarrowestJob : 0, kWidest);
  const float height = ruler.paragraphHeight(message.text, Font::Body, room, kMostLines) - kLeading;
  const float width = room + (message.button == nullptr ? 0 : kButton + kPadX) + 2 * kPadX;
  const Rect card = area.takeBottom(height + 2 * kPadY, 8).inset((area.w - width) / 2, 0);
  ImGui::SetCursorScreenPos(frame.corner(card));
  ImGui::BeginChild(message.name, frame.extent(card), 0,
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  Rect inner = card.inset(kPadX, kPadY);
  frame.paint([&](Canvas& canvas) {
    canvas.box(card, color::kCard, 8);
    canvas.outline(card, message.edge, 8, 1.5F);
    canvas.paragraph({inner.x, inner.y, room, height}, message.text);
    if (const auto done = static_cast<float>(message.progress.value_or(0)); done > 0)
      canvas.box({inner.x, card.bottom() - 8, room * done, 3}, message.edge, 1);
  });
  const bool pressed =
      message.button != nullptr &&
      frame.button(message.button, inner.takeRight(kButton).middle(kControlHeight), message.label);
  ImGui::EndChild();
  return pressed;
}

}  // namespace

void showMessages(FrameContext& frame, Rect area) {
  Session& session = frame.session;
  area.takeBottom(40);  // the legend stays in sight
  if (const JobControl* job = session.jobs().foreground()) {
    const auto events = static_cast<std::int64_t>(job->events);
    const std::string stage = stageText(job->stage());
    const std::string text =
        events == 0 ? stage + "…" : say("job.events", "{}: {} events", stage, formatCount(events));
    const double progress = std::clamp(job->progress.fraction.load(), 0.0, 1.0);
    if (showMessage(frame, area,
                    {"job", text, color::kAccent, "Cancel", say("dialog.cancel", "Cancel"), progress}))
      session.cancelJob();
  }
  if (!session.view().problem.empty() && showMessage(frame, area,
                                                     {"problem", session.view().problem, color::kBad,
                                                      "Dismiss", say("problem.dismiss", "Dismiss")}))
    frame.run(UiCommand::Clear);
  if (!session.view().notice.empty())
    showMessage(frame, area, {"notice", session.view().notice, color::kFaint});
}

}  // namespace gmpsim::ui
