// What a panel shows, as plain records: shapes to paint, and places that answer to the pointer. Views build
// canvases with no window, in units that are pixels at a UI scale of 1.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ui/model/action.hpp"
#include "ui/model/palette.hpp"

namespace gmpsim::ui {

struct Position {
  float x = 0, y = 0;
};

struct Rect {
  float x = 0, y = 0, w = 0, h = 0;

  [[nodiscard]] float right() const { return x + w; }
  [[nodiscard]] float bottom() const { return y + h; }
  [[nodiscard]] Position center() const { return {x + w / 2, y + h / 2}; }
  [[nodiscard]] bool contains(Position at) const {
    return at.x >= x && at.x < right() && at.y >= y && at.y < bottom();
  }
  [[nodiscard]] bool overlaps(Rect other) const {
    return x < other.right() && other.x < right() && y < other.bottom() && other.y < bottom();
  }
  [[nodiscard]] Rect inset(float dx, float dy) const {
    return {x + dx, y + dy, std::max(w - 2 * dx, 0.F), std::max(h - 2 * dy, 0.F)};
  }
  // A strip of that height through the middle.
  [[nodiscard]] Rect middle(float height) const { return {x, y + (h - height) / 2, w, height}; }

  // Each cuts a piece off one side and returns it. The gap after it goes too.
  Rect takeLeft(float width, float gap = 0);
  Rect takeRight(float width, float gap = 0);
  Rect takeTop(float height, float gap = 0);
  Rect takeBottom(float height, float gap = 0);

  bool operator==(const Rect&) const = default;
};

// Those after Title are the first five again, as magnifier.hpp enlarges them.
// clang-format off
enum class Font : std::uint8_t {
  Body, Bold, Small, SmallBold, Mono, Large, Title, BigBody, BigBold, BigSmall, BigSmallBold, BigMono
};
// clang-format on
inline constexpr std::size_t kFonts = static_cast<std::size_t>(Font::BigMono) + 1;
inline constexpr float kMagnification = 1.28F;

constexpr Font magnified(Font font) {
  return font > Font::Mono ? font
                           : static_cast<Font>(static_cast<int>(font) + static_cast<int>(Font::BigBody));
}
constexpr Font unmagnified(Font font) {
  return font < Font::BigBody ? font
                              : static_cast<Font>(static_cast<int>(font) - static_cast<int>(Font::BigBody));
}
constexpr bool isMono(Font font) { return unmagnified(font) == Font::Mono; }
constexpr bool isBold(Font font) {
  return unmagnified(font) == Font::Bold || unmagnified(font) == Font::SmallBold || font == Font::Title;
}

// The height of a line.
constexpr float heightOf(Font font) {
  if (font == Font::Title) return 34;
  if (font == Font::Large) return 20;
  const Font plain = unmagnified(font);
  return (plain == Font::Body || plain == Font::Bold ? 16.F : 14.F) * (font == plain ? 1 : kMagnification);
}

// From one line of a paragraph to the next.
inline constexpr float kLeading = 2;
constexpr float pitchOf(Font font) { return heightOf(font) + kLeading; }

class TextMetrics {
 public:
  virtual ~TextMetrics() = default;
  [[nodiscard]] virtual float width(std::string_view text, Font font) const = 0;
};

enum class Align : std::uint8_t { Left, Center, Right };

struct Pen {
  Font font = Font::Body;
  Color color = color::kText;
  Align align = Align::Left;
};
inline constexpr Pen kHeadingPen{Font::Bold, color::kText};
inline constexpr Pen kCaptionPen{Font::SmallBold, color::kMuted};
inline constexpr Pen kNotePen{Font::Small, color::kMuted};
inline constexpr Pen kFaintPen{Font::Small, color::kFaint};

struct Shape {
  // A Line and an Arrow run from the rectangle's origin by its size, which may be negative. A Token is a box
  // with its text in the middle, and glides from where the token of that `ref` last was.
  enum class Type : std::uint8_t { Box, Outline, Hatch, Line, Arrow, Text, Token };

  Type type = Type::Box;
  Font font = Font::Body;
  Color color = 0;
  Color textColor = 0;
  Rect rect;
  float round = 0;  // the radius of corners; for an Arrow, how far its middle bows to the left
  float thickness = 1;
  float first = 0, last = 1;  // the part of an Arrow that is drawn, which has a head if it reaches 1
  Ref ref;
  std::string text;

