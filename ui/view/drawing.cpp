#include "ui/view/drawing.hpp"

#include <fmt/core.h>

#include <cmath>

#include "report/svg.hpp"

namespace gmpsim::ui {
namespace {

// `use` is "fill" or "stroke".
std::string svgPaint(std::string_view use, Color color) {
  const std::uint32_t alpha = color >> 24;
  const std::string paint = fmt::format("{}=\"#{:06x}\"", use, color & 0xffffff);
  return alpha == 0xff ? paint : paint + fmt::format(" {}-opacity=\"{:.2f}\"", use, alpha / 255.0);
}

std::string svgStroke(Color color, float thickness) {
  return fmt::format(R"(fill="none" {} stroke-width="{:g}")", svgPaint("stroke", color), thickness);
}

std::string svgBox(Rect rect, float round, std::string_view attributes) {
  if (rect.w <= 0 || rect.h <= 0) return "";
  const std::string corners =
      round > 0 ? fmt::format(" rx=\"{:.1f}\"", std::min({round, rect.w / 2, rect.h / 2})) : "";
  // Square boxes often abut, and smoothed edges would leave a seam between them.
  return fmt::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\"{} {}/>\n", rect.x,
                     rect.y, rect.w, rect.h, round > 0 ? corners : " shape-rendering=\"crispEdges\"",
                     attributes);
}

template <class Points>
std::string svgPath(const Points& points, std::string_view attributes) {
  std::string path;
  for (const Position point : points)
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', point.x, point.y);
  return path.empty() ? "" : fmt::format("<path d=\"{}\" {}/>\n", path, attributes);
}

std::string svgHatch(Rect rect, Color ink) {
  std::string path;
  for (int stripe = 0; static_cast<float>(stripe) * kHatchPitch < rect.w + rect.h; ++stripe) {
    const float x = rect.x - rect.h + static_cast<float>(stripe) * kHatchPitch;
    const float first = std::max(rect.x - x, 0.F), last = std::min(rect.right() - x, rect.h);
    path += fmt::format("M{:.1f} {:.1f}l{:.1f} {:.1f}", x + first, rect.bottom() - first, last - first,
                        first - last);
  }
  return fmt::format("<path d=\"{}\" {}/>\n", path, svgStroke(ink, 1));
}

std::string svgText(const Shape& shape, Theme theme) {
  if (shape.text.empty()) return "";
  // The window sizes a font by its line, and SVG by its em. The baseline lies this far below a line's middle.
  constexpr float kEmsInLine = 1.21F, kEmsToBaseline = 0.36F;
  const bool mono = isMono(shape.font), bold = isBold(shape.font);
  const float em = (heightOf(shape.font) + (mono ? 0.4F : 1.F)) / kEmsInLine;
  // A line keeps its width, so that a reader who lacks the font sees no words run into each other.
  const std::string place =
      shape.type == Shape::Type::Token
          ? fmt::format(R"(x="{:.1f}" text-anchor="middle")", shape.rect.center().x)
          : fmt::format(R"(x="{:.1f}" textLength="{:.1f}" lengthAdjust="spacingAndGlyphs")", shape.rect.x,
                        shape.rect.w);
  return fmt::format("<text {} y=\"{:.1f}\" font-size=\"{:.1f}\"{}{} {} xml:space=\"preserve\">{}</text>\n",
                     place, shape.rect.center().y + kEmsToBaseline * em, em,
                     bold ? " font-weight=\"600\"" : "",
                     mono ? " font-family=\"DejaVu Sans Mono, monospace\"" : "",
                     svgPaint("fill", themedText(shape.textColor, theme)), svgEscaped(shape.text));
}

std::string svgShape(const Shape& shape, Theme theme) {
  const Color ink = themed(shape.color, theme);
  const Rect rect = shape.rect;
  switch (shape.type) {
    case Shape::Type::Box:
      return svgBox(rect, shape.round, svgPaint("fill", ink));
    case Shape::Type::Outline:
      return svgBox(rect.inset(0.5F, 0.5F), shape.round, svgStroke(ink, shape.thickness));
    case Shape::Type::Hatch:
      return svgHatch(rect, ink);
    case Shape::Type::Line:
      return svgPath(std::array{Position{rect.x, rect.y}, Position{rect.right(), rect.bottom()}},
                     svgStroke(ink, shape.thickness));
    case Shape::Type::Arrow: {
      const ArrowOutline arrow = outlineOfArrow(shape);
      return svgPath(arrow.shaft, svgStroke(ink, shape.thickness)) +
             (arrow.head ? svgPath(*arrow.head, svgPaint("fill", ink)) : "");
    }
    case Shape::Type::Text:
      return svgText(shape, theme);
    case Shape::Type::Token:
      return svgBox(rect, shape.round, svgPaint("fill", ink)) + svgText(shape, theme);
  }
  return "";
}

}  // namespace

bool Layer::shows(const Shape& shape, Rect part) const {
  const Rect rect = shape.rect;
  const Rect painted{origin.x + std::min(rect.x, rect.right()) * scale,
                     origin.y + std::min(rect.y, rect.bottom()) * scale, std::abs(rect.w) * scale,
                     std::abs(rect.h) * scale};
  const float reach = shape.type == Shape::Type::Arrow ? std::abs(shape.round) * scale : 0;
  return clip.overlaps(part) && painted.inset(-reach, -reach).overlaps(clip) &&
         painted.inset(-reach, -reach).overlaps(part);
}

std::string svgOf(const Drawing& drawing, Rect part, Theme theme) {
  std::string content = svgBox(part, 0, svgPaint("fill", themed(drawing.background, theme)));
  int clips = 0;
  for (const Layer& layer : drawing.layers) {
    std::string shapes;
    for (const Shape& shape : layer.shapes) {
      if (layer.shows(shape, part)) shapes += svgShape(shape, theme);
    }
    if (shapes.empty()) continue;
    ++clips;
    content += fmt::format(
        "<clipPath id=\"clip{0}\">{1}</clipPath>\n<g clip-path=\"url(#clip{0})\">"
        "<g transform=\"translate({2:g} {3:g}) scale({4:g})\">\n{5}</g></g>\n",
        clips, svgBox(layer.clip, 0, ""), layer.origin.x, layer.origin.y, layer.scale, shapes);
  }
  return svgDocument(
      part.w, part.h,
      fmt::format("<g transform=\"translate({:g} {:g})\" font-family=\"Inter, sans-serif\">\n{}</g>\n",
                  -part.x, -part.y, content));
}

ArrowOutline outlineOfArrow(const Shape& arrow) {
  constexpr int kPiecesOfCurve = 24;
  ArrowOutline outline;
  const float length = std::hypot(arrow.rect.w, arrow.rect.h);
  if (length < 1) return outline;
  const float head = 4 + 2 * arrow.thickness, neck = std::max(1 - head / length, 0.F);
  if (const float last = std::min(arrow.last, neck); last > arrow.first) {
    const int pieces = arrow.round == 0 ? 1 : kPiecesOfCurve;
    for (int i = 0; i <= pieces; ++i)
      outline.shaft.push_back(
          arrow.along(std::lerp(arrow.first, last, static_cast<float>(i) / static_cast<float>(pieces))));
  }
  if (arrow.last < 1) return outline;
  const Position tip = arrow.along(1), base = arrow.along(neck);
  const Position half{(tip.y - base.y) / 2, (base.x - tip.x) / 2};
  outline.head = {{tip, {base.x + half.x, base.y + half.y}, {base.x - half.x, base.y - half.y}}};
  return outline;
}

}  // namespace gmpsim::ui
