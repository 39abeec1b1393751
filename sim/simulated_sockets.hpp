// The runtime's socket calls on the fake kernel. Each is charged its cost, may meet a fault, acts on the
// kernel, and then lets the peers react. An Address points to a PeerAddress.
#pragma once

#include "sim/simulated_os.hpp"
#include "sim/socket_costs.hpp"

namespace gmpsim::sim {

class SimulatedSockets final : public rt::SocketApi {
 public:
  explicit SimulatedSockets(SimulatedOs& os, SocketCosts::Entry entry = SocketCosts::Entry::OwnCall)
      : os_(os), costs_(os.costs, os.localPeers, entry) {}

  rt::IoResult listen(rt::M& m, rt::Address address) override;
  rt::IoResult accept(rt::M& m, Fd listener) override;
  rt::IoResult connect(rt::M& m, rt::Address address) override;
  IoError connectResult(rt::M& m, Fd fd) override;
  rt::IoResult read(rt::M& m, Fd fd, void* buffer, std::size_t size) override;
  rt::IoResult write(rt::M& m, Fd fd, const void* buffer, std::size_t size) override;
  IoError shutdown(rt::M& m, Fd fd) override;
  void close(rt::M& m, Fd fd) override;
  bool waitFd(rt::M& m, Fd fd, Direction direction, Duration timeout) override;

  [[nodiscard]] const SocketCosts& costs() const { return costs_; }
  // The kernel has given that result of an accept, which may yet meet its fault.
  rt::IoResult finishAccept(rt::M& m, rt::IoResult result);

 private:
  // Gives Interrupted, or None if the transfer goes ahead, perhaps on a connection that has just been reset.
  IoError injectTransferFault(Fd fd);

  SimulatedOs& os_;
  SocketCosts costs_;
};

}  // namespace gmpsim::sim
