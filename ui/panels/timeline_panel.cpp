// The timeline's gestures.
#include <cmath>

#include "ui/panels/panels.hpp"
#include "ui/view/timeline.hpp"

namespace gmpsim::ui {

void TimelinePanel::show(Frame& frame, Rect rect) {
  Session& session = frame.session;
  const Timeline timeline(session, {0, 0, rect.w, rect.h}, static_cast<std::size_t>(scroll_));
  const ScenePanel::Touch touch =
      panel_.show(frame, rect, [&timeline](Scene& scene, Rect /*area*/) { timeline.draw(scene); });
  const bool inPlot = touch.over && timeline.plot().contains(touch.at);
  if (inPlot) session.pointerTime = timeline.timeAt(touch.at.x);
  if (touch.over) wheel(frame, timeline, touch.at);
  if (touch.held && drag_ == Drag::None && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    press(timeline, *session.player(), touch.at);
  if (touch.held) return drag(frame, timeline, touch.at);
  if (inPlot) {
    const Hit hit = timeline.probe(touch.at);
    if (!touch.onHit) frame.tip(hit.tip);
    if (drag_ == Drag::Pending) frame.act(hit.action);
  }
  drag_ = Drag::None;
}

void TimelinePanel::scrollTo(float row, const Timeline& timeline) {
  scroll_ = std::clamp(row, 0.F, static_cast<float>(timeline.mostScroll()));
  if (static_cast<std::size_t>(scroll_) != timeline.scroll()) panel_.invalidate();
}

void TimelinePanel::wheel(Frame& frame, const Timeline& timeline, Spot at) {
  constexpr double kZoomPerNotch = 1.35, kPanPerNotch = 0.08, kOneGestureSeconds = 0.6;
  const ImGuiIO& io = ImGui::GetIO();
  const float notches = io.MouseWheel + io.MouseWheelH;
  if (notches == 0) return;
  if (!io.KeyCtrl && !io.KeyShift && io.MouseWheelH == 0) {
    return scrollTo(std::min(scroll_, static_cast<float>(timeline.mostScroll())) - 2 * notches, timeline);
  }
  Player& player = *frame.session.player();
  const TimeRange view = player.view();
  player.moveView(io.KeyCtrl ? zoomed(view, timeline.timeAt(at.x), std::pow(kZoomPerNotch, -notches))
                             : shifted(view, view.part(-kPanPerNotch * notches)),
                  frame.now - std::exchange(lastWheel_, frame.now) < kOneGestureSeconds);
  frame.session.touch();
}

void TimelinePanel::press(const Timeline& timeline, const Player& player, Spot at) {
  pressedAt_ = at;
  pressedView_ = player.view();
  pressedScroll_ = static_cast<float>(timeline.scroll());
  if (timeline.scrollBar().inset(-3, 0).contains(at)) drag_ = Drag::Scroll;
  if (!timeline.plot().contains(at)) return;
  drag_ = ImGui::GetIO().KeyShift                             ? Drag::Pan
          : at.y < timeline.plot().y + Timeline::kRulerHeight ? Drag::Scrub
                                                              : Drag::Pending;
}

void TimelinePanel::drag(Frame& frame, const Timeline& timeline, Spot at) {
  constexpr float kLeastDrag = 4;
  Player& player = *frame.session.player();
  const float moved = at.x - pressedAt_.x;
  if (drag_ == Drag::Pending && std::abs(moved) > kLeastDrag) drag_ = Drag::Range;
  if (drag_ == Drag::Scroll) {
    const Rect bar = timeline.scrollBar();
    scrollTo(std::round((at.y - bar.y) / bar.h * static_cast<float>(timeline.mostScroll())), timeline);
  } else if (drag_ == Drag::Scrub && timeline.timeAt(at.x) != player.time()) {
    frame.act(Action::with(Action::Type::SeekTime, timeline.timeAt(at.x)));
  } else if (drag_ == Drag::Pan) {
    player.moveView(shifted(pressedView_, pressedView_.part(-moved / timeline.plot().w)),
                    player.view() != pressedView_);
    scrollTo(pressedScroll_ - std::round((at.y - pressedAt_.y) / Timeline::kLanePitch), timeline);
    frame.session.touch();
  } else if (drag_ == Drag::Range) {
    const Time from = timeline.timeAt(std::min(at.x, pressedAt_.x));
    player.range = {from, std::max(timeline.timeAt(std::max(at.x, pressedAt_.x)), from + 1)};
    frame.session.touch();
  }
}

}  // namespace gmpsim::ui
