// The virtual world of an ordinary run. Whichever thread or peer is earliest acts next, and a thread
// keeps running, with no switch, for as long as it is still the earliest.
#pragma once

#include <deque>

#include "core/base/progress.hpp"
#include "sim/cpus.hpp"
#include "sim/fiber.hpp"
#include "sim/kernel_world.hpp"
#include "workload/run/interpreter.hpp"
#include "workload/run/stall_watch.hpp"

namespace gmpsim::sim {

class TimedWorld final : public KernelWorld {
 public:
  TimedWorld(const Scenario& scenario, EventLog& log, Progress* progress);

  // Runs the scenario to its end.
  void run();

  [[nodiscard]] rt::Mode mode() const override { return rt::Mode::Timed; }
  Time now() override { return time_; }
  Duration cpuUsed(Time now) override { return cpus_.usedUntil(now); }
  void catchUp(rt::M& m) override;
  void startThread(rt::M& m, rt::M& thread) override;
  bool sleep(rt::M& m, Duration timeout) override;
  void wake(rt::M& m, rt::M& sleeper) override;
  void nap(rt::M& m, Duration duration) override;
  void relax(rt::M& m) override { m.charge(costs_.syscall); }
  Duration compute(rt::M& m, Duration duration, bool interruptible) override;
  void signal(rt::M& m, rt::M& target) override;
  void block(rt::M& m, Duration duration) override;
  void end(rt::M& m) override;

 private:
  struct Host : Thread {
    explicit Host(rt::M& itsM);

    rt::M& m;
    Fiber fiber;
    bool sleeping = false;
    bool woken = false;
    bool interruptible = false;
    Duration unspent = 0;
  };
  static Host& hostOf(rt::M& m) { return *static_cast<Host*>(m.host); }

  void waitInKernel(rt::M& m, Duration timeout) override { blockFor(m, withSlack(timeout)); }
  void resumeFromKernel(rt::M& m) override;
  void outsideChanged(rt::M& m) override;

  void addThread(rt::M& m, Time when);
  void blockFor(rt::M& m, Duration duration);
  [[nodiscard]] Duration withSlack(Duration timeout) const;
  // Until a thread that is woken now runs. `median` is for an idle CPU, which has to be woken too.
  Duration wakeDelay(Duration median);
  // Lets everything that is earlier happen, and returns when it is m's turn again.
  void dispatch(rt::M& m);
  // Null once the run is over.
  Fiber* nextToAct();
  void lookAround();
  [[nodiscard]] bool clientsEndTheRun() const { return peers_.finished() && scenario_.duration == kForever; }
  [[nodiscard]] Time horizon() const { return std::min({cpus_.nextDue(), peers_.nextDue(), nextLook_}); }

  Progress* const progress_;
  Cpus cpus_;
  Random jitter_;
  std::deque<Host> hosts_;
  Host* current_ = nullptr;
  Driver driver_;
  Time nextLook_ = 0;
  Duration lookEvery_ = kMillisecond;
  std::uint64_t eventsAtLook_ = 0;
  rt::StallWatch stallWatch_;
  rt::Interpreter interpreter_;
};

}  // namespace gmpsim::sim
