#include "ui/view/event_list.hpp"

#include "core/base/text.hpp"
#include "core/trace/sentence.hpp"

namespace gmpsim::ui {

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

void EventListView::draw(Scene& scene, Rect area, const Player& player) {
  constexpr float kPitch = 17;
  refresh(player);
  if (matches_.empty())
    scene.paragraph(area.inset(0, 4), problem_.empty() ? "No event matches." : problem_,
                    {Font::Small, color::kWarning});
  const auto rows = static_cast<std::int64_t>(area.h / kPitch),
             size = static_cast<std::int64_t>(matches_.size());
  const std::int64_t current = static_cast<std::int64_t>(countUpTo(matches_, player.index())) - 1;
  if (std::exchange(cursor_, player.index()) != player.index()) {
    const std::int64_t margin = std::max<std::int64_t>((rows - 1) / 4, 0);
    first_ = std::max(std::min(first_, current - margin), current + margin + 1 - rows);
  }
  first_ = std::max<std::int64_t>(std::min(first_ + std::exchange(offset_, 0), size - rows), 0);

  const float timeWidth = scene.width(formatInstant(player.run().end() | 1), Font::Small) + 8;
  for (std::int64_t place = first_; place < std::min(first_ + rows, size); ++place) {
    const std::size_t index = matches_[static_cast<std::size_t>(place)];
    const Event& event = player.run().events()[index];
    const std::string text = sentence(event, player.run().header());
    Rect row = area.takeTop(kPitch);
    if (place == current) scene.box(row, index == player.index() ? color::kAccentFill : color::kControl, 3);
    const std::size_t beneath = scene.hits.size();
    const Hit whole{row, Action::seekEvent(index), kindInfo(event.kind()).name + "\n" + text};
    scene.text(row.takeLeft(timeWidth, 8), formatInstant(event.t),
               {Font::Small, color::kFaint, Align::Right});
    scene.linkedText(row, text, {Font::Small, place > current ? color::kMuted : color::kText});
    // The row takes the place of the tips of its parts, under its links.
    const auto own = scene.hits.begin() + static_cast<std::ptrdiff_t>(beneath);
    scene.hits.erase(std::remove_if(own, scene.hits.end(), [](const Hit& hit) { return !hit.action; }),
                     scene.hits.end());
    scene.hits.insert(scene.hits.begin() + static_cast<std::ptrdiff_t>(beneath), whole);
  }
}

}  // namespace gmpsim::ui
