// A frame that is drawn by raster.hpp, and then copied into the window.
#pragma once

#include "ui/window/image.hpp"

namespace gmpsim::ui {

// What it makes in OpenGL lasts as long as the context.
class SoftwareFrame {
 public:
  // Whether the current context has no graphics processor behind it, and can be given a finished frame.
  [[nodiscard]] static bool isFaster();

  // Draws what ImGui::Render() has left. Size and background are as for compat::render().
  void draw(int width, int height, Color background);

 private:
  void resize(int width, int height);

  Image image_;
  unsigned texture_ = 0, framebuffer_ = 0;
};

}  // namespace gmpsim::ui
