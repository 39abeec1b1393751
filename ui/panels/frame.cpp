#include "ui/panels/frame.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <cmath>

namespace gmpsim::ui {

void Frame::act(const Action& action) {
  deferred.emplace_back([this, action] { session.apply(action); });
}

void Frame::tip(const std::string& text) {
  if (text.empty() || still) return;
  fonts.need(text);
  tipWaits = !pointerRests;
  if (tipWaits) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(420));
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void Frame::target(const std::string& name, ImVec2 from, ImVec2 to) const {
  if (targets != nullptr)
    *targets += fmt::format("at {}: {:.0f} {:.0f}\n", name, (from.x + to.x) / 2, (from.y + to.y) / 2);
}

float Frame::px(float units) const { return std::round(units * scale); }

Spot Frame::pointer() const { return {ImGui::GetMousePos().x / scale, ImGui::GetMousePos().y / scale}; }

void Frame::paint(const std::function<void(Scene&)>& draw) const {
  Scene scene(fonts);
  draw(scene);
  const Painter painter(*ImGui::GetWindowDrawList(), fonts, {0, 0}, scale);
  for (const Shape& shape : scene.shapes) painter.paint(shape);
}

bool Frame::button(const char* name, Rect rect, const std::string& label, const std::string& help, bool lit) {
  ImGui::SetCursorScreenPos(corner(rect));
  const bool pressed = ImGui::InvisibleButton(name, extent(rect)), over = ImGui::IsItemHovered();
  target(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  paint([&](Scene& scene) {
    scene.box(rect, lit ? color::kAccentFill : color::kControl, 5);
    if (over) scene.box(rect, withAlpha(color::kWhite, 0x18), 5);
    scene.text(rect.inset(4, 0), label, {Font::Body, color::kText, Align::Center});
  });
  if (over) tip(help);
  return pressed;
}

void Frame::commandButton(Rect rect, const std::string& label, Command command, bool lit) {
  if (button(std::string(infoOf(command).title).c_str(), rect, label, commandTip(command), lit)) run(command);
}

bool Frame::field(const char* name, Rect rect, std::string& text, const char* hint) {
  fonts.need(text);
  ImGui::SetCursorScreenPos(corner(rect));
  ImGui::SetNextItemWidth(extent(rect).x);
  const bool changed = ImGui::InputTextWithHint((std::string("##") + name).c_str(), hint, &text,
                                                ImGuiInputTextFlags_AutoSelectAll);
  typing |= ImGui::IsItemActive();
  target(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  return changed;
}

std::optional<std::size_t> Frame::choice(const char* name, Rect rect, const std::string& shown,
                                         const std::vector<std::string>& items) {
  ImGui::SetCursorScreenPos(corner(rect));
  ImGui::SetNextItemWidth(extent(rect).x);
  target(name, corner(rect), {px(rect.right()), px(rect.bottom())});
  std::optional<std::size_t> chosen;
  if (!ImGui::BeginCombo((std::string("##") + name).c_str(), shown.c_str(), ImGuiComboFlags_HeightLarge))
    return chosen;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (ImGui::Selectable(items[i].c_str(), items[i] == shown)) chosen = i;
    target(items[i], ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  }
  if (escaped) ImGui::CloseCurrentPopup();
  ImGui::EndCombo();
  return chosen;
}

}  // namespace gmpsim::ui
