#include "ui/view/kernel.hpp"

#include <cmath>

#include "report/message.hpp"
#include "ui/view/token_view.hpp"

namespace gmpsim::ui {

float kernelHeightFor(const Run& run) {
  constexpr std::size_t kFewestRows = 3, kMostRows = 5;
  const auto peak = static_cast<std::size_t>(run.lanes().counter(Gauge::OpenFds).peak());
  return socketsHeightFor(std::clamp(peak, kFewestRows, kMostRows));
}

void drawKernel(Canvas& canvas, Rect area, const Player& player) {
  constexpr float kNarrowestRow = 780, kPollerShare = 0.47F;
  constexpr float kLeastPoller = 94, kRoomyPoller = 180, kPollerShareBelow = 0.36F;
  if (player.run().fromGo()) {
    canvas.box(area, color::kCard, 6);
    canvas.paragraph(
        area.inset(TokenView::kCardMargin, TokenView::kCardMargin),
        say("kernel.go_trace", "Go's trace does not record the kernel's sockets, their buffers or epoll."),
        {Font::Body, color::kMuted});
    return;
  }
  const float below = std::clamp(std::floor(area.h * kPollerShareBelow), kLeastPoller, kRoomyPoller);
  const Rect poller = area.w < kNarrowestRow
                          ? area.takeBottom(below, TokenView::kGap)
                          : area.takeRight(std::floor(area.w * kPollerShare), TokenView::kGap);
  drawSockets(canvas, area, player);
  drawEpoll(canvas, poller, player);
}

}  // namespace gmpsim::ui
