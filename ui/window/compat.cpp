#include "ui/window/compat.hpp"

#include <imgui_impl_opengl3.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

#include "core/base/error.hpp"

namespace gmpsim::ui::compat {

void startBackends(SDL_Window* window, void* glContext) {
#if IMGUI_VERSION_NUM >= 18700
  // Window::wait gives each press a frame already. Spread over more, text would lag behind the Enter key.
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;
#endif
  if (!ImGui_ImplSDL2_InitForOpenGL(window, glContext) || !ImGui_ImplOpenGL3_Init("#version 130")) {
    throw Error("Dear ImGui cannot use this OpenGL; it needs version 3.0");
  }
}

void stopBackends() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
}

void processEvent(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

void beginFrame() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplSDL2_NewFrame();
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
