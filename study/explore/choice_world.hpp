// The explorer's virtual world: a Strategy says who goes next at every shared-memory operation. Nothing
// costs time and CPUs are not counted, since any thread may be held up for any while.
#pragma once

#include <deque>
#include <functional>

#include "core/tape/tape_world.hpp"
#include "sim/fiber.hpp"
#include "sim/kernel_world.hpp"
#include "study/explore/schedule.hpp"
#include "workload/run/interpreter.hpp"

namespace gmpsim::sim {

// What one run did, and the memory that the next can use again.
struct Course {
  Schedule switches;
  std::vector<std::uint64_t> switchEvents;  // for each: the events before it
  std::vector<bool> preempts;               // for each: `from` could have gone on
  std::uint64_t steps = 0;
  bool cutOff = false;  // at kMostSteps
  Outcome outcome = Outcome::Finished;

  std::deque<Fiber> fibers;
};

class ChoiceWorld final : public KernelWorld {
 public:
  static constexpr std::uint64_t kMostSteps = 2'000'000;

  // With `taped`, the run is recorded for replay, and ends at the first choice at which `found()`.
  ChoiceWorld(const Scenario& scenario, EventLog& log, Strategy& strategy, Course& course, bool taped = false,
              std::function<bool()> found = {});

  void run();

  [[nodiscard]] rt::Mode mode() const override { return rt::Mode::Hooked; }
  Time now() override { return time_; }
  void offerSwitch(rt::M& m) override;
  void startThread(rt::M& m, rt::M& thread) override;
  bool sleep(rt::M& m, Duration timeout) override;
  void wake(rt::M& m, rt::M& sleeper) override;
  void nap(rt::M& m, Duration duration) override;
  void relax(rt::M& /*m*/) override {}
  Duration compute(rt::M& m, Duration duration, bool interruptible) override;
  void signal(rt::M& m, rt::M& target) override;
  void block(rt::M& m, Duration duration) override { waitFor(m, duration); }
  void end(rt::M& m) override { driver_.end(*hostOf(m).fiber); }

 private:
  struct Host {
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
  static Host& hostOf(rt::M& m) { return *static_cast<Host*>(m.host); }

  void waitInKernel(rt::M& m, Duration timeout) override { waitFor(m, timeout); }
  void resumeFromKernel(rt::M& m) override { makeReady(hostOf(m)); }
  void outsideChanged(rt::M& /*m*/) override { unasked_ = 0; }
  bool strikes(double chance) override;

  void makeReady(Host& host);
  void waitFor(rt::M& m, Duration duration);
  void dispatch(Fiber& self, bool running);
  // Null once the run is over.
  Host* nextToAct(bool running);
  void listParties(bool running);
  [[nodiscard]] Time timeOf(Party party) const;
  bool shouldEnd();
  void reportQuiescence();
  Party ask(const Choice& choice);

  Strategy& strategy_;
  Course& course_;
  const bool taped_;
  const std::function<bool()> found_;
  std::deque<Host> hosts_;
  Host* current_ = nullptr;  // null after the peers have acted
  Driver driver_;
  std::uint32_t outsidePlace_ = 0;
  std::uint64_t unasked_ = 0;
  std::uint64_t turnEnds_ = 0;
  bool overstayed_ = false;
  std::vector<Party> ready_;
  std::vector<Party> later_;
  tape::TapeWorld tape_{*this};
  rt::Interpreter interpreter_;
};

}  // namespace gmpsim::sim
