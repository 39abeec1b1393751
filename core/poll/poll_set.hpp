// The set of sockets that poll is given, as Go's netpoll_aix.go keeps it. The kernel remembers nothing
// between two calls, so the program holds the set, passes all of it each time, and the kernel looks at every
// entry.
//
// poll reports a state and not an edge, so an entry asks for a direction only while somebody waits for it: a
// waiter arms it, and its event disarms it.
//
// The kernel works on the array for as long as the poller sleeps. So the poller holds `contents_` all that
// time, and whoever would change the set must first end its sleep, by a byte on a pipe. That one holds
// `entrance_` meanwhile, or the poller could take `contents_` again and go back to sleep before the change.
#pragma once

#include <vector>

#include "core/poll/poll_backend.hpp"
#include "core/sched/lock.hpp"

namespace gmpsim::rt {

class PollSet {
 public:
  void add(M& m, Fd fd, std::uint64_t token);
  void remove(M& m, std::uint32_t descriptor);
  void arm(M& m, std::uint32_t descriptor, Direction direction);

  // False if there is to be no poll. Otherwise the set is m's until endPoll().
  [[nodiscard]] bool beginPoll(M& m, bool mayWait);
  [[nodiscard]] std::span<const Watch> entries() const { return entries_; }
  void disarm(const Readiness& event);
  void endPoll(M& m);

 private:
  void beginChange(M& m);
  void endChange(M& m, SetOp op, Fd fd, std::uint32_t place, Direction direction = Direction::Both);

  Lock entrance_;            // mtxpoll
  bool wakeUpSent_ = false;  // pendingUpdates, which `entrance_` guards
  Lock contents_;            // mtxset
  std::vector<Watch> entries_;
  std::vector<std::uint32_t> places_;  // in `entries_`, by pollDesc
};

}  // namespace gmpsim::rt
