// The window's words for what differs from one poller to another.
#pragma once

#include <string>

#include "analysis/state/state.hpp"
#include "report/poller_words.hpp"

namespace gmpsim::ui {

// "Go on Linux".
std::string whereUsedText(PollerKind poller);
// "no epoll instance yet".
std::string absentPollerText(PollerKind poller);
// What netpollBreak ends a wait with: "eventfd".
std::string breakName(PollerKind poller);
std::string breakTip(PollerKind poller);
// Where the kernel keeps what no poll has taken yet: "ready list", in a label of little room.
std::string newsName(PollerKind poller);
std::string newsTip(PollerKind poller);
// About the thread that polls.
std::string callerTip(PollerKind poller);
std::string assumedCostsText(PollerKind poller);

// Of the blocked poll: "1 ms", or "100 µs" with a poller that can be given that.
std::string pollTimeoutText(const Policy& policy, const PollerInfo& poller);
// "fd6 READ" for a filter, "fd6 IN" for an entry of the set, and "fd6 read" for a completion.
std::string noticeLabel(PollerKind poller, const State& state, Fd fd, Direction direction);

struct PolledWords {
  std::string whole, brief;  // "EPOLLIN|EPOLLOUT" and "IN|OUT"
};
PolledWords polledWords(PollerKind poller, const State& state, const ev::PollEvent& event);

}  // namespace gmpsim::ui
