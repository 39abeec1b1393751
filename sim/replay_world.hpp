// A world with no kernel behind it: each M is a fiber, and the tape says which goes next and what its call
// gave. A tape is a file, so a value that the call could not have given is replaced by one that it could. The
// runtime writes the tape afresh, so the difference shows.
#pragma once

#include <memory>

#include "core/tape/tape_world.hpp"
#include "sim/replay_recording.hpp"
#include "workload/run/interpreter.hpp"

namespace gmpsim::sim {

class ReplayWorld final : public rt::World {
 public:
  ReplayWorld(const Scenario& scenario, TracePuller& recorded, Matcher& matcher);

  // Until the matcher has no more to compare.
  void run();

  [[nodiscard]] rt::Mode mode() const override { return rt::Mode::Hooked; }
  Time now() override { return turnBegan_; }

  void startThread(rt::M& m, rt::M& /*thread*/) override { await(m); }
  bool sleep(rt::M& m, Duration /*timeout*/) override { return await(m).value != 0; }
  void wake(rt::M& m, rt::M& /*sleeper*/) override { await(m); }
  void nap(rt::M& m, Duration /*duration*/) override { await(m); }
  void relax(rt::M& m) override { await(m); }
  Duration compute(rt::M& m, Duration duration, bool interruptible) override;
  void signal(rt::M& m, rt::M& /*target*/) override { await(m); }
  void block(rt::M& m, Duration /*duration*/) override { await(m); }
  void end(rt::M& m) override { await(m); }

  void pollInit(rt::M& m) override { await(m); }
  IoError pollAdd(rt::M& m, Fd fd, std::uint64_t data, Trigger trigger) override;
  void pollRemove(rt::M& m, Fd /*fd*/) override { await(m); }
  rt::IoResult pollWait(rt::M& m, std::span<rt::KernelEvent> events, int timeoutMs) override;
  void sendBreak(rt::M& m) override { await(m); }
  void drainBreak(rt::M& m) override { await(m); }

  rt::IoResult listen(rt::M& m, const rt::Address& /*address*/) override {
    return awaitIo(m, limits::kDescriptors);
  }
  rt::IoResult accept(rt::M& m, Fd listener) override;
  rt::IoResult connect(rt::M& m, const rt::Address& /*address*/) override {
    return awaitIo(m, limits::kDescriptors);
  }
  IoError connectResult(rt::M& m, Fd /*fd*/) override { return awaitIo(m, 0).error; }
  rt::IoResult read(rt::M& m, Fd /*fd*/, void* /*buffer*/, std::size_t size) override {
    return awaitIo(m, size);
  }
  rt::IoResult write(rt::M& m, Fd /*fd*/, const void* /*buffer*/, std::size_t size) override {
    return awaitIo(m, size);
  }
  IoError shutdown(rt::M& m, Fd /*fd*/) override { return awaitIo(m, 0).error; }
  void close(rt::M& m, Fd /*fd*/) override { await(m); }
  bool waitFd(rt::M& m, Fd /*fd*/, Direction /*direction*/, Duration /*timeout*/) override {
    return awaitIo(m, 1).value != 0;
  }

 private:
  // Ends a turn at the shared operation at which the recorded one ended.
  class Tape final : public tape::TapeWorld {
   public:
    explicit Tape(ReplayWorld& world) : TapeWorld(world), world_(world) {}
    void offerSwitch(rt::M& m) override;

   private:
    ReplayWorld& world_;
  };

  // Ends m's turn, and returns at its next with the input.
  ev::Tape await(rt::M& m);
  rt::IoResult awaitIo(rt::M& m, std::uint64_t largest);
  Fiber* nextToAct();
  // The first that is not from outside the runtime.
  const Event* nextOfRuntime();
  bool turnEndsHere(std::uint64_t sharedOps);

  const Scenario& scenario_;
  TracePuller& recorded_;
  Matcher& matcher_;
  EventLog log_;
  Tape tape_{*this};
  std::optional<rt::Interpreter> interpreter_;
  Driver driver_;
  std::vector<std::unique_ptr<Fiber>> fibers_;  // by M
  Time turnBegan_ = 0;
  std::size_t outsideAhead_ = 0;   // so many of the next events are known to be from outside
  std::uint64_t descriptors_ = 0;  // pollDescs below this have been given to epoll
};

}  // namespace gmpsim::sim
