#include "ui/view/kernel.hpp"

#include <cmath>

#include "report/message.hpp"
#include "ui/view/kernel_poller.hpp"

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
  // Operations and their buffers need more room than fds, and get what the sockets can spare.
  constexpr float kLeastSockets = 416;
  const PollerKind kind = player.run().header().policy.poller;
  const float beside = std::max(area.w * kPollerShare,
                                reportsCompletions(kind) ? std::min(area.w / 2, area.w - kLeastSockets) : 0);
  const Rect poller = area.w < kNarrowestRow ? area.takeBottom(below, TokenView::kGap)
                                             : area.takeRight(std::floor(beside), TokenView::kGap);
  drawSockets(canvas, area, player);
  switch (kind) {
    case PollerKind::Epoll:
      return drawEpoll(canvas, poller, player);
    case PollerKind::Kqueue:
      return drawKqueue(canvas, poller, player);
    case PollerKind::Poll:
      return drawPollSet(canvas, poller, player);
    case PollerKind::Iocp:
    case PollerKind::IoUring:
      return drawCompletions(canvas, poller, player);
  }
}

}  // namespace gmpsim::ui
