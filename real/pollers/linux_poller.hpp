// The poller that a policy asks for, on Linux, for a workload.
#pragma once

#include <memory>

#include "real/peer_sockets.hpp"

namespace gmpsim::real {

// Throws Error if Linux has no such poller, or refuses it.
std::unique_ptr<rt::PollBackend> makeLinuxPoller(PollerKind kind, const LinuxThreads& threads,
                                                 PeerSockets& sockets);

}  // namespace gmpsim::real
