// Dear ImGui's text field neither wraps nor has a scroll bar to go sideways, so it is made as large as its
// text, and lies in a window that scrolls both ways. It has but one colour, so its own text is invisible, and
// the coloured text and the caret are painted in the same places.
#include "ui/panels/editor_panel.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <cmath>

#include "report/message.hpp"
#include "ui/view/step_list.hpp"
#include "ui/window/compat.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kGutterWidth = 28;

Color inkOf(JsonToken::Type type) {
  switch (type) {
    case JsonToken::Type::Key:
      return color::kAccent;
    case JsonToken::Type::Step:
      return color::kKeyword;
    case JsonToken::Type::String:
      return color::kGood;
    case JsonToken::Type::Number:
      return color::kWarning;
    case JsonToken::Type::Comment:
      return color::kFaint;
    case JsonToken::Type::Mark:
      return color::kMuted;
    case JsonToken::Type::Other:
      return color::kText;
  }
  return color::kText;
}

TextAndCaret contentOf(const ImGuiInputTextCallbackData& field) {
  const int other = field.SelectionStart == field.CursorPos ? field.SelectionEnd : field.SelectionStart;
  return {std::string(field.Buf, static_cast<std::size_t>(field.BufTextLen)),
          static_cast<std::size_t>(field.CursorPos),
          static_cast<std::size_t>(field.HasSelection() ? other : field.CursorPos)};
}

void setContent(ImGuiInputTextCallbackData& field, const TextAndCaret& content) {
  const Replacement change =
      replacementBetween({field.Buf, static_cast<std::size_t>(field.BufTextLen)}, content.text);
  const auto at = static_cast<int>(change.at);
  if (!change.removed.empty()) field.DeleteChars(at, static_cast<int>(change.removed.size()));
  if (!change.added.empty()) field.InsertChars(at, change.added.c_str());
  field.CursorPos = static_cast<int>(content.caret);
  field.SelectionEnd = field.CursorPos;
  field.SelectionStart = static_cast<int>(content.anchor);
}

}  // namespace

