// The fonts, in Dear ImGui's atlas. Characters that the main face lacks, such as Chinese, are
// taken from other faces as they come into use, so the atlas stays small.
#pragma once

#include <imgui.h>

#include <array>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

class Fonts final : public TextMetrics {
 public:
  Fonts();

  [[nodiscard]] float width(std::string_view text, Font font) const override;
  // Text that is drawn without being measured here has to be announced. Dear ImGui's widgets use Body.
  void need(std::string_view text, Font font = Font::Body) const;

  [[nodiscard]] bool stale() const { return stale_; }
  // For when there are font files that there were not.
  void markStale() { stale_ = true; }
  [[nodiscard]] float scale() const { return scale_; }
  // Builds the atlas again, which takes in the characters that made it stale. Call it only between frames.
  void rebuild(float scale);

  [[nodiscard]] ImFont* face(Font font) const { return faces_[static_cast<std::size_t>(font)]; }
  [[nodiscard]] float size(Font font) const;  // in pixels

 private:
  void addFace(Font font);

  float scale_ = 0;
  // By font. Were a long Chinese text kept in all of them, the atlas would outgrow the largest texture.
  mutable std::array<std::set<ImWchar>, kFonts> characters_;
  mutable bool stale_ = true;
  std::array<ImFont*, kFonts> faces_{};
  std::map<std::string, std::string> files_;  // by path
  std::deque<std::vector<ImWchar>> ranges_;   // the atlas points into these
};

}  // namespace gmpsim::ui
