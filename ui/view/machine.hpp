// The machine, a scene: every goroutine and thread as a token in the place that holds it.
//
// Its anchors, of which a part that is put away or does not fit has none:
//   global_queue, threads (the Ms without a P), idle_threads, sysmon
//   procs, proc.P0 (its row), running.P0, runnext.P0, local_queue.P0, timers.P0, transit
//   waits, waits.REASON (a WaitReason, as in waits.chan_recv), channel.NAME, mutex.NAME, pool.NAME, heap
//   netpoll, poll_desc.fd6, rg.fd6, wg.fd6
//   epoll, poller (its epoll_wait line), ready_list, ready_list.fd6, poll_cache
//   world, quota, held: the notices of a stopped world, a spent quota, and a thread that is stuck
//   checked: each place that findRunnable is looking at
//   G2, M0, P0, fd6: the tokens
#pragma once

#include "ui/model/player.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// Which moves get an arrow. BetweenPlaces leaves out those that come from the row "In transit".
enum class MoveArrow : std::uint8_t { Any, BetweenPlaces, None };

// Which groups are shown. The Ps always are, and so are the channels, locks and heap of a run that has any.
struct MachineParts {
  bool globalQueue = true;
  bool threads = true;  // the rest of the top row: the Ms without a P, the idle Ms and sysmon
  bool netpoll = true;  // the pollDescs, and the epoll card with them
  bool epoll = true;
  MoveArrow move = MoveArrow::Any;
};

// It is meant for 400 units of width or more.
void drawMachine(Canvas& canvas, Rect area, const Player& player, MachineParts parts = {});
// The height at which it shows, with ease, all that this run has. One or two Ps can always do with 300.
float machineHeightFor(const Run& run, MachineParts parts = {});
// The same for the width.
float machineWidthFor(const Run& run);

}  // namespace gmpsim::ui
