// Makes pictures and animations of the window, or of one of its panels.
//
// It has the App build extra frames that nobody sees. In such an exposure the pointer lights nothing up, no
// message floats, and time is the camera's own. So a file has what the window would show, and an animation is
// the same however slow the machine is. The live window gives an animation a slice of each of its frames, and
// goes on answering meanwhile.
#pragma once

#include <memory>
#include <set>

#include "ui/model/storyboard.hpp"
#include "ui/panels/frame.hpp"
#include "ui/window/gif.hpp"
#include "ui/window/window.hpp"

namespace gmpsim::ui {

class Camera {
 public:
  // `compose` builds a frame, and says whether anything in it is still moving.
  Camera(Window& window, Session& session, std::function<bool()> compose)
      : window_(window), session_(session), compose_(std::move(compose)) {}

  // Makes the whole file. Throws Error.
  void take(const PictureOrder& order);
  // Call it before each frame of the live window. It begins or goes on with what the session has asked for.
  void work();
  [[nodiscard]] bool filming() const { return film_ != nullptr; }
  void cancel();

  // For each frame that is built: before its panels, and after them.
  void beginFrame(FrameContext& frame);
  void endPanels(FrameContext& frame, Rect window);
  [[nodiscard]] bool exposing() const { return exposing_; }

 private:
  struct Film {
    Film(Session& session, PictureOrder ordered) : order(std::move(ordered)), storyboard(session) {}

    PictureOrder order;
    Storyboard storyboard;
    Rect part;
    std::optional<GifWriter> gif;
    int frames = 0;
    std::set<std::string> read;  // the lines of the last shot
  };

  void begin(const PictureOrder& order);
  bool expose();
  void settle();
  [[nodiscard]] Rect partFor(const std::string& panel) const;
  Image develop(Rect part);
  void filmFrame();
  double holdShot();
  void showPanelMenu(FrameContext& frame);
  void showProgress(FrameContext& frame, Rect window);

  Window& window_;
  Session& session_;
  std::function<bool()> compose_;
  std::unique_ptr<Film> film_;
  bool exposing_ = false;
  bool cancelled_ = false;          // by a click, which work() has yet to act on
  Drawing drawing_;                 // of the last exposure
  std::vector<PanelPlace> panels_;  // of the last frame
  std::string clickedPanel_;
  double now_ = 0;    // of the last frame
  double ahead_ = 0;  // of the real clock, since the panels' time must never go back
};

}  // namespace gmpsim::ui
