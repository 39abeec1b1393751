// Everything that differs between Dear ImGui 1.86 and 1.92.
#pragma once

#include <imgui.h>

#include "ui/window/raster.hpp"

namespace gmpsim::ui::compat {

void startRenderer();
void stopRenderer();
void beginFrame();
// Has OpenGL draw what ImGui::Render() has left, on that background, which is no role but the colour itself.
void render(int width, int height, Color background);
// From 1.92 the fonts are in textures that come and go, and that only the back end keeps track of.
inline constexpr bool kHasOneAtlas = IMGUI_VERSION_NUM < 19200;
[[nodiscard]] Atlas atlas();
// Call between frames, after the fonts have been added anew.
void uploadFonts();
void pushFont(ImFont* font, float size);

}  // namespace gmpsim::ui::compat
