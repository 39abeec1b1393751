// The whole window: it lays the panels out, hands keys to the session, and draws only while something
// changes.
#pragma once

#include <chrono>

#include "ui/panels/panels.hpp"
#include "ui/view/layout.hpp"
#include "ui/window/window.hpp"

namespace gmpsim::ui {

class App {
 public:
  App(Window& window, Session& session, std::optional<float> scale)
      : window_(window), session_(session), wantedScale_(scale) {}

  // Until the user quits. If `statusPath` is given, that file always says what the window shows, and where.
  void run(const std::string& statusPath);
  void screenshot(const std::string& path);
  // Builds one frame, without drawing it.
  void compose(const Input& input);

 private:
  void takeInput(const Input& input);
  void showWorkspace(Frame& frame, Rect window);
  void showDivider(Frame& frame, const char* name, Rect rect, std::optional<float>& size, float now);
  [[nodiscard]] std::string title() const;
  [[nodiscard]] std::string status() const;
  [[nodiscard]] double clock() const;

  Window& window_;
  Session& session_;
  std::optional<float> wantedScale_;
  const std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Fonts fonts_;
  Dividers dividers_;
  ScenePanel gallery_{"gallery", true}, about_{"about"}, machine_{"machine"}, narration_{"narration"},
      legend_{"legend"};
  TimelinePanel timeline_;
  SidePanel side_;
  Dialogs dialogs_;

  int openings_ = 0;
  Ref hovered_;
  double restsFrom_ = 0;  // when the pointer will have rested long enough for a tip
  bool still_ = false;
  bool outdated_ = false;  // the session has changed since the frame was built
  bool animating_ = false;
  bool tipWaits_ = false;
  bool widgetHasKeys_ = false;
  std::optional<std::string> targets_;
};

}  // namespace gmpsim::ui
