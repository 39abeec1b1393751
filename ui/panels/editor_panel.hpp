// The scenario's editor, with its colours, its indentation and its reference of steps.
#pragma once

#include "ui/model/json_text.hpp"
#include "ui/model/text_edit.hpp"
#include "ui/panels/canvas_panel.hpp"

namespace gmpsim::ui {

class EditorPanel {
 public:
  void show(FrameContext& frame, Rect rect, const Draft& draft);

 private:
  // A token, or the part of one that is on one line.
  struct Piece {
    JsonToken token;
    int line = 0;  // from 0
    float x = 0, width = 0;
  };

  void showButtons(FrameContext& frame, Rect row);
  void showReference(FrameContext& frame, Rect buttons);
  // These work inside the window that scrolls.
  void measure(const FrameContext& frame, const Draft& draft);
  void showField(FrameContext& frame, const Draft& draft);
  void answerField(ImGuiInputTextCallbackData& field, const FrameContext& frame);
  [[nodiscard]] ImVec2 caretPlace(const FrameContext& frame, std::string_view text) const;
  void revealCaret(const FrameContext& frame, std::string_view text) const;
  void paintText(const FrameContext& frame, ImVec2 origin, std::string_view text, bool withCaret) const;
  void paintLineNumbers(const FrameContext& frame, Rect rect, float scroll, int wrongLine) const;

  std::uint64_t measured_ = 0;  // the session's revision that the next three are for
  std::vector<Piece> pieces_;
  int lines_ = 1;
  float widestLine_ = 0;
  std::size_t caret_ = 0;     // in bytes
  bool wantsKeys_ = false;    // the field is to take the keyboard
  bool placesCaret_ = false;  // and then to put its caret at `caret_`
  ImWchar lastTyped_ = 0;     // in this frame
  EditHistory history_;
  int framesToReveal_ = 0;
  int shownProblemLine_ = 0;
  CanvasPanel reference_{"steps", true};
};

}  // namespace gmpsim::ui
