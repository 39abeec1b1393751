// The virtual world of an ordinary run: a discrete-event simulation in which whichever thread or peer is
// earliest acts next.
//
// A switch at every cost would be most of the work. So each M has a clock of its own and a horizon, the time
// at which anything else is next due. It runs on, with no switch, until a cost carries its clock to the
// horizon. Whatever it does that makes something due sooner, such as waking a thread, pulls the horizon in.
#pragma once

#include <deque>

#include "core/base/progress.hpp"
#include "sim/cpu/cpu_scheduler.hpp"
#include "sim/fiber_threads.hpp"
#include "sim/peer_thread.hpp"
#include "sim/pollers/simulated_poller.hpp"
#include "sim/simulated_sockets.hpp"
#include "workload/run/process.hpp"
#include "workload/run/stall_watch.hpp"

namespace gmpsim::sim {

class TimedWorld final : public FiberThreads, private KernelHooks {
 public:
  // The machine and the workload must outlive it.
  TimedWorld(const Machine& machine, const rt::Workload& workload, EventLog& log, Progress* progress);

  // Before the run. The record must outlive it.
  void recordSocketsIn(SocketRecord& record) { os_.network.recordIn(record); }
  // Runs the workload to its end.
  void run();

  [[nodiscard]] rt::Mode mode() const override { return rt::Mode::Timed; }
  Time now() override { return os_.clock.now; }
  Duration cpuUsed(Time now) override { return cpus_.usedUntil(now); }
  void catchUp(rt::M& m) override;
  void startThread(rt::M& m, rt::M& thread) override;
  bool sleep(rt::M& m, Duration timeout) override;
  void wake(rt::M& m, rt::M& sleeper) override;
  void nap(rt::M& m, Duration duration) override;
  void relax(rt::M& m) override { m.charge(costs_.syscall); }
  Duration compute(rt::M& m, Duration duration, bool interruptible) override;
  void signal(rt::M& m, rt::M& target) override;
  void setQuota(rt::M& m, double cpus) override;
  void block(rt::M& m, Duration duration) override;

 private:
  struct OsThread : Thread {
    explicit OsThread(rt::M& itsM);

    rt::M& m;
    Fiber fiber;
    bool sleeping = false;
    bool inKernel = false;  // it waits for a socket
    bool woken = false;
    bool interruptible = false;
    Duration unspent = 0;
  };
  static OsThread& osThreadOf(rt::M& m) { return *static_cast<OsThread*>(m.osThread); }

  void waitInKernel(rt::M& m, Duration timeout) override;
  void resumeFromKernel(rt::M& m) override;
  void peersChanged(rt::M& m) override;
  Duration warmCaches(rt::M& m) override { return cpus_.warmCaches(osThreadOf(m)); }
  Fiber* nextToAct() override;

  void blockFor(rt::M& m, Duration duration, WakeKind atEnd);
  void sleepFor(rt::M& m, Duration timeout);
  void runPeerThread(Time now);
  // Peers that have a thread act only when it does.
  [[nodiscard]] Time remotePeersDue() const { return peerThread_ ? kForever : peers_.nextDue(); }
  void checkForEnd();
  void planNextCheck();
  [[nodiscard]] bool clientsEndTheRun() const { return peers_.finished() && spec_.duration == kForever; }
  [[nodiscard]] Time horizon() const { return std::min({cpus_.nextDue(), remotePeersDue(), nextCheck_}); }
  // After m has done what may make another thread, or the kernel, due sooner.
  void pullHorizonIn(rt::M& m) const { m.horizon = std::min(m.horizon, cpus_.nextDue()); }

  const rt::WorkloadSpec& spec_;
  const Costs& costs_;
  EventLog& log_;
  Progress* const progress_;
  SimulatedOs os_;
  const std::unique_ptr<rt::PollBackend> poller_ = makeSimulatedPoller(os_, spec_.policy);
  SimulatedSockets sockets_{os_};
  const rt::PeerModel& peers_ = os_.network.peers();
  CpuScheduler cpus_;
  std::optional<PeerThread> peerThread_;
  std::vector<OsThread*> wokenByPeers_;  // once the call that their thread is in has taken its time
  std::deque<OsThread> threads_;
  OsThread* current_ = nullptr;  // the one that is acting, if any
  Time nextCheck_ = 0;
  Duration checkEvery_ = kMillisecond;
  std::uint64_t eventsAtCheck_ = 0;
  rt::StallWatch stallWatch_;
  rt::Process process_;
};

}  // namespace gmpsim::sim