void EditorPanel::show(FrameContext& frame, Rect rect, const Draft& draft) {
  showButtons(frame, rect.takeBottom(kControlHeight, 4));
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

void EditorPanel::showButtons(FrameContext& frame, Rect row) {
  const Rect whole = row;
  const auto roomFor = [&](const std::string& label) {
    return row.takeLeft(frame.fonts.width(label, Font::Body) + 28, 4);
  };
  const std::string fresh = say("editor.new", "New"), insert = say("editor.insert", "Insert a step…");
  frame.commandButton(roomFor(fresh), fresh, UiCommand::NewScenario);
  const Rect button = roomFor(insert);
  if (frame.button("steps", button, insert,
                   say("editor.insert_tip", "Every step, with an example to put in at the cursor")))
    ImGui::OpenPopup("steps");
  showReference(frame, whole);
}

void EditorPanel::showReference(FrameContext& frame, Rect buttons) {
  constexpr float kWidth = 720, kTop = 44, kMargin = 8;
  const float right = ImGui::GetIO().DisplaySize.x / frame.scale - kMargin;
  // It lies over the middle of the window, and so leaves a text at the side in sight.
  const Rect rect{std::clamp(buttons.x - kWidth - kMargin, kMargin, std::max(right - kWidth, kMargin)), kTop,
                  kWidth, std::max(buttons.y - kTop - kMargin, kTop)};
  ImGui::SetNextWindowPos(frame.corner(rect));
  ImGui::SetNextWindowSize(frame.extent(rect));
  if (!ImGui::BeginPopup("steps", ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollbar |
                                      ImGuiWindowFlags_NoScrollWithMouse))
    return;
  if (frame.session.view().caret != caret_) frame.session.changeView().caret = caret_;
  Rect area = rect.inset(12, 10);
  const Rect note = area.takeTop(heightOf(Font::Body), 6);
  frame.paint([&](Canvas& canvas) {
    canvas.text(note,
                say("editor.insert_note", "Click a step to put its example after the step at the cursor."),
                {Font::Body, color::kMuted});
  });
  const CanvasPanel::PointerState pointer = reference_.show(frame, area, CanvasPanel::Build(drawStepList));
  const bool inserted = pointer.clicked && pointer.onHit;
  if (inserted) {
    frame.deferred.emplace_back([this, &session = frame.session] {
      caret_ = session.view().caret;
      wantsKeys_ = true;
    });
  }
  if (inserted || frame.escaped) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void EditorPanel::measure(const FrameContext& frame, const Draft& draft) {
  if (measured_ == frame.session.revision()) return;
  measured_ = frame.session.revision();
  const std::string_view text = draft.text;
  history_.note(draft.text);
  caret_ = std::min(caret_, text.size());
  pieces_.clear();
  widestLine_ = 0;
  Piece next;
  // Goes over that part of the text, a line at a time.
  const auto pass = [&](JsonToken part, bool shown) {
    while (part.begin < part.end) {
      const std::string_view rest = text.substr(part.begin, part.end - part.begin);
      const std::string_view line = rest.substr(0, rest.find('\n'));
      next.token = {part.type, part.begin, part.begin + line.size()};
      next.width = frame.fonts.width(line, Font::Mono);
      if (shown) pieces_.push_back(next);
      next.x += next.width;
      widestLine_ = std::max(widestLine_, frame.px(next.x));
      if (line.size() < rest.size()) next = {.line = next.line + 1};
      part.begin += line.size() + 1;
    }
  };
  std::size_t passed = 0;
  for (const JsonToken& token : jsonTokens(text)) {
    pass({.begin = passed, .end = token.begin}, false);
    pass(token, true);
    passed = token.end;
  }
  pass({.begin = passed, .end = text.size()}, false);
  lines_ = next.line + 1;
}

void EditorPanel::showField(FrameContext& frame, const Draft& draft) {
  // With room for what is typed next, so that the field has no cause to scroll by itself.
  const float pitch = frame.fonts.size(Font::Mono), spare = 3 * pitch;
  const ImVec2 visible = ImGui::GetContentRegionAvail();
  const ImVec2 size{std::max(widestLine_ + spare, visible.x),
                    std::max(pitch * static_cast<float>(lines_) + spare, visible.y)};
  const ImVec2 origin{ImGui::GetCursorScreenPos().x,
                      ImGui::GetCursorScreenPos().y + ImGui::GetStyle().FramePadding.y};
  // Esc leaves the field. It would also take back all that has been typed in it, so it gets a copy to do that
  // to.
  std::string copy = frame.escaped ? draft.text : "";
  const std::size_t caretBefore = caret_;
  compat::pushFont(frame.fonts.face(Font::Mono), pitch);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
  ImGui::PushStyleColor(ImGuiCol_Text, 0U);
  // The field is drawn over the coloured text.
  ImGui::PushStyleColor(ImGuiCol_TextSelectedBg, packed(withAlpha(color::kAccent, 0x40)));
  // A padding at its side would be the field's own to scroll, and keep Shift+wheel from the window.
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2{0, ImGui::GetStyle().FramePadding.y});
  if (wantsKeys_) {
    ImGui::SetKeyboardFocusHere();
    placesCaret_ = true;
    wantsKeys_ = false;
  }
  // Asking for completion keeps Tab in the field.
  constexpr ImGuiInputTextFlags kFlags =
      ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_CallbackCharFilter |
      ImGuiInputTextFlags_CallbackCompletion | ImGuiInputTextFlags_NoUndoRedo |
      ImGuiInputTextFlags_NoHorizontalScroll;
  auto answer = [&](ImGuiInputTextCallbackData& field) { answerField(field, frame); };
  const auto callback = [](ImGuiInputTextCallbackData* field) {
    (*static_cast<decltype(answer)*>(field->UserData))(*field);
    return 0;
  };
  const bool typed = ImGui::InputTextMultiline("##text", frame.escaped ? &copy : &frame.session.editorText(),
                                               size, kFlags, callback, &answer) &&
                     !frame.escaped;
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(3);
  ImGui::PopFont();
  const bool active = ImGui::IsItemActive();
  frame.typing |= active;
  if (typed) frame.session.textChanged();
  measure(frame, draft);
  paintText(frame, origin, draft.text, active);
  // The window learns of a larger text a frame late, and would stop short of its new end.
  if (typed || caret_ != caretBefore || placesCaret_) framesToReveal_ = 3;
  if (framesToReveal_ == 0) return;
  --framesToReveal_;
  frame.animating = true;
  revealCaret(frame, draft.text);
}

void EditorPanel::answerField(ImGuiInputTextCallbackData& field, const FrameContext& frame) {
  if (field.EventFlag == ImGuiInputTextFlags_CallbackCharFilter) {
    lastTyped_ = field.EventChar;
    return;
  }
  const bool pasted = frame.pressed("Ctrl+V") || frame.pressed("Shift+Insert");
  const bool typed = lastTyped_ != 0 && !pasted;
  lastTyped_ = 0;
  if (typed || placesCaret_ || !frame.keys.empty()) {
    TextAndCaret content = contentOf(field);
    if (placesCaret_) content = {content.text, caret_};
    placesCaret_ = false;
    if (typed) indentTyped(content);
    if (frame.pressed("Tab")) indent(content);
    if (frame.pressed("Shift+Tab")) unindent(content);
    if (!frame.escaped) history_.note(content.text);
    if (frame.pressed("Ctrl+Z")) history_.undo(content);
    if (frame.pressed("Ctrl+Y") || frame.pressed("Ctrl+Shift+Z")) history_.redo(content);
    setContent(field, content);
  }
  if (!frame.escaped) caret_ = static_cast<std::size_t>(field.CursorPos);
}

// In pixels, from the text's origin to the top of the caret.
ImVec2 EditorPanel::caretPlace(const FrameContext& frame, std::string_view text) const {
  const std::string_view before = text.substr(0, caret_);
  const std::string_view ownLine = before.substr(before.rfind('\n') + 1);
  return {frame.px(frame.fonts.width(ownLine, Font::Mono)),
          frame.fonts.size(Font::Mono) * static_cast<float>(std::count(before.begin(), before.end(), '\n'))};
}

void EditorPanel::revealCaret(const FrameContext& frame, std::string_view text) const {
  const float pitch = frame.fonts.size(Font::Mono);
  const ImVec2 caret = caretPlace(frame, text);
  const float margin = 2 * pitch + ImGui::GetStyle().ScrollbarSize;
  const auto scrolled = [&](float scroll, float place, float extent) {
    return std::max(std::min(std::max(scroll, place + margin - extent), place - pitch), 0.F);
  };
  ImGui::SetScrollX(scrolled(ImGui::GetScrollX(), caret.x, ImGui::GetWindowWidth()));
  ImGui::SetScrollY(scrolled(ImGui::GetScrollY(), caret.y, ImGui::GetWindowHeight()));
}

void EditorPanel::paintText(const FrameContext& frame, ImVec2 origin, std::string_view text,
                            bool withCaret) const {
  const float pitch = frame.fonts.size(Font::Mono) / frame.scale;
  const Rect sight{ImGui::GetScrollX() / frame.scale, ImGui::GetScrollY() / frame.scale - pitch,
                   ImGui::GetWindowWidth() / frame.scale, ImGui::GetWindowHeight() / frame.scale + pitch};
  const Painter painter = frame.painter(origin);
  for (int line = static_cast<int>(sight.y / pitch); static_cast<float>(line) * pitch < sight.bottom();
       ++line) {
    auto piece = std::partition_point(pieces_.begin(), pieces_.end(), [&](const Piece& some) {
      return some.line < line || (some.line == line && some.x + some.width < sight.x);
    });
    for (; piece != pieces_.end() && piece->line == line && piece->x < sight.right(); ++piece) {
      const JsonToken token = piece->token;
      painter.paint({.type = Shape::Type::Text,
                     .font = Font::Mono,
                     .textColor = inkOf(token.type),
                     .rect = {piece->x, static_cast<float>(line) * pitch, piece->width, pitch},
                     .text = std::string(text.substr(token.begin, token.end - token.begin))});
    }
  }
  if (!withCaret) return;
  const ImVec2 caret = caretPlace(frame, text);
  painter.paint({.color = color::kText, .rect = {caret.x / frame.scale, caret.y / frame.scale, 1, pitch}});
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
