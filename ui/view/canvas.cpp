#include "ui/view/canvas.hpp"

#include <cctype>
#include <cmath>

#include "ui/view/line_break.hpp"

namespace gmpsim::ui {
namespace {

constexpr std::string_view kEllipsis = "…";
constexpr std::size_t kLongestLine = 2'000;  // bytes: more than any screen holds

bool isWordByte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

// In a narrow place, a side from which a margin was taken may be below zero.
float partOf(float side, float wanted) { return std::max(std::min(wanted, side), 0.F); }

}  // namespace

std::string withQuotes(std::string_view prose) {
  std::string shown;
  while (!prose.empty()) {
    const std::size_t open = prose.find_first_of("`\"");
    if (open == std::string_view::npos) break;
    const std::size_t close = prose.find(prose[open], open + 1);
    const bool paired = close != std::string_view::npos;
    const std::size_t taken = (paired ? close : open) + 1;
    if (paired && prose[open] == '`') {
      shown.append(prose.substr(0, open))
          .append("“")
          .append(prose.substr(open + 1, close - open - 1))
          .append("”");
    } else {
      shown.append(prose.substr(0, taken));
    }
    prose.remove_prefix(taken);
  }
  return shown.append(prose);
}

Rect Rect::takeLeft(float width, float gap) {
  const Rect piece{x, y, partOf(w, width), h};
  const float gone = std::min(piece.w + gap, w);
  x += gone;
  w -= gone;
  return piece;
}

Rect Rect::takeRight(float width, float gap) {
  width = partOf(w, width);
  const Rect piece{right() - width, y, width, h};
  w = std::max(w - width - gap, 0.F);
  return piece;
}

Rect Rect::takeTop(float height, float gap) {
  const Rect piece{x, y, w, partOf(h, height)};
  const float gone = std::min(piece.h + gap, h);
  y += gone;
  h -= gone;
  return piece;
}

Rect Rect::takeBottom(float height, float gap) {
  height = partOf(h, height);
  const Rect piece{x, bottom() - height, w, height};
  h = std::max(h - height - gap, 0.F);
  return piece;
}

// A parabola through both ends.
Position Shape::along(float share) const {
  const float aside = 4 * share * (1 - share) * round / std::max(std::hypot(rect.w, rect.h), 1.F);
  return {rect.x + share * rect.w + aside * rect.h, rect.y + share * rect.h - aside * rect.w};
}

float Canvas::widthWithAnyDigits(std::string text, Font font) const {
  constexpr std::string_view kDigits = "0123456789";
  const char widest = *std::max_element(kDigits.begin(), kDigits.end(), [&](char a, char b) {
    return width({&a, 1}, font) < width({&b, 1}, font);
  });
  std::replace_if(
      text.begin(), text.end(), [](char byte) { return byte >= '0' && byte <= '9'; }, widest);
  return std::ceil(width(text, font));
}

const Hit* Canvas::hitAt(Position at) const {
  const auto found =
      std::find_if(hits.rbegin(), hits.rend(), [at](const Hit& hit) { return hit.rect.contains(at); });
  return found == hits.rend() ? nullptr : &*found;
}

void Canvas::box(Rect rect, Color fill, float round) {
  shapes.push_back({.type = Shape::Type::Box, .color = fill, .rect = rect, .round = round});
}

void Canvas::outline(Rect rect, Color stroke, float round, float thickness) {
  shapes.push_back(
      {.type = Shape::Type::Outline, .color = stroke, .rect = rect, .round = round, .thickness = thickness});
}

void Canvas::hatch(Rect rect, Color stroke) {
  shapes.push_back({.type = Shape::Type::Hatch, .color = stroke, .rect = rect});
}

void Canvas::line(Position from, Position to, Color stroke, float thickness) {
  const Rect rect{from.x, from.y, to.x - from.x, to.y - from.y};
  shapes.push_back({.type = Shape::Type::Line, .color = stroke, .rect = rect, .thickness = thickness});
}

void Canvas::arrow(Position from, Position to, Color stroke, float thickness) {
  line(from, to, stroke, thickness);
  shapes.back().type = Shape::Type::Arrow;
}

void Canvas::arrowBehindWords(Position from, Position to, Color stroke, float thickness, float bow) {
  for (Shape& part : arrowParts(from, to, bow)) {
    part.color = stroke;
    part.thickness = thickness;
    shapes.push_back(std::move(part));
  }
}

std::vector<Shape> Canvas::arrowParts(Position from, Position to, float bow) const {
  constexpr float kClearance = 2, kShortestDash = 6;
  Shape part{
      .type = Shape::Type::Arrow, .rect = {from.x, from.y, to.x - from.x, to.y - from.y}, .round = bow};
  const Rect chord{std::min(from.x, to.x), std::min(from.y, to.y), std::abs(part.rect.w),
                   std::abs(part.rect.h)};
  const Rect reach = chord.inset(-std::abs(bow) - kClearance, -std::abs(bow) - kClearance);
  std::vector<Rect> words;
  for (const Shape& shape : shapes) {
    const bool word = shape.type == Shape::Type::Text || shape.type == Shape::Type::Token;
    if (word && shape.rect.overlaps(reach)) words.push_back(shape.rect.inset(-kClearance, -1));
  }
  // It is walked a unit at a time. The last point counts as clear, so that the head is always drawn.
  const int steps = std::max(static_cast<int>(std::hypot(part.rect.w, part.rect.h)), 1);
  const auto shareAt = [steps](int step) { return static_cast<float>(step) / static_cast<float>(steps); };
  const auto clear = [&](int step) {
    const Position at = part.along(shareAt(step));
    return step == steps ||
           std::none_of(words.begin(), words.end(), [at](Rect word) { return word.contains(at); });
  };
  std::vector<Shape> parts;
  for (int step = 0; step <= steps; ++step) {
    if (!clear(step)) continue;
    const int begin = step;
    while (step < steps && clear(step + 1)) ++step;
    part.first = shareAt(begin);
    part.last = shareAt(step);
    if (begin == 0 || step == steps || static_cast<float>(step - begin) >= kShortestDash)
      parts.push_back(part);
  }
  return parts;
}

void Canvas::hit(Rect rect, Action action, std::string tip) {
  hits.push_back({rect, action, std::move(tip)});
}

std::size_t Canvas::fitting(std::string_view content, Font font, float room) const {
  const auto whole = [content](std::size_t size) {
    while (size > 0 && size < content.size() && continuesCharacter(content[size])) --size;
    return size;
  };
  std::size_t low = 0;
  std::size_t high = std::min(content.size(), kLongestLine);
  for (std::size_t trial = high; low < high; trial = (low + high + 1) / 2) {
    if (width(content.substr(0, whole(trial)), font) <= room + 0.01F) {
      low = trial;
    } else {
      high = trial - 1;
    }
  }
  return whole(low);
}

std::string Canvas::shortened(std::string_view content, Font font, float room) const {
  if (fitting(content, font, room) == content.size()) return std::string(content);
  const std::size_t size = fitting(content, font, room - width(kEllipsis, font));
  return size == 0 ? "" : std::string(content.substr(0, size)).append(kEllipsis);
}

float Canvas::write(Rect rect, std::string content, const Pen& pen) {
  if (content.empty()) return 0;
  Rect place = rect.middle(heightOf(pen.font));
  place.w = width(content, pen.font);
  if (pen.align != Align::Left) place.x += (rect.w - place.w) / (pen.align == Align::Center ? 2.F : 1.F);
  shapes.push_back({.type = Shape::Type::Text,
                    .font = pen.font,
                    .textColor = pen.color,
                    .rect = place,
                    .text = std::move(content)});
  return place.w;
}

float Canvas::text(Rect rect, std::string_view content, const Pen& pen) {
  std::string shown = shortened(content, pen.font, rect.w);
  if (shown != content) tip(rect, std::string(content.substr(0, kLongestLine)));
  return write(rect, std::move(shown), pen);
}

float Canvas::linkedText(Rect rect, std::string_view content, const Pen& pen) {
  const std::string shown = shortened(content, pen.font, rect.w);
  if (shown != content) tip(rect, std::string(content.substr(0, kLongestLine)));
  Rect rest = rect;
  std::size_t written = 0;
  for (std::size_t at = 0; at < shown.size();) {
    std::size_t end = at;
    while (end < shown.size() && isWordByte(shown[end])) ++end;
    const std::string word = shown.substr(at, end - at);
    // A word that the ellipsis cut could name another object.
    const bool complete = end >= content.size() || !isWordByte(content[end]);
    if (const Ref ref = parseRef(word); ref && complete && refText(ref) == word) {
      rest.takeLeft(write(rest, shown.substr(written, at - written), pen));
      const Rect link = rest.takeLeft(write(rest, word, {pen.font, color::kAccent}));
      hits.push_back({link.middle(heightOf(pen.font)), Action::select(ref), "", true});
      written = end;
    }
    at = end + 1;
  }
  return rest.x - rect.x + write(rest, shown.substr(written), pen);
}

void Canvas::put(Rect& row, std::string_view content, const Pen& pen, float gap) {
  row.takeLeft(linkedText(row, content, pen), gap);
}

std::vector<std::string_view> Canvas::wrap(std::string_view content, Font font, float room,
                                           std::size_t mostLines) const {
  std::vector<std::string_view> lines;
  while (!content.empty() && lines.size() < mostLines) {
    const std::string_view rest = content.substr(0, content.substr(0, kLongestLine + 1).find('\n'));
    std::size_t size = fitting(rest, font, room);
    if (size < rest.size()) {
      // A word that would leave most of the line empty is cut instead.
      const std::size_t unbroken = lastBreak(rest, size);
      if (unbroken > size / 2) size = unbroken;
      if (size == 0) return lines;
    }
    lines.push_back(rest.substr(0, size));
    content.remove_prefix(size);
    if (!content.empty() && (content.front() == ' ' || content.front() == '\n')) content.remove_prefix(1);
  }
  return lines;
}

float Canvas::paragraphHeight(std::string_view content, Font font, float room, std::size_t mostLines) const {
  return pitchOf(font) * static_cast<float>(wrap(withQuotes(content), font, room, mostLines).size());
}

float Canvas::paragraph(Rect rect, std::string_view content, const Pen& pen) {
  const float pitch = pitchOf(pen.font);
  const auto room = static_cast<std::size_t>((rect.h + kLeading) / pitch);
  const std::string prose = withQuotes(content);
  const std::vector<std::string_view> lines = wrap(prose, pen.font, rect.w, room + 1);
  const std::size_t count = std::min(lines.size(), room);
  for (std::size_t i = 0; i < count; ++i) {
    const Rect row{rect.x, rect.y + pitch * static_cast<float>(i), rect.w, heightOf(pen.font)};
    const bool cut = i + 1 == count && count < lines.size();
    linkedText(row, cut ? std::string(lines[i]).append(" ").append(lines[i + 1]).append(kEllipsis) : lines[i],
               pen);
  }
  // Beneath the links, so that they can still be clicked.
  if (count < lines.size()) hits.insert(hits.begin(), {rect, {}, prose.substr(0, kLongestLine)});
  return pitch * static_cast<float>(count);
}

void Canvas::token(Rect rect, std::string label, Color fill, Color ink, float round, Ref animated) {
  if (rect.h < heightOf(Font::SmallBold) - 1 || width(label, Font::SmallBold) > rect.w - 2) label.clear();
  shapes.push_back({.type = Shape::Type::Token,
                    .font = Font::SmallBold,
                    .color = fill,
                    .textColor = ink,
                    .rect = rect,
                    .round = round,
                    .ref = animated,
                    .text = std::move(label)});
}

void Canvas::chip(Rect rect, std::string label, Tone tone) {
  token(rect, std::move(label), fillOf(tone), styleOf(tone).label, 4);
}

void Canvas::button(Rect rect, std::string label, Action action, bool primary) {
  token(rect, std::move(label), primary ? color::kAccentFill : color::kControl, color::kText, 5);
  hit(rect, action);
}

Rect Column::take(float height, float gap) {
  const Rect piece{area_.x, area_.y, area_.w, height};
  area_.y += height + gap;
  canvas_.height = std::max(canvas_.height, area_.y);
  return piece;
}

void Column::heading(std::string_view title) {
  if (area_.y > 0) take(6);
  canvas_.linkedText(take(20, 2), title, kHeadingPen);
}

void Column::caption(std::string_view title) {
  take(4);
  canvas_.linkedText(take(16, 2), title, kCaptionPen);
}

void Column::paragraph(std::string_view content, const Pen& pen, float gap) {
  take(canvas_.paragraph({area_.x, area_.y, area_.w, kEndlessHeight}, content, pen), gap);
}

void Column::fact(std::string_view label, std::string_view value) {
  constexpr float kLabelWidth = 112;
  canvas_.text({area_.x, area_.y, kLabelWidth - 4, heightOf(Font::Small)}, label, kNotePen);
  const Rect room{area_.x + kLabelWidth, area_.y, area_.w - kLabelWidth, kEndlessHeight};
  take(std::max(canvas_.paragraph(room, value, {Font::Small}), pitchOf(Font::Small)), 1);
}

}  // namespace gmpsim::ui
