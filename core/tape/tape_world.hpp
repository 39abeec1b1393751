// A world that wraps another and writes down all that the runtime learns from it, so that the run can be
// replayed (tape.hpp). Give the runtime this world and a log, and have the inner world begin each thread
// with TapeWorld::runThread.
//
// As it stands it suits an inner world of fibers, which switches inside its own calls, offerSwitch()
// among them, keeps now() from falling, and may add outside events to the log during any call. Real threads
// need a lock as well: see real/recorder.hpp.
#pragma once

#include "core/sched/m.hpp"
#include "core/tape/tape.hpp"

namespace gmpsim::tape {

class TapeWorld : public rt::World {
 public:
  explicit TapeWorld(rt::World& inner) : inner_(inner) {}

  // In place of rt::runThread.
  void runThread(rt::M& m);

  // Ends m's turn. Until resume(), m must touch neither the runtime nor the log.
  virtual void letGo(rt::M& /*m*/) {}
  // Begins m's next turn.
  void resume(rt::M& m, TapeOp op, Input input = {});

  [[nodiscard]] rt::Mode mode() const final { return rt::Mode::Hooked; }
  Time now() final { return inner_.now(); }
  void offerSwitch(rt::M& m) override;

  void startThread(rt::M& m, rt::M& thread) final;
  bool sleep(rt::M& m, Duration timeout) final;
  void wake(rt::M& m, rt::M& sleeper) final;
  void nap(rt::M& m, Duration duration) final;
  void relax(rt::M& m) override;
  Duration compute(rt::M& m, Duration duration, bool interruptible) final;
  void signal(rt::M& m, rt::M& target) final;
  void block(rt::M& m, Duration duration) final;
  void end(rt::M& m) final { inner_.end(m); }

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

 protected:
  // Returns once m has the runtime and the log to itself, with the time of its turn.
  virtual Time regain(rt::M& /*m*/) { return inner_.now(); }
  [[nodiscard]] std::uint64_t sharedOps() const { return sharedOps_; }
  // The turn goes on through one more shared operation.
  void countSharedOp() { ++sharedOps_; }

 private:
  template <class Action>
  auto betweenTurns(rt::M& m, Action action);
  template <class Action>
  void plainCall(rt::M& m, TapeOp op, Action action);
  template <class Action>
  rt::IoResult ioCall(rt::M& m, TapeOp op, Call call, Action action);
  void append(rt::M& m, TapeOp op, Input input);

  rt::World& inner_;
  std::uint64_t sharedOps_ = 0;  // of the turn in progress
};

}  // namespace gmpsim::tape
