#include "ui/view/event_list.hpp"

#include "core/base/text.hpp"
#include "report/message.hpp"
#include "report/narration/sentence.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kTimeGap = 8;
constexpr std::size_t kStretch = EventStore::kStretchEvents;

void drawEventRow(Canvas& canvas, Rect row, float timeWidth, const Player& player, std::size_t index) {
  const Event& event = player.run().events()[index];
  const std::string text = sentence(event, player.run().header());
  const std::string detail = sentenceDetail(event, player.run().header());
  canvas.hit(row, Action::seekEvent(index),
             kindInfo(event.kind()).name + "\n" + text + (detail.empty() ? "" : "\n" + detail));
  row.takeTop(2);
  canvas.text(row.takeLeft(timeWidth, kTimeGap).takeTop(heightOf(Font::Small)), formatInstant(event.t),
              {Font::Small, index == player.index() ? color::kText : color::kFaint, Align::Right});
  canvas.paragraph(row, text, {Font::Small, index > player.index() ? color::kMuted : color::kText});
  // The row's own tip says all, and those of text that was cut would keep clicks from it.
  std::erase_if(canvas.hits, [](const Hit& hit) { return !hit.action; });
}

}  // namespace

void EventListView::refresh(const Player& player) {
  if (run_.lock() == player.sharedRun() && matched_ == words) return;
  run_ = player.sharedRun();
  matched_ = words;
  events_ = &player.run().events();
  filter_ = EventFilter(words);
  barren_.assign(events_->size() / kStretch + 1, false);
  cursor_ = SIZE_MAX;
  top_ = 0;
}

std::optional<std::size_t> EventListView::matchFrom(std::size_t index) {
  for (std::size_t stretch = index / kStretch; stretch < barren_.size(); ++stretch) {
    if (barren_[stretch]) continue;
    const std::size_t begin = stretch * kStretch;
    if (const auto found = filter_.firstIn(*events_, std::max(index, begin), begin + kStretch)) return found;
    barren_[stretch] = index <= begin;
  }
  return std::nullopt;
}

std::optional<std::size_t> EventListView::matchBefore(std::size_t index) {
  for (std::size_t count = index / kStretch + 1; count > 0; --count) {
    if (barren_[count - 1]) continue;
    const std::size_t end = count * kStretch;
    if (const auto found = filter_.lastBefore(*events_, std::min(index, end), end - kStretch)) return found;
    barren_[count - 1] = index >= end;
  }
  return std::nullopt;
}

std::size_t EventListView::moved(std::size_t match, std::int64_t rows) {
  for (std::int64_t row = 0; row < std::abs(rows); ++row)
    match = (rows > 0 ? matchFrom(match + 1) : matchBefore(match)).value_or(match);
  return match;
}

// Moves the list no further than it must, and never leaves room below its last row.
void EventListView::place(std::size_t current, bool follow, float room,
                          const std::function<float(std::size_t)>& rowHeight) {
  constexpr float kRoomPerNeighbour = 110;
  const auto topEndingWith = [&](std::size_t match) {
    float used = rowHeight(match);
    for (auto above = matchBefore(match); above; above = matchBefore(match)) {
      used += rowHeight(*above);
      if (used > room) break;
      match = *above;
    }
    return match;
  };
  if (follow) {
    const auto neighbours = static_cast<std::int64_t>(room / kRoomPerNeighbour);
    top_ = std::max(std::min(top_, moved(current, -neighbours)), topEndingWith(moved(current, neighbours)));
    top_ = std::min(top_, current);
  }
  top_ = std::min(moved(top_, offset_), topEndingWith(matchBefore(events_->size()).value_or(current)));
  offset_ = 0;
}

void EventListView::draw(Canvas& canvas, Rect area, const Player& player) {
  constexpr std::size_t kMostLines = 4;
  constexpr float kRowPadding = 2;
  refresh(player);
  const std::optional<std::size_t> latest = matchBefore(player.index() + 1);
  const std::optional<std::size_t> nearest = latest ? latest : matchFrom(player.index());
  if (!nearest) {
    // The kept filter's own problem is in the language that it was typed under.
    const std::string problem = EventFilter(words).problem();
    canvas.paragraph(area.inset(0, 4),
                     problem.empty() ? say("filter.no_match", "No event matches.") : problem,
                     {Font::Small, color::kWarning});
    return;
  }
  const Run& run = player.run();
  const float timeWidth = canvas.widthWithAnyDigits(formatInstant(run.end()), Font::Small) + kTimeGap;
  const auto rowHeight = [&](std::size_t index) {
    const std::string text = sentence(run.events()[index], run.header());
    return canvas.paragraphHeight(text, Font::Small, area.w - timeWidth - kTimeGap, kMostLines) + kRowPadding;
  };
  // Rows also change their heights with the panel's width and the language, while the cursor stands still.
  following_ = cursor_ != player.index() || (following_ && offset_ == 0);
  // In a panel of another size it starts afresh, so that a size always gives the same list.
  if (following_ && area != area_) top_ = 0;
  area_ = area;
  place(*nearest, following_, area.h, rowHeight);
  cursor_ = player.index();
  for (auto row = matchFrom(top_); row && area.h >= pitchOf(Font::Small); row = matchFrom(*row + 1)) {
    const Rect rect = area.takeTop(rowHeight(*row));
    if (row == latest) canvas.box(rect, *row == player.index() ? color::kAccentFill : color::kControl, 3);
    drawEventRow(canvas, rect, timeWidth, player, *row);
  }
}

}  // namespace gmpsim::ui
