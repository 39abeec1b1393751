// The half of the kernel scene that is the poller. Each poller has cards of its own, and they all end in the
// same one: the thread that polls, with what it is told. All of it comes from the trace.
#pragma once

#include "ui/model/kernel_state.hpp"
#include "ui/view/token_view.hpp"

namespace gmpsim::ui {

class PollerView : public TokenView {
 protected:
  static constexpr float kArrowRoom = 18;  // before the thread's card

  PollerView(Canvas& canvas, const Player& player, Rect area);

  // Takes the thread's card off the right of `area`.
  static Rect takeCallerCard(Rect& area, float share);
  // `asked` is the card at which the thread's arrows end, and lies to the left of its own.
  void drawCallerCard(Rect rect, Rect asked);

  Rect takeLine(Rect& room) const;
  // Each writes in `room` that there is no poller yet, or that no socket uses it, and says whether it did.
  bool drawIfAbsent(Rect room);
  bool drawIfUnused(Rect room);
  // What ends a wait early: epoll's eventfd, or its like. Returns its place at the left of `row`.
  Rect breakChip(Rect row, bool ready);
  // The break and the notices that no poll has taken yet, in a card of their own.
  void drawNews(Rect room);

  const Event event_;
  const bool watchesSockets_;
  const bool tall_;
  bool beingAnswered_ = false;  // the current event takes something out of the kernel for a poll

 private:
  void drawCaller(Rect& room, MId id, PollSite site, Alternatives timeout);
  void drawSleeper(Rect room);
  void drawPolled(Rect room, const PollInView& poll);
  [[nodiscard]] bool hasNews() const;

  Rect asked_;
};

void drawEpoll(Canvas& canvas, Rect area, const Player& player);
void drawKqueue(Canvas& canvas, Rect area, const Player& player);
void drawPollSet(Canvas& canvas, Rect area, const Player& player);
// IOCP or io_uring.
void drawCompletions(Canvas& canvas, Rect area, const Player& player);

}  // namespace gmpsim::ui
