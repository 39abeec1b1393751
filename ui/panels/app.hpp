// The panels: the part of the window that speaks to Dear ImGui. They paint what the views made, and turn the
// pointer and the keys into changes of the session. App lays them out and runs the frames.
//
// One frame goes like this:
//   1. Sleep until there is input, unless a job, the player or an animation needs a frame.
//   2. Session::tick() completes the jobs that have ended, and the keys become commands.
//   3. Each panel paints its canvas, which it builds anew only if the session's revision has moved.
//   4. What was clicked is carried out.
//
// Clicks wait until step 4 because an action can replace the run, and the panels of step 3 hold references
// into it. A widget or a gesture that only adjusts the view state cannot do that, and so acts at once. A
// panel keeps only what belongs to the widget itself, such as a scroll position or a drag in progress.
#pragma once

#include <chrono>

#include "ui/panels/camera.hpp"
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
  // The two halves of run(), for a browser, which has the loop. With no time, a frame can wait for input.
  [[nodiscard]] std::optional<double> secondsUntilFrame() const;
  void showFrame(const WindowInput& input);
  // What the window shows; after keepTargets(), also where its controls are.
  [[nodiscard]] std::string status() const;
  void keepTargets() { targets_.emplace(); }
  // Each throws Error. With no name of a panel, they show the whole window.
  void screenshot(const std::string& path, const std::string& panel = "");
  void animate(const std::string& path, const std::string& panel = "", Duration longestHold = kLongestHold);
  // Builds one frame, without drawing it.
  void compose(const WindowInput& input);

 private:
  void takeInput(const WindowInput& input);
  bool composeForCamera();
  void showWorkspace(FrameContext& frame, Rect window);
  void showDivider(FrameContext& frame, const char* name, Rect rect, std::optional<float>& size, float now);
  [[nodiscard]] std::string title() const;
  [[nodiscard]] float scaleAt(int zoom) const;
  [[nodiscard]] double clock() const;

  Window& window_;
  Session& session_;
  std::optional<float> wantedScale_;
  const std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Fonts fonts_;
  Dividers dividers_;
  CanvasPanel gallery_{"gallery", true}, about_{"about"}, machine_{"machine"}, narration_{"narration"},
      legend_{"legend"};
  CanvasPanel verdict_{"verdict", true}, plot_{"plot"}, flameGraph_{"flame", true}, groups_{"groups", true};
  CanvasPanel lesson_{"lesson"};
  TimelinePanel timeline_;
  SidePanel side_;
  Dialogs dialogs_;
  Camera camera_{window_, session_, [this] { return composeForCamera(); }};

  int filesOpened_ = 0;
  int unchangedFrames_ = 0;
  double lastFrame_ = 0;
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
