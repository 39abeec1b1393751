// The list of events round the cursor, narrowed by a filter.
#pragma once

#include <functional>
#include <string>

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
  void place(std::int64_t current, bool moved, float room,
             const std::function<float(std::int64_t)>& heightAt);

  std::weak_ptr<const Run> run_;
  std::string matched_;  // the words that `matches_` is for
  std::string problem_;
  EventList matches_;
  std::size_t cursor_ = 0;
  std::int64_t first_ = 0;  // the place of the top row in `matches_`
  std::int64_t offset_ = 0;
};

}  // namespace gmpsim::ui
