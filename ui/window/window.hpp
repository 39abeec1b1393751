// The platform under the panels: a window, its input, fonts, and the painting of shapes.
//
// SDL, OpenGL and fontconfig are used in this folder and nowhere else, so the browser replaces window.cpp and
// faces.cpp and leaves the rest alone. Input comes in as a WindowInput, whose keys are spelled as the command
// table spells them. Shapes go out through the Painter, which turns the views' units into whole pixels. A
// screenshot takes the same path on SDL's offscreen driver, so that it shows exactly what a user would see.
//
// This file is the window itself, with its OpenGL and Dear ImGui contexts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/window/software_frame.hpp"

struct SDL_Window;
union SDL_Event;

namespace gmpsim::ui {

struct Size {
  int width = 0, height = 0;
};

struct WindowInput {
  std::vector<std::string> keys;  // spelled as in the command table
  std::optional<std::string> droppedFile;
  bool closing = false;
  bool pointerMoved = false;
  bool fontsArrived = false;  // a browser fetches them as they are needed
  bool any = false;
};

class Window {
 public:
  // With no size, most of the screen. An `offscreen` window needs no display. Throws Error.
  Window(std::optional<Size> size, bool offscreen);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // Sleeps until something happens, or for `seconds` if they are given.
  WindowInput wait(std::optional<double> seconds);
  [[nodiscard]] Size size() const;
  // Pixels for each of the units in which the system measures a window.
  [[nodiscard]] float density() const;
  // Hands the input to Dear ImGui, and begins its frame.
  void beginFrame();
  void setTitle(const std::string& title);
  void setFullScreen(bool on);
  // The colour of whatever is not painted.
  void setBackground(Color color) { background_ = color; }

  // Draws what ImGui::Render() has left; then it can be read back, or shown.
  void draw();
  void show();

 private:
  static void take(SDL_Event& event, WindowInput& input);

  SDL_Window* window_ = nullptr;
  void* gl_ = nullptr;
  std::optional<SoftwareFrame> software_;  // only where there is no graphics processor
  std::string title_;
  Color background_ = color::kWindow;
  bool fullScreen_ = false;
};

}  // namespace gmpsim::ui
