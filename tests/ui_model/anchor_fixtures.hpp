// Reads a canvas by its anchors.
#pragma once

#include <optional>

#include "tests/ui_model/fixtures.hpp"

namespace gmpsim::ui {

inline std::optional<Rect> anchorIn(const Canvas& canvas, std::string_view name) {
  const auto found = std::find_if(canvas.anchors.begin(), canvas.anchors.end(),
                                  [name](const Anchor& anchor) { return anchor.name == name; });
  return found == canvas.anchors.end() ? std::nullopt : std::optional(found->rect);
}

// What wordsIn() gives for that part alone.
inline std::string wordsAt(Canvas canvas, std::string_view name) {
  const std::optional<Rect> part = anchorIn(canvas, name);
  if (!part) return "no such anchor";
  std::erase_if(canvas.shapes, [&part](const Shape& shape) { return !part->contains(shape.rect.center()); });
  return wordsIn(canvas);
}

}  // namespace gmpsim::ui
