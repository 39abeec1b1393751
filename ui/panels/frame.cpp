#include "ui/panels/frame.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <cmath>

namespace gmpsim::ui {
namespace {

// Dear ImGui draws its own widgets, so a drawing has to be told what they look like.
void noteWidget(const FrameContext& frame, Rect rect, std::string_view text, Color ink) {
  if (frame.drawing == nullptr) return;
  Canvas canvas(frame.fonts);
  canvas.box(rect, color::kControl, 5);
  canvas.text(rect.inset(8, 0), text, {Font::Body, ink});
  const Painter painter = frame.painter({0, 0});
  for (const Shape& shape : canvas.shapes) painter.note(shape);
}

}  // namespace

void FrameContext::act(const Action& action) {
  deferred.emplace_back([this, action] { session.apply(action); });
}

void FrameContext::tip(const std::string& text) {
  if (text.empty() || still) return;
  constexpr float kWidest = 420;
  constexpr std::size_t kMostLines = 60;
  fonts.need(text);
  tipWaits = !pointerRests;
  if (tipWaits) return;
  // Dear ImGui would break lines only at spaces, of which Chinese has none.
  std::string lines;
  for (const std::string_view line : Canvas(fonts).wrap(text, Font::Body, kWidest, kMostLines))
    lines.append(line).append("\n");
  ImGui::BeginTooltip();
  ImGui::TextUnformatted(lines.data(), lines.data() + lines.size());
  ImGui::EndTooltip();
}

void FrameContext::target(const std::string& name, ImVec2 from, ImVec2 to) const {
  if (targets != nullptr)
    *targets += fmt::format("at {}: {:.0f} {:.0f}\n", name, (from.x + to.x) / 2, (from.y + to.y) / 2);
}

float FrameContext::px(float units) const { return std::round(units * scale); }

Position FrameContext::pointer() const {
  return {ImGui::GetMousePos().x / scale, ImGui::GetMousePos().y / scale};
}

bool FrameContext::pressed(std::string_view key) const {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

Painter FrameContext::painter(ImVec2 origin) const {
  return {*ImGui::GetWindowDrawList(), fonts, origin, scale, drawing};
}

void FrameContext::paint(const std::function<void(Canvas&)>& draw) const {
  Canvas canvas(fonts);
  draw(canvas);
  const Painter straight = painter({0, 0});
  for (const Shape& shape : canvas.shapes) straight.paint(shape);
}

void FrameContext::paintText(Rect rect, std::string_view text, const Pen& pen) const {
  paint([&](Canvas& canvas) { canvas.text(rect, text, pen); });
}

bool FrameContext::button(const char* name, Rect rect, const std::string& label, const std::string& help,
                          bool lit) {
  ImGui::SetCursorScreenPos(corner(rect));
  const bool clicked = ImGui::InvisibleButton(name, extent(rect)), over = ImGui::IsItemHovered();
  target(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  paint([&](Canvas& canvas) {
    canvas.box(rect, lit ? color::kAccentFill : color::kControl, 5);
    if (over) canvas.box(rect, withAlpha(color::kWhite, 0x18), 5);
    canvas.text(rect.inset(4, 0), label, {Font::Body, color::kText, Align::Center});
  });
  if (over) tip(help);
  return clicked;
}

void FrameContext::commandButton(Rect rect, const std::string& label, UiCommand command, bool lit) {
  if (button(std::string(infoOf(command).title).c_str(), rect, label, commandTip(command), lit)) run(command);
}

bool FrameContext::field(const char* name, Rect rect, std::string& text, const std::string& hint) {
  fonts.need(text);
  noteWidget(*this, rect, text.empty() ? hint : text, text.empty() ? color::kFaint : color::kText);
  fonts.need(hint);
  ImGui::SetCursorScreenPos(corner(rect));
  ImGui::SetNextItemWidth(extent(rect).x);
  const bool changed = ImGui::InputTextWithHint((std::string("##") + name).c_str(), hint.c_str(), &text,
                                                ImGuiInputTextFlags_AutoSelectAll);
  typing |= ImGui::IsItemActive();
  target(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  return changed;
}

std::optional<std::size_t> FrameContext::choice(const char* name, Rect rect, const std::string& shown,
                                                const std::vector<std::string>& items,
                                                const std::vector<std::string>& names) {
  fonts.need(shown);
  ImGui::SetCursorScreenPos(corner(rect));
  ImGui::SetNextItemWidth(extent(rect).x);
  target(name, corner(rect), {px(rect.right()), px(rect.bottom())});
  noteWidget(*this, rect, shown, color::kText);
  std::optional<std::size_t> chosen;
  if (!ImGui::BeginCombo((std::string("##") + name).c_str(), shown.c_str(), ImGuiComboFlags_HeightLarge))
    return chosen;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string& itemName = names.empty() ? items[i] : names[i];
    fonts.need(items[i]);
    if (ImGui::Selectable((items[i] + "###" + itemName).c_str(), items[i] == shown)) chosen = i;
    target(itemName, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  }
  if (escaped) ImGui::CloseCurrentPopup();
  ImGui::EndCombo();
  return chosen;
}

}  // namespace gmpsim::ui
