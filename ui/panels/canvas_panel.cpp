#include "ui/panels/canvas_panel.hpp"

#include <cmath>

namespace gmpsim::ui {
namespace {

constexpr double kAnimationSeconds = 0.3;
constexpr float kScrollBarRoom = 12;
constexpr float kOutlineRoom = 2;    // round the canvas, for the outline of the selection
constexpr float kPictureMargin = 4;  // round a panel in a picture of it

Rect withinWindow(ImVec2 corner, ImVec2 extent) {
  const ImVec2 window = ImGui::GetIO().DisplaySize, from{std::max(corner.x, 0.F), std::max(corner.y, 0.F)};
  return {from.x, from.y, std::max(std::min(corner.x + extent.x, window.x) - from.x, 1.F),
          std::max(std::min(corner.y + extent.y, window.y) - from.y, 1.F)};
}

std::string targetName(const Action& action) {
  if (action.type == Action::Type::ShowChapter) return "chapter" + std::to_string(action.value);
  if (action.type == Action::Type::ShowStop) return "stop" + std::to_string(action.value + 1);
  if (action.type == Action::Type::Answer) return "answer" + std::to_string(action.value + 1);
  if (action.type == Action::Type::PickCulprit) return "culprit" + std::to_string(action.value);
  if (action.type == Action::Type::Advise) return "advise";
  if (action.type == Action::Type::TakeAdvice) return "advice" + std::to_string(action.value);
  if (action.type == Action::Type::ShowPart) return "part" + std::to_string(action.value);
  if (action.type == Action::Type::PickProfile) return nameOf(static_cast<ProfileKind>(action.value));
  if (action.type == Action::Type::SortGroups) return "column" + std::to_string(action.value);
  if (action.type == Action::Type::InsertStep) return nameOf(static_cast<Op>(action.value));
  if (action.type == Action::Type::Select) return refText(action.ref);
  if (action.type == Action::Type::Run)
    return std::string(infoOf(static_cast<UiCommand>(action.value)).title);
  return (action.type == Action::Type::PickSample      ? "sample"
          : action.type == Action::Type::OpenUnguarded ? "unguarded"
                                                       : "") +
         std::to_string(action.value);
}

}  // namespace

Rect CanvasPanel::Animation::at(double now) const {
  const auto time = static_cast<float>(std::clamp((now - start) / kAnimationSeconds, 0.0, 1.0));
  const float eased = time * time * (3 - 2 * time);
  return {std::lerp(from.x, to.x, eased), std::lerp(from.y, to.y, eased), std::lerp(from.w, to.w, eased),
          std::lerp(from.h, to.h, eased)};
}

CanvasPanel::PointerState CanvasPanel::show(FrameContext& frame, Rect rect, View view) {
  return show(frame, rect, [&](Canvas& canvas, Rect area) { view(canvas, area, frame.session); });
}

CanvasPanel::PointerState CanvasPanel::show(FrameContext& frame, Rect rect, const Build& build) {
  const Rect area{0, 0, std::max(rect.w - (scrolls_ ? kScrollBarRoom : 0), 1.F), std::max(rect.h, 1.F)};
  if (revision_ != frame.session.revision() || area != area_) rebuild(frame, area, build);
  const Rect outer = rect.inset(-kOutlineRoom, -kOutlineRoom);
  ImGui::SetCursorScreenPos(frame.corner(outer));
  ImGui::BeginChild(name_, frame.extent(outer), 0,
                    scrolls_ ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  const ImVec2 origin{ImGui::GetCursorScreenPos().x + frame.px(kOutlineRoom),
                      ImGui::GetCursorScreenPos().y + frame.px(kOutlineRoom)};
  const float height = scrolls_ && canvas_->height > area.h ? frame.px(canvas_->height + 2 * kOutlineRoom)
                                                            : frame.extent(outer).y;
  PointerState pointer;
  pointer.clicked = ImGui::InvisibleButton("canvas", {frame.px(area.w + kOutlineRoom), height});
  pointer.over = ImGui::IsItemHovered();
  pointer.held = ImGui::IsItemActive();
  pointer.at = {(ImGui::GetMousePos().x - origin.x) / frame.scale,
                (ImGui::GetMousePos().y - origin.y) / frame.scale};
  frame.target(name_, frame.corner(rect), {frame.px(rect.right()), frame.px(rect.bottom())});
  const Rect pictured = rect.inset(-kPictureMargin, -kPictureMargin);
  frame.panels.push_back({name_, withinWindow(frame.corner(pictured), frame.extent(pictured))});
  if (pointer.over && ImGui::IsMouseClicked(ImGuiMouseButton_Right) &&
      !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
    frame.rightClicked = name_;
  const Painter painter = frame.painter(origin);
  paint(frame, painter);
  answer(frame, painter, pointer);
  ImGui::EndChild();
  return pointer;
}

void CanvasPanel::rebuild(const FrameContext& frame, Rect area, const Build& build) {
  const bool animate = area == area_ && !frame.still;
  revision_ = frame.session.revision();
  area_ = area;
  build(canvas_.emplace(frame.fonts), area);
  std::map<Ref, Animation> animations;
  for (const Shape& shape : canvas_->shapes) {
    if (!shape.ref) continue;
    const auto old = animations_.find(shape.ref);
    if (!animate || old == animations_.end()) {
      animations[shape.ref] = {shape.rect, shape.rect, -kAnimationSeconds};
    } else {
      animations[shape.ref] = old->second.to == shape.rect
                                  ? old->second
                                  : Animation{old->second.at(frame.now), shape.rect, frame.now};
    }
  }
  animations_ = std::move(animations);
}

void CanvasPanel::paint(FrameContext& frame, const Painter& painter) const {
  std::vector<std::pair<const Shape*, Rect>> moving;
  for (const Shape& shape : canvas_->shapes) {
    const Animation* animation = shape.ref ? &animations_.at(shape.ref) : nullptr;
    if (animation != nullptr && frame.now < animation->start + kAnimationSeconds) {
      moving.emplace_back(&shape, animation->at(frame.now));
    } else {
      painter.paint(shape);
    }
  }
  for (const auto& [shape, at] : moving) painter.paint(*shape, at);
  frame.animating |= !moving.empty();
}

void CanvasPanel::answer(FrameContext& frame, const Painter& painter, PointerState& pointer) const {
  const Ref selection =
      frame.session.shownPlayer() == nullptr ? Ref{} : frame.session.shownPlayer()->selection();
  for (const Hit& hit : canvas_->hits) {
    if (!hit.action) continue;
    if (frame.targets != nullptr) {
      frame.target(std::string(name_) + "." + targetName(hit.action), painter.pixel(hit.rect.x, hit.rect.y),
                   painter.pixel(hit.rect.right(), hit.rect.bottom()));
    }
    const Ref ref = hit.action.ref;
    if (!ref || (ref != selection && ref != frame.previewed)) continue;
    const Color ink = ref == selection ? color::kWhite : color::kAccent;
    if (hit.inText) {
      painter.paint({.color = ink, .rect = {hit.rect.x, hit.rect.bottom(), hit.rect.w, 1}});
      continue;
    }
    const bool round = ref.is(Ref::Type::G) && hit.rect.w < 8 * hit.rect.h && hit.rect.x > 0;
    painter.paint({.type = Shape::Type::Outline,
                   .color = ink,
                   .rect = hit.rect.inset(-2, -2),
                   .round = round ? hit.rect.h / 2 + 2 : 4,
                   .thickness = 2});
  }
  const Hit* hit = pointer.over ? canvas_->hitAt(pointer.at) : nullptr;
  if (hit == nullptr) return;
  pointer.onHit = true;
  frame.tip(hit->tip);
  if (!hit->action) return;
  frame.hovered = hit->action.ref;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (!hit->action.ref)
    painter.paint({.color = withAlpha(color::kWhite, 0x16), .rect = hit->rect, .round = 4});
  if (pointer.clicked) frame.act(hit->action);
}

}  // namespace gmpsim::ui
