// The small picture on a card of the gallery, made of the same tokens as the views.
//
// It is written as items with spaces between them, and " | " between rows:
//   G2:running   a token in the colour of that Tone; a goroutine's is round
//   =6:gc        a stretch of a timeline, six units long
//   > or <       an arrow
//   P0           a plain label
#pragma once

#include <string_view>

#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

void drawGalleryPicture(Canvas& canvas, Rect area, std::string_view picture);

}  // namespace gmpsim::ui
