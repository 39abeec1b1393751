// Go's netpoll, as far as it is the same on every system: who polls, the break, and the cache of pollDescs.
// The system's own part is behind PollBackend.
//
// No thread is set aside for polling. An M polls when it runs out of work, at most one blocks there, and
// sysmon polls if nobody has. With epoll and kqueue a socket is registered once, for both directions, so
// waiting on it costs no system call; poll_set.hpp and completions.hpp have what the others need. A poll
// returns its goroutines as a list, and the caller decides where they run.
//
//   - An event may be in one thread's hands while another closes the socket and reuses its pollDesc. So
//     pollDescs are never freed, and the token carries a sequence number, by which the late event is dropped.
//   - The break interrupts the blocked M for an earlier timer. Only one is in flight at a time. A poll that
//     does not block leaves it pending, or it would swallow the wake-up that was meant for the one that does.
//   - The count of waiters lets the scheduler skip the poll. It falls only after the woken are queued, so
//     that no M sees neither waiters nor work and goes to sleep.
#pragma once

#include <memory>

#include "core/base/stable_table.hpp"
#include "core/poll/poll_desc.hpp"

namespace gmpsim::rt {

class Completions;
class PollSet;

// The goroutines that one poll has woken, in reverse event order. They are still waiting.
struct Harvest {
  GList list;
  PollSite site = PollSite::None;
};

class Poller {
 public:
  // How a goroutine gets its data from a socket that has none yet.
  enum class Style : std::uint8_t {
    Readiness,   // it waits, and then tries again
    Arming,      // the same, but it must first ask the poller to watch
    Completion,  // it leaves the operation with the kernel, and waits for the result
  };

  explicit Poller(const Policy& policy);
  ~Poller();

  [[nodiscard]] Style style() const { return style_; }
  // Each only with the style that needs it.
  PollSet& set() { return *set_; }
  Completions& completions() { return *completions_; }

  // The first pollable fd or timer sets the back end up.
  void init(M& m);
  [[nodiscard]] bool exists(ThreadContext& m) const { return exists_.load(m); }

  // The number of parked goroutines. It can be briefly wrong either way.
  [[nodiscard]] std::uint32_t waiters(ThreadContext& m) const { return waiters_.load(m); }
  void adjustWaiters(ThreadContext& m, std::int32_t delta) {
    if (delta != 0) waiters_.add(m, static_cast<std::uint32_t>(delta));
  }

  // One wait of the back end, for at most a `timeout` that pollTimeout() has given.
  Harvest poll(M& m, Duration timeout, PollSite site);
  void injectAll(M& m, Harvest& harvest);
  // Returns the first, runnable, or null if there is none.
  G* runFirstInjectRest(M& m, Harvest& harvest);
  // Makes the blocking poll return, or the next one if there is none now.
  void sendBreak(M& m);

  // Sets `opened`, unless the fd cannot be registered.
  IoError open(M& m, Fd fd, SocketRole role, PollDesc*& opened);
  void close(M& m, PollDesc& descriptor, Fd fd);
  PollDesc& descriptor(std::uint32_t index) { return descriptors_[index]; }
  // Whether any deadline timer is pending; a glimpse, on real threads.
  [[nodiscard]] bool hasDeadlines() const;

 private:
  // `prepare(event)` comes before each socket's event is delivered.
  template <class Prepare>
  Harvest waitAndDeliver(M& m, Duration timeout, PollSite site, std::span<const Watch> set,
                         const Prepare& prepare);
  Harvest pollSet(M& m, Duration timeout, PollSite site);
  Harvest pollCompletions(M& m, Duration timeout, PollSite site);
  void settle(M& m, std::uint32_t woken);
  IoError watch(M& m, Fd fd, std::uint64_t token);
  void recycle(M& m, PollDesc& descriptor);

  const PollerKind kind_;
  const Style style_;
  const std::unique_ptr<PollSet> set_;
  const std::unique_ptr<Completions> completions_;

  Shared<bool> exists_;
  Contended<std::uint32_t> waiters_;
  Shared<bool> breakSent_;  // netpollWakeSig

  Lock lock_;  // for setting the back end up, and for the pollCache
  PollDesc* free_ = nullptr;
  // Never freed, so that a late event always finds its pollDesc.
  StableTable<PollDesc> descriptors_;
};

}  // namespace gmpsim::rt
