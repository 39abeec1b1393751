#include "ui/window/compat.hpp"

#include <GL/gl.h>
#include <imgui_impl_opengl3.h>

#include "core/base/error.hpp"

namespace gmpsim::ui::compat {

void startRenderer() {
#if IMGUI_VERSION_NUM >= 18700
  // Window::wait gives each press a frame already. Spread over more, text would lag behind the Enter key.
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;
#endif
  if (!ImGui_ImplOpenGL3_Init(nullptr))
    throw Error("Dear ImGui cannot use this OpenGL; it needs version 3.0");
}

void stopRenderer() { ImGui_ImplOpenGL3_Shutdown(); }

void beginFrame() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void render(int width, int height, Color background) {
  const auto channel = [background](int shift) {
    return static_cast<float>(background >> shift & 0xff) / 0xff;
  };
  glViewport(0, 0, width, height);
  glClearColor(channel(16), channel(8), channel(0), 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

#if IMGUI_VERSION_NUM >= 19200
Atlas atlas() { return {}; }
void uploadFonts() {}  // the back end keeps the texture up to date
void pushFont(ImFont* font, float size) { ImGui::PushFont(font, size); }
#else
Atlas atlas() {
  const ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  return {fonts.TexPixelsAlpha8, fonts.TexWidth, fonts.TexHeight};
}

// Only the texture is made again. The back end of 1.86 remembers the sizes of its vertex and index buffers
// even when it has destroyed them, so new ones would never be given storage, and nothing would be drawn.
void uploadFonts() {
  ImGui_ImplOpenGL3_NewFrame();  // the first call makes the back end's objects, with a texture among them
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}
void pushFont(ImFont* font, float /*size*/) { ImGui::PushFont(font); }
#endif

}  // namespace gmpsim::ui::compat
