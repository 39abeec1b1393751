#include "ui/view/magnifier.hpp"

namespace gmpsim::ui {
namespace {

// Fonts come in whole pixels, so a text is measured in the very font that will show it.
class MagnifiedMetrics final : public TextMetrics {
 public:
  explicit MagnifiedMetrics(const Canvas& outer) : outer_(outer) {}

  [[nodiscard]] float width(std::string_view text, Font font) const override {
    return outer_.width(text, magnified(font)) / kMagnification;
  }

 private:
  const Canvas& outer_;
};

}  // namespace

void drawMagnified(Canvas& canvas, Rect area, const std::function<void(Canvas&, Rect)>& draw) {
  const MagnifiedMetrics metrics(canvas);
  Canvas inner(metrics);
  draw(inner, {0, 0, area.w / kMagnification, area.h / kMagnification});
  const auto moveOut = [area](auto& from, auto& to) {
    for (auto& item : from) {
      const Rect small = item.rect;
      item.rect = {area.x + small.x * kMagnification, area.y + small.y * kMagnification,
                   small.w * kMagnification, small.h * kMagnification};
      to.push_back(std::move(item));
    }
  };
  for (Shape& shape : inner.shapes) {
    shape.font = magnified(shape.font);
    shape.round *= kMagnification;
  }
  moveOut(inner.shapes, canvas.shapes);
  moveOut(inner.hits, canvas.hits);
  moveOut(inner.anchors, canvas.anchors);
}

}  // namespace gmpsim::ui
