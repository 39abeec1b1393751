// Linux's sockets and epoll for a workload, whose Addresses are PeerAddresses: its listeners and backends, on
// loopback. A workload has no say in what happens when the machine runs out of something, so that ends the
// run.
#pragma once

#include "real/linux_epoll.hpp"
#include "real/linux_sockets.hpp"
#include "real/peer_driver.hpp"

namespace gmpsim::real {

class PeerSockets final : public LinuxSockets {
 public:
  PeerSockets(const LinuxThreads& threads, PeerDriver& driver, std::size_t listeners)
      : LinuxSockets(threads), driver_(driver), listenerFds_(listeners) {}

  rt::IoResult listen(rt::M& m, rt::Address address) override;
  rt::IoResult accept(rt::M& m, Fd listener) override;
  rt::IoResult connect(rt::M& m, rt::Address address) override;
  // Finds out which client an accept has given, whoever made the call.
  rt::IoResult admit(rt::M& m, Fd listener, rt::IoResult accepted);

 private:
  PeerDriver& driver_;
  std::vector<std::atomic<Fd>> listenerFds_;
};

class PeerEpoll final : public LinuxEpoll {
 public:
  using LinuxEpoll::LinuxEpoll;

  IoError add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) override;
};

}  // namespace gmpsim::real
