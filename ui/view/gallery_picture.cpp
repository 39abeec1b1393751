#include "ui/view/gallery_picture.hpp"

#include <cmath>
#include <sstream>

#include "core/base/error.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kPictureUnit = 13, kPictureToken = 22, kPictureGap = 4, kPictureArrow = 18;

struct PictureItem {
  std::string label;
  Tone tone = Tone::None;
  float width = 0;

  [[nodiscard]] bool isArrow() const { return label == ">" || label == "<"; }
  [[nodiscard]] bool isStretch() const { return label.starts_with('='); }
  [[nodiscard]] float gapAfter() const { return isStretch() ? 1 : kPictureGap; }
};
using PictureRow = std::vector<PictureItem>;

PictureItem pictureItem(const Canvas& canvas, const std::string& word) {
  const std::size_t colon = word.find(':');
  PictureItem item{word.substr(0, colon)};
  if (colon != std::string::npos) {
    const std::optional<Tone> tone = enumeratorNamed<Tone>(word.substr(colon + 1));
    GMPSIM_CHECK(tone.has_value(), "a picture names no tone");
    item.tone = *tone;
  }
  item.width = std::ceil(canvas.width(item.label, Font::SmallBold)) + (item.tone == Tone::None ? 2.F : 14.F);
  if (item.isArrow()) item.width = kPictureArrow;
  if (item.isStretch()) item.width = kPictureUnit * std::stof(item.label.substr(1));
  return item;
}

void drawPictureItem(Canvas& canvas, Rect rect, const PictureItem& item) {
  const Position left{rect.x, rect.center().y}, right{rect.right(), rect.center().y};
  if (item.isArrow()) {
    canvas.arrow(item.label == ">" ? left : right, item.label == ">" ? right : left, color::kMuted, 1.5F);
  } else if (item.isStretch()) {
    canvas.box(rect.inset(0, 2), fillOf(item.tone), 2);
  } else if (item.tone == Tone::None) {
    canvas.text(rect, item.label, kCaptionPen);
  } else {
    const bool round = parseRef(item.label).is(Ref::Type::G);
    canvas.token(rect, item.label, fillOf(item.tone), styleOf(item.tone).label, round ? rect.h / 2 : 4);
  }
}

}  // namespace

void drawGalleryPicture(Canvas& canvas, Rect area, std::string_view picture) {
  std::vector<PictureRow> rows(1);
  std::istringstream words{std::string(picture)};
  float widest = 0, width = 0;
  for (std::string word; words >> word;) {
    if (word == "|") {
      rows.emplace_back();
      width = 0;
      continue;
    }
    const PictureItem& item = rows.back().emplace_back(pictureItem(canvas, word));
    widest = std::max(widest, width + item.width);
    width += item.width + item.gapAfter();
  }
  const auto count = static_cast<float>(rows.size());
  const float pitch = std::min(kPictureToken + kPictureGap, std::floor(area.h / count));
  Rect room = area.middle(pitch * count).inset(std::max(std::floor((area.w - widest) / 2), 0.F), 0);
  room.w = area.right() - room.x;
  for (const PictureRow& items : rows) {
    Rect row = room.takeTop(pitch).inset(0, kPictureGap / 2);
    for (const PictureItem& item : items)
      drawPictureItem(canvas, row.takeLeft(item.width, item.gapAfter()), item);
  }
}

}  // namespace gmpsim::ui
