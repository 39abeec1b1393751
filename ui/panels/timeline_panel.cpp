// The timeline's gestures.
#include <cmath>

#include "ui/panels/panels.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {

void TimelinePanel::show(FrameContext& frame, Rect rect) {
  Session& session = frame.session;
  const TrackFocus* focus = session.view().focus();
  const Ref focused = focus == nullptr ? Ref{} : focus->lanes.front()->ref;
  if (focused != focused_) scroll_ = 0;
  focused_ = focused;
  const Timeline timeline(session, {0, 0, rect.w, rect.h}, static_cast<std::size_t>(scroll_));
  const CanvasPanel::PointerState pointer =
      panel_.show(frame, rect, [&timeline](Canvas& canvas, Rect /*area*/) { timeline.draw(canvas); });
  const bool inPlot = pointer.over && timeline.plot().contains(pointer.at);
  if (inPlot) session.setPointerTime(timeline.timeAt(pointer.at.x));
  if (pointer.over) wheel(frame, timeline, pointer.at);
  if (pointer.held && drag_ == Drag::None && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    press(timeline, *session.player(), pointer.at);
  if (pointer.held) return drag(frame, timeline, pointer.at);
  if (inPlot) {
    const Hit hit = timeline.probe(pointer.at);
    if (!pointer.onHit) frame.tip(hit.tip);
    if (drag_ == Drag::Pending) frame.act(hit.action);
  }
  drag_ = Drag::None;
}

void TimelinePanel::scrollTo(float row, const Timeline& timeline) {
  scroll_ = std::clamp(row, 0.F, static_cast<float>(timeline.mostScroll()));
  if (static_cast<std::size_t>(scroll_) != timeline.scroll()) panel_.invalidate();
}

void TimelinePanel::wheel(FrameContext& frame, const Timeline& timeline, Position at) {
  constexpr double kZoomPerNotch = 1.35, kPanPerNotch = 0.08, kOneGestureSeconds = 0.6;
  const ImGuiIO& io = ImGui::GetIO();
  const float notches = io.MouseWheel + io.MouseWheelH;
  if (notches == 0) return;
  if (!io.KeyCtrl && !io.KeyShift && io.MouseWheelH == 0) {
    return scrollTo(std::min(scroll_, static_cast<float>(timeline.mostScroll())) - 2 * notches, timeline);
  }
  Player& player = *frame.session.changeView().player();
  const Period view = player.view();
  player.moveView(io.KeyCtrl ? zoomed(view, timeline.timeAt(at.x), std::pow(kZoomPerNotch, -notches))
                             : shifted(view, view.part(-kPanPerNotch * notches)),
                  frame.now - lastWheel_ < kOneGestureSeconds);
  lastWheel_ = frame.now;
}

void TimelinePanel::press(const Timeline& timeline, const Player& player, Position at) {
  pressedAt_ = at;
  pressedView_ = player.view();
  pressedScroll_ = static_cast<float>(timeline.scroll());
  if (timeline.scrollBar().inset(-3, 0).contains(at)) drag_ = Drag::Scroll;
  if (!timeline.plot().contains(at)) return;
  const bool onRuler = at.y < timeline.plot().y + Timeline::kRulerHeight;
  drag_ = onRuler ? Drag::Scrub : Drag::Pending;
  if (ImGui::GetIO().KeyShift) drag_ = Drag::Pan;
}

void TimelinePanel::drag(FrameContext& frame, const Timeline& timeline, Position at) {
  constexpr float kLeastDrag = 4;
  const Player& player = *frame.session.player();
  const float moved = at.x - pressedAt_.x;
  if (drag_ == Drag::Pending && std::abs(moved) > kLeastDrag) drag_ = Drag::Range;
  if (drag_ == Drag::Scroll) {
    const Rect bar = timeline.scrollBar();
    scrollTo(std::round((at.y - bar.y) / bar.h * static_cast<float>(timeline.mostScroll())), timeline);
  } else if (drag_ == Drag::Scrub && timeline.timeAt(at.x) != player.time()) {
    frame.act(Action::with(Action::Type::SeekTime, timeline.timeAt(at.x)));
  } else if (drag_ == Drag::Pan) {
    frame.session.changeView().player()->moveView(
        shifted(pressedView_, pressedView_.part(-moved / timeline.plot().w)), player.view() != pressedView_);
    scrollTo(pressedScroll_ - std::round((at.y - pressedAt_.y) / Timeline::kLanePitch), timeline);
  } else if (drag_ == Drag::Range) {
    const Time from = timeline.timeAt(std::min(at.x, pressedAt_.x));
    frame.session.changeView().player()->range = {
        from, std::max(timeline.timeAt(std::max(at.x, pressedAt_.x)), from + 1)};
  }
}

}  // namespace gmpsim::ui
