// The explorer's virtual world: a Strategy says who goes next at every shared-memory operation. Nothing
// costs time and CPUs are not counted, since any thread may be held up for any while.
#pragma once

#include <deque>
#include <functional>

#include "core/tape/tape_world.hpp"
#include "sim/fiber_threads.hpp"
#include "sim/pollers/simulated_poller.hpp"
#include "sim/schedule.hpp"
#include "sim/simulated_sockets.hpp"
#include "workload/run/process.hpp"

namespace gmpsim::sim {

// What one run did, and the memory that the next can use again.
struct RunRecord {
  Schedule switches;
  std::vector<std::uint64_t> switchEvents;  // for each: the events before it
  std::vector<bool> preempts;               // for each: `from` could have gone on
  std::uint64_t steps = 0;
  bool cutOff = false;  // at kMostSteps
  Outcome outcome = Outcome::Finished;

  std::deque<Fiber> fibers;
};

class ChoiceWorld final : public FiberThreads, private KernelHooks {
 public:
  static constexpr std::uint64_t kMostSteps = 2'000'000;

  // With `taped`, the run is recorded for replay, and ends at the first choice at which `found()`.
  ChoiceWorld(const Machine& machine, const rt::Workload& workload, EventLog& log, Strategy& strategy,
              RunRecord& record, bool taped = false, std::function<bool()> found = {});

  void run();

  [[nodiscard]] rt::Mode mode() const override { return rt::Mode::Hooked; }
  Time now() override { return os_.clock.now; }
  void offerSwitch(rt::M& m) override;
  void startThread(rt::M& m, rt::M& thread) override;
  bool sleep(rt::M& m, Duration timeout) override;
  void wake(rt::M& m, rt::M& sleeper) override;
  void nap(rt::M& m, Duration duration) override;
  void relax(rt::M& /*m*/) override {}
  Duration compute(rt::M& m, Duration duration, bool interruptible) override;
  void signal(rt::M& m, rt::M& target) override;
  void block(rt::M& m, Duration duration) override { waitFor(m, duration); }

 private:
  struct OsThread {
    ChoiceWorld* world;
    rt::M* m;
    Fiber* fiber = nullptr;
    Time readyAt = 0;
    std::uint32_t place = 0;
    bool preempted = false;
    bool sleeping = false;
    bool woken = false;
    bool interruptible = false;
  };
  static OsThread& osThreadOf(rt::M& m) { return *static_cast<OsThread*>(m.osThread); }

  void waitInKernel(rt::M& m, Duration timeout) override { waitFor(m, timeout); }
  void resumeFromKernel(rt::M& m) override { makeReady(osThreadOf(m)); }
  void peersChanged(rt::M& /*m*/) override { unasked_ = 0; }
  bool faultStrikes(double chance, Random& random) override;
  Fiber* nextToAct() override;

  void makeReady(OsThread& osThread);
  void waitFor(rt::M& m, Duration duration);
  // `running`: the calling thread could go on.
  void chooseAndSwitch(bool running);
  // Null once the run is over.
  OsThread* chooseThread(bool running);
  void listParties(bool running);
  [[nodiscard]] Time timeOf(Party party) const;
  void checkForEnd();
  void reportQuiescence();
  Party ask(const Choice& choice);

  const rt::WorkloadSpec& spec_;
  EventLog& log_;
  SimulatedOs os_;
  const std::unique_ptr<rt::PollBackend> poller_ = makeSimulatedPoller(os_, spec_.policy);
  SimulatedSockets sockets_{os_};
  const rt::PeerModel& peers_ = os_.network.peers();
  Strategy& strategy_;
  RunRecord& record_;
  const bool taped_;
  const std::function<bool()> found_;
  std::deque<OsThread> threads_;
  OsThread* current_ = nullptr;  // null after the peers have acted
  bool currentCouldGoOn_ = false;
  std::uint32_t outsidePlace_ = 0;
  std::uint64_t unasked_ = 0;   // choice points that the current thread may pass without asking
  std::uint64_t turnEnds_ = 0;  // the step at which it has overstayed
  bool overstayed_ = false;
  std::vector<Party> ready_;
  std::vector<Party> later_;
  tape::Turns turns_{*this};
  tape::TapeWorld tape_{turns_, {*this, *poller_, sockets_}};
  rt::Process process_;
};

}  // namespace gmpsim::sim
