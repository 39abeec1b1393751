#include "real/pollers/linux_poller.hpp"

#include "real/pollers/linux_poll.hpp"
#include "real/pollers/linux_uring.hpp"

namespace gmpsim::real {

std::unique_ptr<rt::PollBackend> makeLinuxPoller(PollerKind kind, const LinuxThreads& threads,
                                                 PeerSockets& sockets) {
  switch (kind) {
    case PollerKind::Epoll:
      return std::make_unique<PeerEpoll>(threads);
    case PollerKind::Poll:
      return std::make_unique<LinuxPoll>(threads);
    case PollerKind::IoUring:
      return std::make_unique<LinuxUring>(threads, sockets);
    case PollerKind::Kqueue:
    case PollerKind::Iocp:
      break;
  }
  throw Error(
      "runtime.policy.poller is " + nameOf(kind) +
      ", which Linux does not have, so it can only be simulated; a real run takes epoll, poll or io_uring");
}

}  // namespace gmpsim::real
