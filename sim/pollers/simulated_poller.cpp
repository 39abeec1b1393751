#include "sim/pollers/simulated_poller.hpp"

#include "sim/pollers/simulated_completions.hpp"
#include "sim/pollers/simulated_epoll.hpp"
#include "sim/pollers/simulated_kqueue.hpp"
#include "sim/pollers/simulated_poll.hpp"

namespace gmpsim::sim {

std::unique_ptr<rt::PollBackend> makeSimulatedPoller(SimulatedOs& os, const Policy& policy) {
  switch (policy.poller) {
    case PollerKind::Kqueue:
      return std::make_unique<SimulatedKqueue>(os);
    case PollerKind::Iocp:
      return std::make_unique<SimulatedIocp>(os, policy.iocpTimer);
    case PollerKind::Poll:
      return std::make_unique<SimulatedPoll>(os);
    case PollerKind::IoUring:
      return std::make_unique<SimulatedUring>(os);
    case PollerKind::Epoll:
      break;
  }
  return std::make_unique<SimulatedEpoll>(os);
}

}  // namespace gmpsim::sim
