// A font to measure with, where there is no window.
#pragma once

#include "core/base/text.hpp"
#include "ui/view/canvas.hpp"
#include "ui/view/line_break.hpp"

namespace gmpsim::ui {

// Every letter is as wide as an average one of the window's font, and every ideograph as wide as it is there.
class EvenMetrics final : public TextMetrics {
 public:
  [[nodiscard]] float width(std::string_view text, Font font) const override {
    int letters = 0, ideographs = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (!continuesCharacter(text[at])) ++(isIdeographic(characterAt(text, at)) ? ideographs : letters);
    }
    return static_cast<float>(letters) * heightOf(font) * 0.45F +
           static_cast<float>(ideographs) * heightOf(font) * 0.92F;
  }
};
inline const EvenMetrics kEvenMetrics;

}  // namespace gmpsim::ui
