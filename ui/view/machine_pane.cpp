// The workspace's top-left pane: the machine, or the kernel in its place, or both if there is room.
#include "report/message.hpp"
#include "ui/view/kernel.hpp"
#include "ui/view/machine.hpp"
#include "ui/view/token_view.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kKernelSwitch = 18;
constexpr float kKernelHeading = kKernelSwitch + 4;

void drawKernelSwitch(Canvas& canvas, Rect row, const std::string& label) {
  const std::string text = label + " (" + infoOf(UiCommand::ShowKernel).key() + ")";
  const Rect button = row.takeRight(canvas.width(text, Font::SmallBold) + 14).takeTop(kKernelSwitch);
  canvas.button(button, text, Action::run(UiCommand::ShowKernel));
}

float machineAndKernelHeight(const Run& run) {
  return machineHeightFor(run) + TokenView::kGap + kKernelHeading + kernelHeightFor(run);
}

}  // namespace

float machinePaneHeightFor(const Session& session, float most) {
  const Run& run = session.player()->run();
  const float machine = machineHeightFor(run);
  if (!session.view().showKernel) return machine;
  const float both = machineAndKernelHeight(run);
  return both <= most ? both : std::max(machine, kKernelHeading + kernelHeightFor(run));
}

void viewMachine(Canvas& canvas, Rect area, const Session& session) {
  const Player& player = *session.player();
  const Run& run = player.run();
  if (!session.view().showKernel) {
    drawMachine(canvas, area, player);
    const auto epoll = std::find_if(canvas.anchors.begin(), canvas.anchors.end(),
                                    [](const Anchor& anchor) { return anchor.name == "epoll"; });
    if (epoll != canvas.anchors.end())
      drawKernelSwitch(canvas, epoll->rect.inset(2, 2), say("kernel.pane.show", "Show the kernel"));
    return;
  }
  if (area.h >= machineAndKernelHeight(run))
    drawMachine(canvas, area.takeTop(machineHeightFor(run), TokenView::kGap), player);
  Rect heading = area.takeTop(kKernelSwitch, kKernelHeading - kKernelSwitch);
  drawKernelSwitch(canvas, heading, say("kernel.pane.hide", "Hide the kernel"));
  canvas.text(heading.takeLeft(heading.w / 2), say("kernel.pane.title", "The kernel"), kHeadingPen);
  drawKernel(canvas, area, player);
}

}  // namespace gmpsim::ui
