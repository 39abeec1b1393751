// What the panels of one frame share: the session to read, and a place to leave what should happen next.
#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/session.hpp"
#include "ui/window/paint.hpp"

namespace gmpsim::ui {

// Where a panel is in the window.
struct PanelPlace {
  const char* name;
  Rect pixels;
};

struct FrameContext {
  Session& session;
  const Fonts& fonts;
  float scale = 1;
  double now = 0;      // in seconds
  bool still = false;  // a screenshot: nothing is animated
  bool pointerRests = false;
  bool entered = false, escaped = false;  // those keys were pressed
  Ref previewed;                          // what the pointer was over in the frame before

  // Carried out after the frame, so that no panel sees the session change under it.
  std::vector<std::function<void()>> deferred;
  Ref hovered;
  bool typing = false;  // a text field has the keyboard
  bool animating = false;
  bool tipWaits = false;
  std::string* targets = nullptr;  // if set, gets a line for each place that can be clicked
  std::vector<std::string> keys;   // that were pressed, spelled as in the command table
  Drawing* drawing = nullptr;      // if set, gets every shape that is painted
  std::vector<PanelPlace> panels;
  const char* rightClicked = nullptr;  // the name of a panel

  void act(const Action& action);
  void run(UiCommand command) { act(Action::run(command)); }
  // Shown once the pointer rests.
  void tip(const std::string& text);
  void target(const std::string& name, ImVec2 from, ImVec2 to) const;

  [[nodiscard]] float px(float units) const;
  [[nodiscard]] ImVec2 corner(Rect rect) const { return {px(rect.x), px(rect.y)}; }
  [[nodiscard]] ImVec2 extent(Rect rect) const {
    return {px(rect.right()) - px(rect.x), px(rect.bottom()) - px(rect.y)};
  }
  [[nodiscard]] Position pointer() const;
  [[nodiscard]] bool pressed(std::string_view key) const;
  // Into the current window. `origin` is in pixels.
  [[nodiscard]] Painter painter(ImVec2 origin) const;
  // For the few things that are drawn straight into the current window, anew in each frame.
  void paint(const std::function<void(Canvas&)>& draw) const;
  void paintText(Rect rect, std::string_view text, const Pen& pen = kNotePen) const;

  // Widgets. A label here is shown as it is: "##" means nothing in it.
  bool button(const char* name, Rect rect, const std::string& label, const std::string& help = "",
              bool lit = false);
  void commandButton(Rect rect, const std::string& label, UiCommand command, bool lit = false);
  // A one-line field. Says whether its text changed.
  bool field(const char* name, Rect rect, std::string& text, const std::string& hint = "");
  // Returns the index that was chosen in this frame. Scripts know an item by its name, if `names` has them.
  std::optional<std::size_t> choice(const char* name, Rect rect, const std::string& shown,
                                    const std::vector<std::string>& items,
                                    const std::vector<std::string>& names = {});
};

inline constexpr float kControlHeight = 25;

}  // namespace gmpsim::ui
