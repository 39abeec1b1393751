// The scenario's editor. Dear ImGui's text field neither wraps nor has a scroll bar to go sideways, so it is
// made as large as its text, and lies in a window that scrolls both ways.
#include <imgui.h>
#include <imgui_stdlib.h>

#include "ui/panels/panels.hpp"
#include "ui/window/compat.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kGutterWidth = 28;

int noteCaret(ImGuiInputTextCallbackData* field) {
  *static_cast<int*>(field->UserData) = field->CursorPos;
  return 0;
}

}  // namespace

void EditorPanel::show(FrameContext& frame, Rect rect, const Draft& draft) {
  frame.paint([&](Canvas& canvas) { canvas.box(rect, color::kWindow, 5); });
  Rect room = rect;
  room.takeLeft(kGutterWidth, 8);
  frame.target("editor", frame.corner(room), {frame.px(room.right()), frame.px(room.bottom())});
  ImGui::SetCursorScreenPos(frame.corner(room));
  ImGui::BeginChild("editor", frame.extent(room), 0, ImGuiWindowFlags_HorizontalScrollbar);
  const float scroll = ImGui::GetScrollY();
  measure(frame, draft);
  showField(frame, draft);
  if (shownProblemLine_ != draft.problemLine() && draft.problemLine() > 0 && !frame.typing) {
    ImGui::SetScrollY(frame.fonts.size(Font::Mono) * static_cast<float>(draft.problemLine()) -
                      frame.px(rect.h / 2));
  }
  shownProblemLine_ = draft.problemLine();
  ImGui::EndChild();
  paintLineNumbers(frame, rect, scroll / frame.scale, draft.problemLine());
}

void EditorPanel::measure(const FrameContext& frame, const Draft& draft) {
  if (measured_ == frame.session.revision()) return;
  measured_ = frame.session.revision();
  lines_ = 0;
  widestLine_ = 0;
  const std::string_view text = draft.text;
  for (std::size_t at = 0; at <= text.size(); ++lines_) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    widestLine_ = std::max(widestLine_, frame.px(frame.fonts.width(line, Font::Mono)));
    at += line.size() + 1;
  }
}

void EditorPanel::showField(FrameContext& frame, const Draft& draft) {
  // With room for what is typed next, so that the field has no cause to scroll by itself.
  const float pitch = frame.fonts.size(Font::Mono), spare = 3 * pitch;
  const ImVec2 visible = ImGui::GetContentRegionAvail();
  const ImVec2 size{std::max(widestLine_ + spare, visible.x),
                    std::max(pitch * static_cast<float>(lines_) + spare, visible.y)};
  // Esc leaves the field. It would also take back all that has been typed in it, so it gets a copy to do that
  // to.
  std::string copy = frame.escaped ? draft.text : "";
  const int caretBefore = caret_;
  compat::pushFont(frame.fonts.face(Font::Mono), pitch);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
  // A padding at its side would be the field's own to scroll, and keep Shift+wheel from the window.
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2{0, ImGui::GetStyle().FramePadding.y});
  const bool typed =
      ImGui::InputTextMultiline("##text", frame.escaped ? &copy : &frame.session.editorText(), size,
                                ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_NoHorizontalScroll,
                                noteCaret, &caret_) &&
      !frame.escaped;
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  ImGui::PopFont();
  frame.typing |= ImGui::IsItemActive();
  if (typed) frame.session.textChanged();
  // The window learns of a larger text a frame late, and would stop short of its new end.
  if (typed || caret_ != caretBefore) framesToReveal_ = 3;
  if (framesToReveal_ == 0) return;
  --framesToReveal_;
  frame.animating = true;
  revealCaret(frame, draft.text);
}

void EditorPanel::revealCaret(const FrameContext& frame, std::string_view text) const {
  const std::string_view before = text.substr(0, static_cast<std::size_t>(caret_));
  const std::string_view ownLine = before.substr(before.rfind('\n') + 1);
  const float pitch = frame.fonts.size(Font::Mono);
  const ImVec2 caret{frame.px(frame.fonts.width(ownLine, Font::Mono)),
                     pitch * static_cast<float>(std::count(before.begin(), before.end(), '\n'))};
  const float margin = 2 * pitch + ImGui::GetStyle().ScrollbarSize;
  const auto scrolled = [&](float scroll, float place, float extent) {
    return std::max(std::min(std::max(scroll, place + margin - extent), place - pitch), 0.F);
  };
  ImGui::SetScrollX(scrolled(ImGui::GetScrollX(), caret.x, ImGui::GetWindowWidth()));
  ImGui::SetScrollY(scrolled(ImGui::GetScrollY(), caret.y, ImGui::GetWindowHeight()));
}

void EditorPanel::paintLineNumbers(const FrameContext& frame, Rect rect, float scroll, int wrongLine) const {
  const float pitch = frame.fonts.size(Font::Mono) / frame.scale;
  const float top = rect.y + ImGui::GetStyle().FramePadding.y / frame.scale - scroll;
  frame.paint([&](Canvas& canvas) {
    for (int line = static_cast<int>(scroll / pitch) + 1; line <= lines_; ++line) {
      const Rect row{rect.x, top + pitch * static_cast<float>(line - 1), kGutterWidth, pitch};
      if (row.bottom() > rect.bottom()) break;
      if (row.y < rect.y) continue;
      if (line == wrongLine) canvas.box({row.x, row.y, rect.w, pitch}, withAlpha(color::kBad, 0x50));
      canvas.text(row, std::to_string(line),
                  {Font::Small, line == wrongLine ? color::kBad : color::kFaint, Align::Right});
    }
  });
}

}  // namespace gmpsim::ui
