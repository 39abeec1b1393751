// The layout of the side-by-side scene.
#include "ui/view/side_by_side.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"
#include "report/terms.hpp"
#include "ui/view/side_parts.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kSideGap = 6;
constexpr float kRoomySideHeight = 420;  // from here on, the title and the figures are larger
constexpr float kLeastHeightForAll = 340;

// The selection and the cursor are the first run's, in which G5 or event 100 is something else.
void disown(std::span<Shape> shapes, std::span<Hit> hits) {
  for (Shape& shape : shapes) shape.ref = {};
  for (Hit& hit : hits) hit.action = {};
}

void drawSideEnding(Canvas& canvas, Rect row, const Run& run) {
  const Summary& summary = run.figures()->summary;
  const std::string brief =
      say("beside.ended", "{} at {}", termFor(summary.outcome), formatDuration(run.end()));
  const std::string whole =
      say("beside.ended_because", "{}: {}", brief, endingText(summary.reason, summary.message));
  canvas.text(row, canvas.width(whole, Font::SmallBold) <= row.w ? whole : brief,
              {Font::SmallBold, summary.isFinding() ? color::kBad : color::kMuted});
  canvas.tip(row, withQuotes(whole));
  canvas.anchor("ending", row);
}

}  // namespace

void drawSideBySide(Canvas& canvas, Rect area, std::span<const SideRun> runs, const SceneFunction& detail) {
  constexpr float kNarrowestFigure = 124, kLeastStrip = 16, kRuler = 20;
  if (runs.empty()) return;
  const auto count = static_cast<float>(runs.size());
  const bool roomy = area.h >= kRoomySideHeight;
  constexpr float kStripsShare = 0.26F, kRoomyStripsShare = 0.36F, kStripsShareUnderDetail = 0.16F;
  float share = roomy ? kRoomyStripsShare : kStripsShare;
  if (detail != nullptr) share = kStripsShareUnderDetail;
  const float strips =
      std::max(std::min(area.h * share, sideStripsHeight(runs)), kRuler + kLeastStrip * count);
  // A low area has room only for the scenes that were asked for.
  const bool bare = detail != nullptr && area.h < kLeastHeightForAll;
  if (!bare) drawSideStrips(canvas, area.takeBottom(std::floor(strips), kSideGap), runs);

  const float width = std::floor((area.w - kSideGap * (count - 1)) / count);
  const float padding = detail != nullptr ? 4 : 8;
  // A line for each figure is easiest to compare. They share lines only where height is short.
  const auto perLine = static_cast<std::size_t>(
      roomy && detail == nullptr ? 1 : std::max((width - 2 * padding) / kNarrowestFigure, 1.F));
  const std::size_t lines = (sideFigureCount(runs) + perLine - 1) / perLine;
  const bool anyEnded =
      std::any_of(runs.begin(), runs.end(), [](const SideRun& run) { return hasEnded(*run.player); });

  std::vector<Rect> figures;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Player& player = *runs[index].player;
    const Rect column = area.takeLeft(width, kSideGap);
    canvas.outline(column, color::kLine, 6);
    canvas.anchor("run." + std::to_string(index + 1), column);
    Rect room = column.inset(padding, 3);
    const Rect title = room.takeTop(roomy ? 26 : 20, 1);
    const bool large = roomy && std::all_of(runs.begin(), runs.end(), [&](const SideRun& run) {
                         return canvas.width(run.title, Font::Large) <= title.w;
                       });
    canvas.text(title, runs[index].title, {large ? Font::Large : Font::Bold, color::kText});
    const Rect ending = room.takeTop(anyEnded ? heightOf(Font::SmallBold) : 0, 1);
    if (hasEnded(player)) drawSideEnding(canvas, ending, player.run());
    if (!bare) figures.push_back(room.takeBottom(static_cast<float>(lines) * (roomy ? 22.F : 19.F), 3));

    const std::size_t shapes = canvas.shapes.size();
    // A paragraph puts its tip first, so the hits of a column are gathered apart.
    std::vector<Hit> earlier = std::move(canvas.hits);
    canvas.hits.clear();
    if (detail != nullptr) {
      detail(canvas, room, player);
    } else {
      drawSideTokens(canvas, room, runs, index);
    }
    if (index > 0) disown(std::span(canvas.shapes).subspan(shapes), canvas.hits);
    canvas.hits.insert(canvas.hits.begin(), earlier.begin(), earlier.end());
  }
  if (!bare) drawSideFigures(canvas, figures, runs, lines);
}

}  // namespace gmpsim::ui
