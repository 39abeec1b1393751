// Everything that differs between Dear ImGui 1.86 and 1.92.
#pragma once

#include <imgui.h>

struct SDL_Window;
union SDL_Event;

namespace gmpsim::ui::compat {

void startBackends(SDL_Window* window, void* glContext);
void stopBackends();
void processEvent(const SDL_Event& event);
void beginFrame();
void render();
// Call between frames, after the fonts have been added anew.
void uploadFonts();
void pushFont(ImFont* font, float size);

}  // namespace gmpsim::ui::compat
