// Divides a recorded run into turns (tape.hpp), and writes the Tape event with which each begins.
//
// As it stands it suits threads that are fibers. These switch only inside a call through a seam,
// offerSwitch() among them, so a turn needs no lock. Their clock must not fall, and they may add outside
// events to the log during any call. Real threads need a lock as well: see real/recorder.hpp.
#pragma once

#include "core/sched/m.hpp"
#include "core/tape/tape.hpp"

namespace gmpsim::tape {

class Turns {
 public:
  explicit Turns(rt::ThreadApi& threads) : threads_(threads) {}
  virtual ~Turns() = default;

  // The body of every thread, in place of rt::runThread.
  void runThread(rt::M& m);

  // Ends m's turn. Until resume(), m must touch neither the runtime nor the log.
  virtual void letGo(rt::M& /*m*/) {}
  // Begins m's next turn.
  void resume(rt::M& m, TapeOp op, Input input = {});
  // Adds an input to the turn that m has just begun.
  void append(rt::M& m, TapeOp op, Input input);

  // Ends m's turn and gives the result of `call()`. The caller then resumes with that result as the input.
  template <class Function>
  auto between(rt::M& m, Function call) {
    letGo(m);
    try {
      return call();
    } catch (...) {
      regainToUnwind(m);
      throw;
    }
  }

  // m is about to make a shared operation, before which its turn may end.
  virtual void offerSwitch(rt::M& m);
  // The calling thread is about to spin for another, which should therefore have the next turn.
  virtual void standBack() {}

 protected:
  // Returns once m has the runtime and the log to itself, with the time of its turn.
  virtual Time regain(rt::M& /*m*/) { return threads_.now(); }
  [[nodiscard]] std::uint64_t sharedOps() const { return sharedOps_; }
  // The turn goes on through one more shared operation.
  void countSharedOp() { ++sharedOps_; }

 private:
  void regainToUnwind(rt::M& m);

  rt::ThreadApi& threads_;
  std::uint64_t sharedOps_ = 0;  // of the turn in progress
};

}  // namespace gmpsim::tape
