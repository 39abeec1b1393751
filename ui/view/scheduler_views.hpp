// The scenes that tell what the scheduler is doing at the cursor. Each has a compact form for the workspace,
// and larger text and boxes in an area of 420x300 or more.
//
// Anchors of drawNarration: "narration".
// Of drawFindRunnable: "check" for the row that is being stepped, or else the one that ended the pass; and
//   "check.NAME" for every row, where NAME is world_stop, timers, gc_worker, fairness, local_queue,
//   global_queue, netpoll, steal, idle_gc, release_p, recheck, blocking_netpoll or park.
// Of drawPollDesc: "rg", "wg" and "history"; and "deadline.rg" and "deadline.wg", of which "deadline" is the
//   first that is set or has expired, or else that of rg.
#pragma once

#include "ui/model/player.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// A `fault`, if there is one, is told in place of the event.
void drawNarration(Canvas& canvas, Rect area, const Player& player, std::string_view fault = "");
// The pass of Player::shownPass().
void drawFindRunnable(Canvas& canvas, Rect area, const Player& player);
// `fd` is a Ref::fd(), or player.shownFd() to follow the cursor.
void drawPollDesc(Canvas& canvas, Rect area, const Player& player, Ref fd);

}  // namespace gmpsim::ui
