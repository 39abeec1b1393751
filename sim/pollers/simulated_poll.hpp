// poll, as Linux carries it out. It looks at every entry of the set. Until it meets one that is ready, a call
// that may sleep also joins each socket's wait queue. Any of those wakes it, but does not say which, so it
// then looks at every entry again.
//
// The kernel keeps nothing between calls. The notices are only for the trace, to show since when a socket
// has been ready.
#pragma once

#include "sim/pollers/watching_poller.hpp"

namespace gmpsim::sim {

class SimulatedPoll final : public WatchingPoller {
 public:
  // The descriptors are the two ends of the pipe that carries the break.
  explicit SimulatedPoll(SimulatedOs& os) : WatchingPoller(os, 2) {}

  IoError add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) override;
  void remove(rt::M& m, Fd fd) override;
  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) override;
  void drainBreak(rt::M& m) override;

 private:
  struct Socket {
    bool inSet = false;
    std::uint32_t wanted = 0;  // by the latest call
  };

  void halfWoken(Half half) override;
  std::size_t scan(rt::M& m, std::span<rt::Readiness> events, std::span<const rt::Watch> set, bool joins,
                   Duration slept);
  std::uint32_t look(const rt::Watch& watch);

  std::vector<Socket> sockets_;  // by fd
};

}  // namespace gmpsim::sim
