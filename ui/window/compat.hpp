// Everything that differs between Dear ImGui 1.86 and 1.92.
#pragma once

#include <imgui.h>

namespace gmpsim::ui::compat {

void startRenderer();
void stopRenderer();
void beginFrame();
void render();
// Call between frames, after the fonts have been added anew.
void uploadFonts();
void pushFont(ImFont* font, float size);

}  // namespace gmpsim::ui::compat
