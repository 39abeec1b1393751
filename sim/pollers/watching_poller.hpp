// What the simulated pollers other than epoll share: they hear of the fake kernel's wake-ups, keep notices
// and a break, and sleep until they have something to report.
#pragma once

#include "sim/pollers/notices.hpp"

namespace gmpsim::sim {

class WatchingPoller : public rt::PollBackend, private FdWatcher {
 public:
  void init(rt::M& m) final;
  void sendBreak(rt::M& m) final;
  void drainBreak(rt::M& m) override;

 protected:
  // It takes that many `descriptors` for itself.
  WatchingPoller(SimulatedOs& os, int descriptors) : os_(os), notices_(os), descriptors_(descriptors) {}

  // Calls `collect()`, which gives a number of events, until there are some or the time is up.
  template <class Collect>
  rt::IoResult sleepUntilAny(rt::M& m, Duration timeout, bool interruptible, const Collect& collect) {
    const Time deadline = after(m.clock, timeout);
    for (;;) {
      os_.clock.now = m.clock;
      const std::uint64_t wakeUpsBefore = wakeUps_;
      const std::size_t count = collect();
      if (count > 0 || m.clock >= deadline) return {static_cast<std::int64_t>(count)};
      if (wakeUps_ != wakeUpsBefore) continue;  // it came while the collecting took its time
      const bool interrupted = interruptible && os_.faults.drawInterrupt();
      if (interrupted) return {0, IoError::Interrupted};
      os_.waits.waitForReadyList(m, deadline);
    }
  }
  void wakeSleeper();
  // Puts the break after the first `count` events, if it is pending and there is room. Gives the new count.
  [[nodiscard]] std::size_t reportBreak(std::span<rt::Readiness> events, std::size_t count) const;
  // Where a wait consumes the break, one that was not to block has to send it again.
  void relayBreak(rt::M& m, Duration timeout) const;

  SimulatedOs& os_;
  Notices notices_;

 private:
  void woken(Fd fd, Direction direction) final;
  virtual void halfWoken(Half half) = 0;

  const int descriptors_;
  bool breakPending_ = false;
  std::uint64_t wakeUps_ = 0;
};

}  // namespace gmpsim::sim
