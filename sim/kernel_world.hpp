// The part of a virtual world that is the same however its threads are scheduled: the runtime's system
// calls on the fake kernel, their costs and faults, and the scenario's clients and backends.
#pragma once

#include <map>
#include <vector>

#include "core/sched/m.hpp"
#include "sim/kernel.hpp"
#include "workload/run/peers.hpp"

namespace gmpsim::sim {

class KernelWorld : public rt::World,
                    public rt::ServerObserver,
                    private KernelObserver,
                    private rt::PeerNetwork {
 public:
  KernelWorld(const Scenario& scenario, EventLog& log);

  void pollInit(rt::M& m) final;
  IoError pollAdd(rt::M& m, Fd fd, std::uint64_t data, Trigger trigger) final;
  void pollRemove(rt::M& m, Fd fd) final;
  rt::IoResult pollWait(rt::M& m, std::span<rt::KernelEvent> events, int timeoutMs) final;
  void sendBreak(rt::M& m) final;
  void drainBreak(rt::M& m) final;
  rt::IoResult listen(rt::M& m, const rt::Address& address) final;
  rt::IoResult accept(rt::M& m, Fd listener) final;
  rt::IoResult connect(rt::M& m, const rt::Address& address) final;
  IoError connectResult(rt::M& m, Fd fd) final;
  rt::IoResult read(rt::M& m, Fd fd, void* buffer, std::size_t size) final;
  rt::IoResult write(rt::M& m, Fd fd, const void* buffer, std::size_t size) final;
  IoError shutdown(rt::M& m, Fd fd) final;
  void close(rt::M& m, Fd fd) final;
  bool waitFd(rt::M& m, Fd fd, Direction direction, Duration timeout) final;
  void observe(rt::M& m, const rt::ServerReport& report, bool quiet) final;

 protected:
  // What the thread scheduler supplies.
  // Blocks m in the kernel until resumeFromKernel(), or for at least `timeout`.
  virtual void waitInKernel(rt::M& m, Duration timeout) = 0;
  // At time_.
  virtual void resumeFromKernel(rt::M& m) = 0;
  // After a call by m: the peers' next alarm may be earlier, or they may have finished.
  virtual void outsideChanged(rt::M& m) = 0;
  // Whether a fault with that chance strikes now.
  virtual bool strikes(double chance) { return faults_.unit() < chance; }

  // Sets off the peers' earliest alarm, which is due at `now`.
  void runOutside(Time now);

  const Scenario& scenario_;
  const Costs& costs_;
  EventLog& log_;
  Kernel kernel_;
  rt::Peers peers_;
  Time time_ = 0;  // of what the kernel is doing

 private:
  void readyListChanged(Fd fd, ReadyListOp op) override;
  void fdWoken(Fd fd) override;
  void outsideWoken(std::uint32_t tag) override { notices_.push_back({tag, false}); }
  void outsideConnected(std::uint32_t tag, LinkId link) override;

  void report(const Event& event) override { log_.append(event); }
  void connect(rt::PeerId peer, std::uint32_t listener) override {
    kernel_.connectFromOutside(listener, peer);
  }
  rt::IoResult send(rt::PeerId peer, std::int64_t bytes) override;
  rt::IoResult receive(rt::PeerId peer, std::int64_t bytes) override;
  void shutdown(rt::PeerId peer) override { kernel_.shutdown(links_[peer], Side::Outside); }
  void close(rt::PeerId peer, bool reset) override { kernel_.close(links_[peer], Side::Outside, reset); }

  // Charges the cost, and brings the kernel's time up to m's.
  void enter(rt::M& m, Duration cost);
  void leave(rt::M& m);
  void deliverNotices();
  void setLink(rt::PeerId peer, LinkId link);
  bool fault(double chance) { return chance > 0 && strikes(chance); }
  IoError transferFault(Fd fd);
  [[nodiscard]] Duration copyCost(std::int64_t bytes) const;
  [[nodiscard]] Duration writeCost(Time now, std::int64_t bytes) const;

  struct Notice {
    rt::PeerId peer;
    bool connected;
  };
  std::vector<Notice> notices_;  // for the peers, who are not told in the middle of a kernel call
  std::vector<LinkId> links_;    // by peer
  rt::M* poller_ = nullptr;      // blocked in epoll_wait
  std::multimap<Fd, rt::M*> blocked_;
  Time peersAwakeUntil_ = 0;  // until then, a write need not wake them
  Random faults_;
};

}  // namespace gmpsim::sim
