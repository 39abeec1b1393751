// Go's netpoll: the epoll instance, its break, and the cache of pollDescs.
#pragma once

#include "core/base/stable_table.hpp"
#include "core/poll/poll_desc.hpp"

namespace gmpsim::rt {

// The goroutines that one poll has woken, in reverse event order. They are still waiting.
struct Harvest {
  GList list;
  PollSite site = PollSite::None;
};

class Poller {
 public:
  // The first pollable fd or timer creates the epoll instance.
  void init(M& m);
  [[nodiscard]] bool exists(ThreadContext& m) const { return exists_.load(m); }

  // The number of parked goroutines. It can be briefly wrong either way.
  [[nodiscard]] std::uint32_t waiters(ThreadContext& m) const { return waiters_.load(m); }
  void adjustWaiters(ThreadContext& m, std::int32_t delta) {
    if (delta != 0) waiters_.add(m, static_cast<std::uint32_t>(delta));
  }

  // One epoll_wait.
  Harvest poll(M& m, Duration delay, PollSite site);
  void injectAll(M& m, Harvest& harvest);
  // Returns the first, runnable, or null if there is none.
  G* runFirstInjectRest(M& m, Harvest& harvest);
  // Makes the blocking poll return, or the next one if there is none now.
  void sendBreak(M& m);

  // Null if the fd cannot be registered.
  PollDesc* open(M& m, Fd fd, SocketRole role);
  void close(M& m, PollDesc& descriptor, Fd fd);
  PollDesc& descriptor(std::uint32_t index) { return descriptors_[index]; }
  // Whether any deadline timer is pending; a glimpse, on real threads.
  [[nodiscard]] bool hasDeadlines() const;

 private:
  void settle(M& m, std::uint32_t woken);

  Shared<bool> exists_;
  Shared<std::uint32_t> waiters_;
  Shared<bool> breakSent_;  // netpollWakeSig

  Lock lock_;  // for creating the instance, and for the pollCache
  PollDesc* free_ = nullptr;
  // Never freed, so that a late event always finds its pollDesc.
  StableTable<PollDesc> descriptors_;
};

}  // namespace gmpsim::rt
