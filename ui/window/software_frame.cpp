#include "ui/window/software_frame.hpp"

#include <GL/gl.h>

#include <string_view>

#include "ui/window/compat.hpp"
#include "ui/window/raster.hpp"

namespace gmpsim::ui {

bool SoftwareFrame::isFaster() {
  // These are the names of Mesa's two drivers that use only the CPU.
  const std::string_view renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return compat::kHasOneAtlas && (renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe"));
}

void SoftwareFrame::resize(int width, int height) {
  image_ = {width, height, std::vector<Color>(static_cast<std::size_t>(width) * height)};
  if (texture_ == 0) {
    glGenTextures(1, &texture_);
    glGenFramebuffers(1, &framebuffer_);
  }
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, nullptr);
}

void SoftwareFrame::draw(int width, int height, Color background) {
  if (width <= 0 || height <= 0) return;
  if (width != image_.width || height != image_.height) resize(width, height);
  rasterize(*ImGui::GetDrawData(), compat::atlas(), background, image_);
  // The pixels have the window's own layout, and the rows its own order, so both steps are plain copies.
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                  image_.pixels.data());
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
  glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

}  // namespace gmpsim::ui
