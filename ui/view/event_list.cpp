#include "ui/view/event_list.hpp"

#include "core/base/text.hpp"
#include "report/narration/sentence.hpp"

namespace gmpsim::ui {
namespace {

constexpr float kTimeGap = 8;

void drawEventRow(Canvas& canvas, Rect row, float timeWidth, const Player& player, std::size_t index) {
  const Event& event = player.run().events()[index];
  const std::string text = sentence(event, player.run().header());
  canvas.hit(row, Action::seekEvent(index), kindInfo(event.kind()).name + "\n" + text);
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
  const EventFilter filter(words);
  problem_ = filter.problem();
  matches_.clear();
  const std::vector<Event>& events = player.run().events();
  matches_.reserve(events.size());
  for (std::uint32_t index = 0; index < events.size(); ++index) {
    if (filter.passes(events[index])) matches_.push_back(index);
  }
  cursor_ = SIZE_MAX;
}

// Moves the list no further than it must, and never leaves room below its last row.
void EventListView::place(std::int64_t current, bool moved, float room,
                          const std::function<float(std::int64_t)>& heightAt) {
  constexpr float kRoomPerNeighbour = 110;
  const std::int64_t end = std::ssize(matches_) - 1;
  const auto firstEndingWith = [&](std::int64_t row) {
    for (float used = heightAt(row); row > 0; --row) {
      used += heightAt(row - 1);
      if (used > room) break;
    }
    return row;
  };
  if (moved) {
    current = std::max<std::int64_t>(current, 0);
    const auto neighbours = static_cast<std::int64_t>(room / kRoomPerNeighbour);
    first_ = std::max(std::min(first_, current - neighbours),
                      firstEndingWith(std::min(current + neighbours, end)));
    first_ = std::min(first_, current);
  }
  first_ = std::clamp<std::int64_t>(first_ + offset_, 0, firstEndingWith(end));
  offset_ = 0;
}

void EventListView::draw(Canvas& canvas, Rect area, const Player& player) {
  constexpr std::size_t kMostLines = 4;
  constexpr float kRowPadding = 2;
  refresh(player);
  if (matches_.empty()) {
    canvas.paragraph(area.inset(0, 4), problem_.empty() ? "No event matches." : problem_,
                     {Font::Small, color::kWarning});
    return;
  }
  const Run& run = player.run();
  const float timeWidth = canvas.widthWithAnyDigits(formatInstant(run.end()), Font::Small) + kTimeGap;
  const auto heightAt = [&](std::int64_t row) {
    const std::string text = sentence(run.events()[matches_[static_cast<std::size_t>(row)]], run.header());
    return canvas.paragraphHeight(text, Font::Small, area.w - timeWidth - kTimeGap, kMostLines) + kRowPadding;
  };
  const std::int64_t current = static_cast<std::int64_t>(countUpTo(matches_, player.index())) - 1;
  place(current, cursor_ != player.index(), area.h, heightAt);
  cursor_ = player.index();
  for (std::int64_t row = first_; row < std::ssize(matches_) && area.h >= pitchOf(Font::Small); ++row) {
    const std::size_t index = matches_[static_cast<std::size_t>(row)];
    const Rect rect = area.takeTop(heightAt(row));
    if (row == current) canvas.box(rect, index == player.index() ? color::kAccentFill : color::kControl, 3);
    drawEventRow(canvas, rect, timeWidth, player, index);
  }
}

}  // namespace gmpsim::ui
