#include "ui/window/compat.hpp"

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

void render() { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); }

#if IMGUI_VERSION_NUM >= 19200
void uploadFonts() {}  // the back end keeps the texture up to date
void pushFont(ImFont* font, float size) { ImGui::PushFont(font, size); }
#else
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
