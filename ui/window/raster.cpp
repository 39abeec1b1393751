#include "ui/window/raster.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace gmpsim::ui {
namespace {

// Corners lie on a grid this much finer than the pixels, so that it is exact which of two triangles with a
// common edge gets a pixel. Texels are mixed in steps of the same size.
constexpr int kFineBits = 8, kFine = 1 << kFineBits;
constexpr std::uint32_t kOpaque = 0xff;

struct FinePoint {
  std::int64_t x, y;
};

// Pixels from `from` up to, but without, `to`.
struct PixelRange {
  int from, to;

  [[nodiscard]] bool empty() const { return from >= to; }
  // Those of them whose centres lie from `low` up to, but not at, `high`.
  [[nodiscard]] PixelRange between(std::int64_t low, std::int64_t high) const {
    const auto firstFrom = [this](std::int64_t fine) {
      return static_cast<int>(std::clamp<std::int64_t>((fine + kFine / 2 - 1) >> kFineBits, from, to));
    };
    return {firstFrom(low), firstFrom(high)};
  }
  // OpenGL counts rows upwards, so a centre on a level edge belongs to the shape above it.
  [[nodiscard]] PixelRange rowsBetween(std::int64_t top, std::int64_t bottom) const {
    return between(top + 1, bottom + 1);
  }
};

// std::lround is a call into the library, which is too slow for every pixel.
template <class Whole, class Real>
Whole nearestWhole(Real value) {
  return static_cast<Whole>(value + std::copysign(Real{0.5}, value));
}

std::int64_t toFine(float pixels) {
  constexpr float kFarthest = 1 << 22;  // so that the product of two differences fits
  return nearestWhole<std::int64_t>(static_cast<double>(std::clamp(pixels, -kFarthest, kFarthest)) * kFine);
}

FinePoint toFine(ImVec2 at) { return {toFine(at.x), toFine(at.y)}; }
float centreOf(int pixel) { return static_cast<float>(pixel) + 0.5F; }
bool coincide(ImVec2 a, ImVec2 b) { return a.x == b.x && a.y == b.y; }
std::uint32_t channelOf(ImU32 ink, int shift) { return ink >> shift & 0xff; }

Color solidOf(ImU32 ink) {
  return kOpaque << 24 | channelOf(ink, IM_COL32_R_SHIFT) << 16 | channelOf(ink, IM_COL32_G_SHIFT) << 8 |
         channelOf(ink, IM_COL32_B_SHIFT);
}

// Divides each of the two 16-bit halves by 255, to the nearest.
std::uint32_t halvesBy255(std::uint32_t halves) {
  halves += 0x00800080;
  return (halves + (halves >> 8 & 0x00ff00ff)) >> 8 & 0x00ff00ff;
}

Color blended(Color below, Color above, std::uint32_t opacity) {
  const auto twoChannels = [&](int shift) {
    return halvesBy255((above >> shift & 0x00ff00ff) * opacity +
                       (below >> shift & 0x00ff00ff) * (kOpaque - opacity))
           << shift;
  };
  return twoChannels(0) | twoChannels(8);
}

void fillRow(Color* row, PixelRange columns, Color color, std::uint32_t opacity) {
  if (opacity == kOpaque) {
    for (int x = columns.from; x < columns.to; ++x) row[x] = color;
  } else {
    for (int x = columns.from; x < columns.to; ++x) row[x] = blended(row[x], color, opacity);
  }
}

// Along one axis of the atlas: the texel before a place, and how much of the next one is mixed in.
struct Texel {
  Texel(float share, int size)
      : Texel(std::clamp(nearestWhole<int>((share * static_cast<float>(size) - 0.5F) * kFine), 0,
                         (size - 1) * kFine - 1)) {}
  explicit Texel(int fine) : first(fine >> kFineBits), ofNext(fine % kFine) {}

  int first, ofNext;
};

std::uint32_t opacityAt(const Atlas& atlas, Texel u, Texel v, std::uint32_t inkOpacity) {
  const unsigned char* upper = atlas.opacity + static_cast<std::ptrdiff_t>(v.first) * atlas.width + u.first;
  const auto across = [&u](const unsigned char* row) {
    return row[0] * (kFine - u.ofNext) + row[1] * u.ofNext;
  };
  const int mixed = across(upper) * (kFine - v.ofNext) + across(upper + atlas.width) * v.ofNext;
  return halvesBy255(static_cast<std::uint32_t>((mixed + kFine * kFine / 2) >> 2 * kFineBits) * inkOpacity);
}

// The first column at or right of an edge, row after row. It is kept as a whole number and a remainder, so
// that a step is exact and needs no division.
class EdgeWalk {
 public:
  EdgeWalk(FinePoint upper, FinePoint lower, int row) : divisor_((lower.y - upper.y) * kFine) {
    const std::int64_t rise = lower.y - upper.y, run = lower.x - upper.x;
    const std::int64_t down = std::int64_t{row} * kFine + kFine / 2 - upper.y;
    at_ = divided((upper.x - kFine / 2) * rise + down * run + divisor_ - 1);
    step_ = divided(run * kFine);
  }

