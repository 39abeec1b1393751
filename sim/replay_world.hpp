// A world with no kernel behind it: each M is a fiber, and the tape says which goes next and what its call
// gave. Events from outside the runtime, such as the clients', are copied from the trace.
#pragma once

#include <memory>

#include "core/tape/tape_world.hpp"
#include "sim/fiber_threads.hpp"
#include "sim/replay_io.hpp"
#include "sim/replay_recording.hpp"
#include "workload/run/process.hpp"

namespace gmpsim::sim {

class ReplayWorld final : public FiberThreads, private TapeInputs {
 public:
  // `log` passes each event to the matcher at once.
  ReplayWorld(const Machine& machine, const rt::Workload& workload, TracePuller& recorded, Matcher& matcher,
              EventLog& log);

  // Until the matcher has no more to compare.
  void run();

  [[nodiscard]] rt::Mode mode() const override { return rt::Mode::Hooked; }
  Time now() override { return turnBegan_; }
  void startThread(rt::M& /*m*/, rt::M& /*thread*/) override { awaitTurn(); }
  bool sleep(rt::M& /*m*/, Duration /*timeout*/) override { return awaitTurn().value != 0; }
  void wake(rt::M& /*m*/, rt::M& /*sleeper*/) override { awaitTurn(); }
  void nap(rt::M& /*m*/, Duration /*duration*/) override { awaitTurn(); }
  void relax(rt::M& /*m*/) override { awaitTurn(); }
  Duration compute(rt::M& m, Duration duration, bool interruptible) override;
  void signal(rt::M& /*m*/, rt::M& /*target*/) override { awaitTurn(); }
  void block(rt::M& /*m*/, Duration /*duration*/) override { awaitTurn(); }
  void end(rt::M& /*m*/) override { awaitTurn(); }

 private:
  // Ends a turn at the shared operation at which the recorded one ended.
  class RecordedTurns final : public tape::Turns {
   public:
    explicit RecordedTurns(ReplayWorld& world) : Turns(world), world_(world) {}
    void offerSwitch(rt::M& m) override;

   private:
    ReplayWorld& world_;
  };

  ev::Tape awaitTurn() override;
  ev::Tape furtherInput(std::size_t index) override;
  Fiber* nextToAct() override;
  Fiber& fiberOf(rt::M& m);
  rt::Hardware recordedHardware(const Machine& machine);
  // The first that is not from outside the runtime.
  const Event* nextOfRuntime();
  bool turnEndsHere(std::uint64_t sharedOps);

  TracePuller& recorded_;
  Matcher& matcher_;
  EventLog& log_;
  Time turnBegan_ = 0;
  std::size_t outsideAhead_ = 0;  // so many of the next events are known to be from outside
  ReplayedPoller poller_;
  ReplayedSockets sockets_;
  RecordedTurns turns_{*this};
  tape::TapeWorld tape_{turns_, {*this, poller_, sockets_}};
  rt::Process process_;
  std::vector<std::unique_ptr<Fiber>> fibers_;  // by M
};

}  // namespace gmpsim::sim
