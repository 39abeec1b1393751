#include "ui/window/paint.hpp"

#include <cmath>

namespace gmpsim::ui {
namespace {

Theme paintedTheme = Theme::Dark;

constexpr ImU32 inImGuiOrder(Color color) {
  return IM_COL32(color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff, color >> 24);
}

}  // namespace

Theme themeInUse() { return paintedTheme; }

ImU32 packed(Color role) { return inImGuiOrder(themed(role, paintedTheme)); }

void applyTheme(Theme theme, float scale) {
  paintedTheme = theme;
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  if (theme == Theme::Dark) {
    ImGui::StyleColorsDark();
  } else {
    ImGui::StyleColorsLight();
  }
  style.DisabledAlpha = 1;  // the panels are disabled while they are photographed
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 6};
  style.WindowRounding = 8;
  style.PopupRounding = 8;
  style.FrameRounding = 5;
  style.GrabRounding = 5;
  style.ScrollbarRounding = 5;
  style.ScrollbarSize = 10;
  style.ChildBorderSize = 0;
  style.ScaleAllSizes(scale);
  const auto set = [&style](Color color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(packed(color));
  };
  set(color::kText, {ImGuiCol_Text});
  set(color::kFaint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(color::kWindow, {ImGuiCol_WindowBg});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
  set(color::kCard, {ImGuiCol_PopupBg});
  set(color::kHover, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab, ImGuiCol_ButtonHovered,
                      ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered});
  set(color::kControl, {ImGuiCol_Button, ImGuiCol_FrameBg});
  set(color::kAccentFill, {ImGuiCol_ButtonActive, ImGuiCol_FrameBgActive, ImGuiCol_Header,
                           ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  set(color::kAccent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
  set(withAlpha(color::kOnBright, theme == Theme::Dark ? 0xa0 : 0x50), {ImGuiCol_ModalWindowDimBg});
}

ImVec2 Painter::pixel(float x, float y) const {
  return {std::round(origin_.x + x * scale_), std::round(origin_.y + y * scale_)};
}

void Painter::note(Shape shape) const {
  const ImVec2 from = list_.GetClipRectMin(), to = list_.GetClipRectMax();
  const Rect clip{from.x, from.y, to.x - from.x, to.y - from.y};
  std::vector<Layer>& layers = drawing_->layers;
  const bool continues = !layers.empty() && layers.back().clip == clip && layers.back().scale == scale_ &&
                         layers.back().origin.x == origin_.x && layers.back().origin.y == origin_.y;
  if (!continues) layers.push_back({{origin_.x, origin_.y}, scale_, clip});
  layers.back().shapes.push_back(std::move(shape));
}

void Painter::paint(const Shape& shape, Rect at) const {
  const ImVec2 from = pixel(at.x, at.y), to = pixel(at.right(), at.bottom());
  if (std::max(from.y, to.y) < list_.GetClipRectMin().y || std::min(from.y, to.y) > list_.GetClipRectMax().y)
    return;
  if (drawing_ != nullptr) {
    Shape placed = shape;
    placed.rect = at;
    note(std::move(placed));
  }
  const ImU32 ink = packed(shape.color);
  const float thickness = shape.thickness == 1 ? std::max(std::floor(scale_), 1.F) : shape.thickness * scale_;
  switch (shape.type) {
    case Shape::Type::Box:
      return box(from, to, ink, shape.round * scale_);
    case Shape::Type::Outline:
      return list_.AddRect(from, to, ink, shape.round * scale_, 0, thickness);
    case Shape::Type::Hatch:
      return hatch(from, to, ink);
    case Shape::Type::Line:
      return list_.AddLine(from, to, ink, thickness);
    case Shape::Type::Arrow:
      return arrow(shape);
    case Shape::Type::Text:
      return text(shape, at.x, at.center().y);
    case Shape::Type::Token:
      box(from, to, ink, shape.round * scale_);
      // A token that is still growing to its size has no room for its name yet.
      if (const float width = fonts_.width(shape.text, shape.font); width <= at.w || at.w == shape.rect.w)
        text(shape, at.center().x - width / 2, at.center().y);
      return;
  }
}

// A rounded box is a fan of slivers as long as itself, which are slow to draw. So a wide one is cut in three.
void Painter::box(ImVec2 from, ImVec2 to, ImU32 ink, float round) const {
  const float end = std::ceil(round) + 2;
  if (round == 0 || to.x - from.x < 8 * end) return list_.AddRectFilled(from, to, ink, round);
  list_.AddRectFilled(from, {from.x + end, to.y}, ink, round, ImDrawFlags_RoundCornersLeft);
  list_.AddRectFilled({from.x + end, from.y}, {to.x - end, to.y}, ink);
  list_.AddRectFilled({to.x - end, from.y}, to, ink, round, ImDrawFlags_RoundCornersRight);
}

void Painter::text(const Shape& shape, float x, float middle) const {
  const float size = fonts_.size(shape.font);
  const ImVec2 corner = pixel(x, middle - (size / 2 + 0.6F) / scale_);
  list_.AddText(fonts_.face(shape.font), size, corner,
                inImGuiOrder(themedText(shape.textColor, paintedTheme)), shape.text.data(),
                shape.text.data() + shape.text.size());
}

void Painter::hatch(ImVec2 from, ImVec2 to, ImU32 ink) const {
  const float height = to.y - from.y, pitch = std::round(kHatchPitch * scale_);
  for (int stripe = 0; static_cast<float>(stripe) * pitch < to.x - from.x + height; ++stripe) {
    // The stripe rises to the right from (x, bottom), and is cut at both sides.
    const float x = from.x - height + static_cast<float>(stripe) * pitch;
    const float first = std::max(from.x - x, 0.F), last = std::min(to.x - x, height);
    list_.PrimReserve(6, 4);
    const ImVec2 white = ImGui::GetFontTexUvWhitePixel();
    list_.PrimQuadUV({x + first, to.y - first}, {x + last, to.y - last}, {x + last + scale_, to.y - last},
                     {x + first + scale_, to.y - first}, white, white, white, white, ink);
  }
}

void Painter::arrow(const Shape& shape) const {
  // Not rounded as a whole, which would make a curve ragged; it moves as its start does.
  const ImVec2 start = pixel(shape.rect.x, shape.rect.y);
  const auto point = [&](Position at) {
    return ImVec2{start.x + (at.x - shape.rect.x) * scale_, start.y + (at.y - shape.rect.y) * scale_};
  };
  const ArrowOutline outline = outlineOfArrow(shape);
  for (const Position at : outline.shaft) list_.PathLineTo(point(at));
  if (!outline.shaft.empty()) list_.PathStroke(packed(shape.color), 0, shape.thickness * scale_);
  if (const auto& head = outline.head)
    list_.AddTriangleFilled(point((*head)[0]), point((*head)[1]), point((*head)[2]), packed(shape.color));
}

}  // namespace gmpsim::ui
