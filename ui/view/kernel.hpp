// The kernel, a scene: from left to right the clients, their packets, the sockets with their buffers, and
// the poller. Where that does not fit in a row, the poller goes below the rest.
//
// Its anchors, of which a socket that does not fit has none:
//   clients, client.fd6 (the peer of that socket), packets, packet.fd6
//   sockets, socket.fd6, receive_buffer.fd6, send_buffer.fd6, accept_queue.fd3
//   reader.fd6, writer.fd6: the goroutine under a buffer, with what its call does
//   epoll, interest_set, interest_set.fd6, eventfd, trigger, epoll_ctl (also epoll_create)
//   ready_list, ready_list.fd6, poller, polled (the events that a poll returns)
// With another poller, `epoll` is still the whole of it, and `poller` and `polled` are the same. Besides:
//   kqueue: filters, filters.fd6, read_filter.fd6, write_filter.fd6, break, trigger, ready_list
//   poll: poll_set, poll_set.fd6, break, scan (who has the array), limit
//   iocp, io_uring: operations, operation.fd6, ready_list (the completions), ready_list.fd6
//   io_uring: submission_queue, submission_queue.fd6
// With any:
//   G2, M0, fd6: the tokens
#pragma once

#include "ui/model/player.hpp"
#include "ui/view/canvas.hpp"

namespace gmpsim::ui {

// It is meant for 800 by 220 units or more, or else for 400 by 260.
void drawKernel(Canvas& canvas, Rect area, const Player& player);
// The height of the wide form, with a row for each of this run's sockets if they are few.
float kernelHeightFor(const Run& run);

// Its first half. kernel_poller.hpp has the other.
void drawSockets(Canvas& canvas, Rect area, const Player& player);
float socketsHeightFor(std::size_t rows);

}  // namespace gmpsim::ui