  [[nodiscard]] int columnIn(PixelRange columns) const {
    return static_cast<int>(std::clamp<std::int64_t>(at_.whole, columns.from, columns.to));
  }
  void descend() {
    const bool carries = at_.rest + step_.rest >= divisor_;
    at_.whole += step_.whole + (carries ? 1 : 0);
    at_.rest += step_.rest - (carries ? divisor_ : 0);
  }

 private:
  struct Quotient {
    std::int64_t whole, rest;  // rounded down, so the rest is never negative
  };

  [[nodiscard]] Quotient divided(std::int64_t dividend) const {
    const Quotient cut{dividend / divisor_, dividend % divisor_};
    return cut.rest < 0 ? Quotient{cut.whole - 1, cut.rest + divisor_} : cut;
  }

  std::int64_t divisor_;
  Quotient at_{}, step_{};
};

using Corners = std::array<const ImDrawVert*, 3>;

// A value that is given at a triangle's corners, at any pixel in it.
class Gradient {
 public:
  template <class Value>
  Gradient(const Corners& corners, Value valueOf) : origin_(corners[0]->pos), base_(valueOf(*corners[0])) {
    const ImVec2 b{corners[1]->pos.x - origin_.x, corners[1]->pos.y - origin_.y};
    const ImVec2 c{corners[2]->pos.x - origin_.x, corners[2]->pos.y - origin_.y};
    const float toB = valueOf(*corners[1]) - base_, toC = valueOf(*corners[2]) - base_;
    const float area = b.x * c.y - c.x * b.y;
    if (area != 0) slope_ = {(toB * c.y - toC * b.y) / area, (toC * b.x - toB * c.x) / area};
  }

  // Rounding can put a pixel just outside a sliver, where the value would run wild.
  [[nodiscard]] float shareAt(int x, int y) const {
    return std::clamp(base_ + slope_.x * (centreOf(x) - origin_.x) + slope_.y * (centreOf(y) - origin_.y),
                      0.F, 1.F);
  }
  [[nodiscard]] std::uint32_t channelAt(int x, int y) const {
    return nearestWhole<std::uint32_t>(shareAt(x, y) * 0xff);
  }

 private:
  ImVec2 origin_, slope_;
  float base_;
};

// Draws one command's triangles.
class Rasterizer {
 public:
  Rasterizer(const Atlas& atlas, Image& image, ImVec4 clip) : atlas_(atlas), image_(image) {
    // Rounded as the OpenGL back end rounds its scissor box, which is measured from the bottom.
    const int left = static_cast<int>(clip.x),
              bottom = image.height - static_cast<int>(static_cast<float>(image.height) - clip.w);
    columns_ = {std::max(left, 0), std::min(left + static_cast<int>(clip.z - clip.x), image.width)};
    rows_ = {std::max(bottom - static_cast<int>(clip.w - clip.y), 0), std::min(bottom, image.height)};
  }

  void draw(const ImDrawVert* vertices, const ImDrawIdx* index, const ImDrawIdx* end) {
    if (columns_.empty() || rows_.empty()) return;
    while (index != end) {
      const Corners corners{vertices + index[0], vertices + index[1], vertices + index[2]};
      const bool isQuad = end - index >= 6 && index[3] == index[0] && index[4] == index[2];
      if (isQuad && isUpright(corners, vertices[index[5]])) {
        rectangle(*corners[0], *corners[2]);
        index += 6;
      } else {
        triangle(corners);
        index += 3;
      }
    }
  }

 private:
  // Of one colour, with its corners and those of its texture in the order of ImDrawList::PrimRectUV.
  static bool isUpright(const Corners& first, const ImDrawVert& last) {
    const ImDrawVert &from = *first[0], &to = *first[2];
    const auto isCorner = [&from](const ImDrawVert& corner, const ImDrawVert& beneath,
                                  const ImDrawVert& beside) {
      return corner.col == from.col && coincide(corner.pos, {beneath.pos.x, beside.pos.y}) &&
             coincide(corner.uv, {beneath.uv.x, beside.uv.y});
    };
    return to.col == from.col && from.pos.x <= to.pos.x && from.pos.y <= to.pos.y &&
           isCorner(*first[1], to, from) && isCorner(last, from, to);
  }

  [[nodiscard]] Color* rowAt(int y) const {
    return image_.pixels.data() + static_cast<std::ptrdiff_t>(y) * image_.width;
  }

  [[nodiscard]] std::uint32_t opacityOf(const ImDrawVert& vertex) const {
    return opacityAt(atlas_, {vertex.uv.x, atlas_.width}, {vertex.uv.y, atlas_.height},
                     channelOf(vertex.col, IM_COL32_A_SHIFT));
  }