  // The point that far along an Arrow, from 0 to 1.
  [[nodiscard]] Position along(float share) const;
};

struct Hit {
  Rect rect;
  Action action;
  std::string tip;
  bool inText = false;  // a link among words
};

// A part of a view that a guide can point at, such as "global_queue" or "socket.fd6".
struct Anchor {
  std::string name;
  Rect rect;
};

// Messages that are shared with the command line mark a `name` or a `command` with backticks. This gives it
// quotation marks instead. What stands in "double quotes" is the user's own text, and stays as it is.
std::string withQuotes(std::string_view prose);

class Canvas {
 public:
  explicit Canvas(const TextMetrics& metrics) : metrics_(&metrics) {}

  std::vector<Shape> shapes;  // back to front
  std::vector<Hit> hits;      // later ones lie on top
  std::vector<Anchor> anchors;
  float height = 0;  // of the content, where a view scrolls

  // One with the same fonts and nothing on it, to try a layout on.
  [[nodiscard]] Canvas blank() const { return Canvas(*metrics_); }
  [[nodiscard]] float width(std::string_view text, Font font) const { return metrics_->width(text, font); }
  // The room for any text that differs from this one only in its digits, which are not equally wide.
  [[nodiscard]] float widthWithAnyDigits(std::string text, Font font) const;
  [[nodiscard]] const Hit* hitAt(Position at) const;

  void box(Rect rect, Color fill, float round = 0);
  void outline(Rect rect, Color stroke, float round = 0, float thickness = 1);
  void hatch(Rect rect, Color stroke);
  void line(Position from, Position to, Color stroke, float thickness = 1);
  void arrow(Position from, Position to, Color stroke, float thickness = 1);
  // Its shaft breaks off wherever it would cross a word or a token that is there already.
  void arrowBehindWords(Position from, Position to, Color stroke, float thickness, float bow = 0);
  // What that would leave of it.
  [[nodiscard]] std::vector<Shape> arrowParts(Position from, Position to, float bow) const;
  void hit(Rect rect, Action action, std::string tip = "");
  void tip(Rect rect, std::string text) { hit(rect, {}, std::move(text)); }
  void anchor(std::string name, Rect rect) { anchors.push_back({std::move(name), rect}); }

  // One line, in the middle of the rectangle's height. If it is too long it ends in an ellipsis, and has
  // its whole self as a tip. Returns its width.
  float text(Rect rect, std::string_view content, const Pen& pen = {});
  // The same from the left, with every G, M, P and fd in it a link.
  float linkedText(Rect rect, std::string_view content, const Pen& pen = {});
  // Writes at the left of `row`, and takes that and the gap off it.
  void put(Rect& row, std::string_view content, const Pen& pen = {}, float gap = 8);
  // Linked lines, as many as the rectangle holds. Returns their height. The text goes through withQuotes().
  float paragraph(Rect rect, std::string_view content, const Pen& pen = {});
  // What that would return in a rectangle as wide as `room`, with a height for `mostLines`.
  [[nodiscard]] float paragraphHeight(std::string_view content, Font font, float room,
                                      std::size_t mostLines = SIZE_MAX) const;
  [[nodiscard]] std::string shortened(std::string_view content, Font font, float room) const;
  // Its lines, broken as line_break.hpp says.
  [[nodiscard]] std::vector<std::string_view> wrap(std::string_view content, Font font, float room,
                                                   std::size_t mostLines) const;

  // A filled box with a label, which is left out if it does not fit.
  void token(Rect rect, std::string label, Color fill, Color ink, float round, Ref animated = {});
  void chip(Rect rect, std::string label, Tone tone);
  void button(Rect rect, std::string label, Action action, bool primary = false);

 private:
  // How many bytes fit, in whole characters.
  [[nodiscard]] std::size_t fitting(std::string_view content, Font font, float room) const;

  float write(Rect rect, std::string content, const Pen& pen);

  const TextMetrics* metrics_;
};

// Of a rectangle that holds any paragraph.
inline constexpr float kEndlessHeight = 1e6F;

// Lays text out downwards, for views that scroll. Keeps the canvas's height up to date.
class Column {
 public:
  Column(Canvas& canvas, Rect area) : canvas_(canvas), area_(area) {}

  Rect take(float height, float gap = 0);
  void heading(std::string_view title);
  // A lesser heading.
  void caption(std::string_view title);
  void paragraph(std::string_view content, const Pen& pen = {}, float gap = 6);
  // A label, and a linked value beside it.
  void fact(std::string_view label, std::string_view value);

 private:
  Canvas& canvas_;
  Rect area_;
};

}  // namespace gmpsim::ui
