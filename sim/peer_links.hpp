// The simulated network beyond the process: it joins a workload's peers to the outside ends of the fake
// kernel's connections.
//
// The kernel reports a peer's wake-up in the middle of its own work, when it must not be entered again. So
// wake-ups are queued, and delivered once the call that caused them is over.
#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "sim/kernel.hpp"
#include "sim/kernel_hooks.hpp"
#include "sim/socket_costs.hpp"
#include "workload/workload.hpp"

namespace gmpsim::sim {

class PeerLinks final : public OutsideObserver, public rt::ServerObserver, private rt::PeerNetwork {
 public:
  PeerLinks(const rt::Workload& workload, Kernel& kernel, KernelClock& clock, KernelHooks& hooks,
            EventLog& log)
      : kernel_(kernel), clock_(clock), hooks_(hooks), log_(log), peers_(workload.makePeers(*this)) {}

  [[nodiscard]] const rt::PeerModel& peers() const { return *peers_; }
  // Sets off the peers' earliest alarm, which is due at `now`.
  void runDue(Time now);
  // From now on, the kernel's sockets and the clients' packets are recorded there.
  void recordIn(SocketRecord& record);
  // Connects the program to a backend.
  rt::IoResult dial(const rt::PeerAddress& backend);
  // Lets the peers react to the system call that m has just made.
  void afterCall(rt::M& m) {
    if (wakeUps_.empty()) return;
    if (!threadCosts_) deliverWakeUps();
    hooks_.peersChanged(m);
  }

  // From now on the peers have a thread, and hear of nothing until that thread delivers it.
  void runOnThread(const Costs& costs) { threadCosts_.emplace(costs, true); }
  [[nodiscard]] bool anyWakeUps() const { return !wakeUps_.empty(); }
  void deliverOne(Time now);
  // The run has reached its duration, and that thread may be behind.
  void startOverdue(Time now) { peers_->startOverdue(now, now); }
  // What the peers' system calls have cost their thread since the last time.
  Duration takeCost() { return std::exchange(cost_, 0); }

  void observe(rt::M& m, const rt::ServerReport& report, bool quiet) override;
  void outsideWoken(std::uint32_t tag) override { wakeUps_.push_back({tag, false}); }
  void outsideConnected(std::uint32_t tag, LinkId link) override;

 private:
  struct WakeUp {
    rt::PeerId peer;
    bool connected;
  };

  void report(const Event& event) override { log_.append(event); }
  void noteCrossing(const rt::Crossing& crossing) override;
  void connect(rt::PeerId peer, std::uint32_t listener) override;
  rt::IoResult send(rt::PeerId peer, std::int64_t bytes) override;
  rt::IoResult receive(rt::PeerId peer, std::int64_t bytes) override;
  void shutdown(rt::PeerId peer) override;
  void close(rt::PeerId peer, bool reset) override;

  void setLink(rt::PeerId peer, LinkId link);
  void deliverWakeUps();

  Kernel& kernel_;
  KernelClock& clock_;
  KernelHooks& hooks_;
  EventLog& log_;
  SocketRecord* record_ = nullptr;
  std::deque<WakeUp> wakeUps_;
  std::optional<SocketCosts> threadCosts_;
  Duration cost_ = 0;
  std::vector<LinkId> links_;  // by peer
  const std::unique_ptr<rt::PeerModel> peers_;
};

}  // namespace gmpsim::sim
