// A panel that paints a view's scene and reports clicks on it. The scene is rebuilt only after a change.
#pragma once

#include <map>

#include "ui/panels/frame.hpp"
#include "ui/view/views.hpp"

namespace gmpsim::ui {

class ScenePanel {
 public:
  using Build = std::function<void(Scene&, Rect)>;

  // What the pointer did in it.
  struct Touch {
    bool over = false;     // it is in the panel
    bool held = false;     // its button went down here, and is still down
    bool clicked = false;  // it was released here
    bool onHit = false;
    Spot at;  // in the scene
  };

  explicit ScenePanel(const char* name, bool scrolls = false) : name_(name), scrolls_(scrolls) {}

  Touch show(Frame& frame, Rect rect, View view);
  Touch show(Frame& frame, Rect rect, const Build& build);
  // For a view with state of its own.
  void invalidate() { revision_ = 0; }

 private:
  struct Glide {
    Rect from, to;
    double start = 0;
    [[nodiscard]] Rect at(double now) const;
  };

  void rebuild(const Frame& frame, Rect area, const Build& build);
  void paint(Frame& frame, const Painter& painter) const;
  void answer(Frame& frame, const Painter& painter, Touch& touch) const;

  const char* name_;
  bool scrolls_;
  std::optional<Scene> scene_;
  std::uint64_t revision_ = 0;
  Rect area_;
  std::map<Ref, Glide> glides_;
};

}  // namespace gmpsim::ui
