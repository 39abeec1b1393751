// A panel that paints a view's canvas and reports clicks on it. The canvas is rebuilt only after a change.
#pragma once

#include <map>

#include "ui/panels/frame.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {

class CanvasPanel {
 public:
  using Build = std::function<void(Canvas&, Rect)>;

  // What the pointer did in it.
  struct PointerState {
    bool over = false;     // it is in the panel
    bool held = false;     // its button went down here, and is still down
    bool clicked = false;  // it was released here
    bool onHit = false;
    Position at;  // in the canvas
  };

  explicit CanvasPanel(const char* name, bool scrolls = false) : name_(name), scrolls_(scrolls) {}

  PointerState show(FrameContext& frame, Rect rect, View view);
  PointerState show(FrameContext& frame, Rect rect, const Build& build);
  // For a view with state of its own.
  void invalidate() { revision_ = 0; }

 private:
  struct Animation {
    Rect from, to;
    double start = 0;
    [[nodiscard]] Rect at(double now) const;
  };

  void rebuild(const FrameContext& frame, Rect area, const Build& build);
  void paint(FrameContext& frame, const Painter& painter) const;
  void answer(FrameContext& frame, const Painter& painter, PointerState& pointer) const;

  const char* name_;
  bool scrolls_;
  std::optional<Canvas> canvas_;
  std::uint64_t revision_ = 0;
  Rect area_;
  std::map<Ref, Animation> animations_;
};

}  // namespace gmpsim::ui