  void rectangle(const ImDrawVert& from, const ImDrawVert& to) {
    const PixelRange columns = columns_.between(toFine(from.pos.x), toFine(to.pos.x));
    const PixelRange rows = rows_.rowsBetween(toFine(from.pos.y), toFine(to.pos.y));
    if (columns.empty() || rows.empty()) return;
    const Color color = solidOf(from.col);
    if (coincide(from.uv, to.uv)) {
      const std::uint32_t opacity = opacityOf(from);
      for (int y = rows.from; y < rows.to; ++y) fillRow(rowAt(y), columns, color, opacity);
      return;
    }
    const ImVec2 slope{(to.uv.x - from.uv.x) / (to.pos.x - from.pos.x),
                       (to.uv.y - from.uv.y) / (to.pos.y - from.pos.y)};
    const std::uint32_t inkOpacity = channelOf(from.col, IM_COL32_A_SHIFT);
    texelsAcross_.clear();
    for (int x = columns.from; x < columns.to; ++x)
      texelsAcross_.emplace_back(from.uv.x + slope.x * (centreOf(x) - from.pos.x), atlas_.width);
    const Atlas atlas = atlas_;  // a copy, which no write of a pixel can be taken to change
    for (int y = rows.from; y < rows.to; ++y) {
      const Texel v(from.uv.y + slope.y * (centreOf(y) - from.pos.y), atlas_.height);
      Color* pixel = rowAt(y) + columns.from;
      for (const Texel u : texelsAcross_) {
        *pixel = blended(*pixel, color, opacityAt(atlas, u, v, inkOpacity));
        ++pixel;
      }
    }
  }

  // Calls paint(y, columns) for each row of the triangle that has pixels.
  template <class Paint>
  void eachRow(const Corners& corners, Paint paint) const {
    FinePoint top = toFine(corners[0]->pos), middle = toFine(corners[1]->pos),
              bottom = toFine(corners[2]->pos);
    if (middle.y < top.y) std::swap(middle, top);
    if (bottom.y < middle.y) std::swap(bottom, middle);
    if (middle.y < top.y) std::swap(middle, top);
    const PixelRange rows = rows_.rowsBetween(top.y, bottom.y);
    if (rows.empty()) return;
    EdgeWalk longEdge(top, bottom, rows.from);
    for (const auto& [upper, lower] : {std::pair(top, middle), std::pair(middle, bottom)}) {
      const PixelRange part = rows.rowsBetween(upper.y, lower.y);
      if (part.empty()) continue;
      EdgeWalk shortEdge(upper, lower, part.from);
      for (int y = part.from; y < part.to; ++y, longEdge.descend(), shortEdge.descend()) {
        const int one = longEdge.columnIn(columns_), other = shortEdge.columnIn(columns_);
        if (one != other) paint(y, PixelRange{std::min(one, other), std::max(one, other)});
      }
    }
  }

  void triangle(const Corners& corners) const {
    const ImDrawVert &a = *corners[0], &b = *corners[1], &c = *corners[2];
    const Color color = solidOf(a.col);
    if (a.col == b.col && a.col == c.col && coincide(a.uv, b.uv) && coincide(a.uv, c.uv)) {
      const std::uint32_t opacity = opacityOf(a);
      eachRow(corners, [&](int y, PixelRange columns) { fillRow(rowAt(y), columns, color, opacity); });
      return;
    }
    // This is a soft edge or a line, which varies in opacity. Nothing in the window varies in colour.
    const Gradient u(corners, [](const ImDrawVert& corner) { return corner.uv.x; });
    const Gradient v(corners, [](const ImDrawVert& corner) { return corner.uv.y; });
    const Gradient opacity(corners, [](const ImDrawVert& corner) {
      return static_cast<float>(channelOf(corner.col, IM_COL32_A_SHIFT)) / 0xff;
    });
    eachRow(corners, [&](int y, PixelRange columns) {
      Color* row = rowAt(y);
      for (int x = columns.from; x < columns.to; ++x) {
        row[x] = blended(row[x], color,
                         opacityAt(atlas_, {u.shareAt(x, y), atlas_.width}, {v.shareAt(x, y), atlas_.height},
                                   opacity.channelAt(x, y)));
      }
    });
  }

  const Atlas& atlas_;
  Image& image_;
  PixelRange columns_{}, rows_{};    // that may be painted
  std::vector<Texel> texelsAcross_;  // of one rectangle, whose rows all have the same
};

}  // namespace

void rasterize(const ImDrawData& frame, const Atlas& atlas, Color background, Image& image) {
  std::fill(image.pixels.begin(), image.pixels.end(), background);
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    const ImDrawList& list = *frame.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImDrawIdx* first = list.IdxBuffer.Data + command.IdxOffset;
      Rasterizer(atlas, image, command.ClipRect)
          .draw(list.VtxBuffer.Data + command.VtxOffset, first, first + command.ElemCount);
    }
  }
}

}  // namespace gmpsim::ui
