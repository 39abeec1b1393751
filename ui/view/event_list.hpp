// The list of events round the cursor, narrowed by a filter.
#pragma once

#include <functional>
#include <string>

#include "ui/model/event_filter.hpp"
#include "ui/model/session.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

class EventListView {
 public:
  std::string words;  // of an EventFilter

  // Rows away from the cursor. The list comes back to the cursor when that moves.
  void scroll(std::int64_t rows) { offset_ += rows; }
  void draw(Canvas& canvas, Rect area, const Player& player);

 private:
  void refresh(const Player& player);
  // The nearest event that matches, at or after that index, and before it.
  std::optional<std::size_t> matchFrom(std::size_t index);
  std::optional<std::size_t> matchBefore(std::size_t index);
  // That many matches on, or back; it stops at the last, or the first.
  std::size_t moved(std::size_t match, std::int64_t rows);
  void place(std::size_t current, bool follow, float room,
             const std::function<float(std::size_t)>& rowHeight);

  std::weak_ptr<const Run> run_;
  const EventReader* events_ = nullptr;  // of that run
  std::string matched_;                  // the words that the rest is for
  EventFilter filter_;
  // A rare match can be a hundred million events away, so no stretch is searched in vain twice.
  std::vector<bool> barren_;
  std::size_t cursor_ = 0;
  bool following_ = true;  // until the user scrolls away from the cursor
  Rect area_;
  std::size_t top_ = 0;  // the event in the top row
  std::int64_t offset_ = 0;
};

}  // namespace gmpsim::ui
