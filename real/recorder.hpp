// Traces a run on real threads.
//
// A trace needs one order of events, and a tape needs that to be the order in which the shared operations
// really happened. Timestamps cannot give it: two threads may read the clock in one order and act in the
// other. So the threads take turns at the runtime's code under one lock, and let go of it for system calls,
// sleeps and user work, which still run in parallel. A thread that stays in the runtime stands back now and
// then, so that those who spin for each other cannot starve. The peers never wait for a turn: their events
// are queued, and the next M to take the lock appends them before its own. Runner sets one up.
//
// Round work of its own that may take long, a goroutine calls letGo(m) and then resume(m, TapeOp::Compute),
// or TapeOp::Block, on the same thread.
#pragma once

#include "core/sched/runtime.hpp"
#include "core/tape/tape_world.hpp"
#include "real/background_sink.hpp"
#include "real/linux_threads.hpp"
#include "real/turn_lock.hpp"

namespace gmpsim::real {

class Recorder final : public tape::Turns {
 public:
  // Begins the trace. The sink's write() is called on a thread of its own.
  Recorder(LinuxThreads& threads, TraceHeader header, TraceSink& sink);

  EventLog& log() { return log_; }
  void start(rt::M& first);

  // The next four are for threads outside the runtime.
  // Never waits for a turn. The event comes before anything that an M does afterwards.
  void report(const Event& event);
  // Sends on what has gathered, unless an M is busy adding to it.
  void flush();
  [[nodiscard]] bool sinkFailed() { return sink_.failed(); }
  // Ends the run.
  void stop(rt::Runtime& runtime, Outcome why, EndReason reason);

  void letGo(rt::M& /*m*/) override { lock_.unlock(); }
  void offerSwitch(rt::M& m) override;
  void standBack() override;

 private:
  Time regain(rt::M& m) override;
  void appendReports();
  // With the lock newly taken: the time.
  Time catchUpWithOutside();

  LinuxThreads& threads_;
  BackgroundSink sink_;
  TurnLock lock_;  // for the next four
  EventLog log_;
  Time latest_ = 0;
  std::int64_t opsLeft_ = 0;  // until the holder stands back
  std::vector<Event> taken_;

  std::mutex reportsMutex_;
  std::vector<Event> reports_;
  std::atomic<bool> anyReports_{false};
};

}  // namespace gmpsim::real
