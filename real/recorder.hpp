// Traces a run on real threads. They take turns at the runtime's code under one lock, which gives events a
// true order, and let go of it for system calls, sleeps and user work. Stage sets one up.
//
// Round work of its own that may take long, a goroutine calls letGo(m) and then resume(m, TapeOp::Compute),
// or TapeOp::Block, on the same thread.
#pragma once

#include "core/sched/runtime.hpp"
#include "core/tape/tape_world.hpp"
#include "real/background_sink.hpp"
#include "real/linux_world.hpp"
#include "real/turn_lock.hpp"

namespace gmpsim::real {

class Recorder final : public tape::TapeWorld {
 public:
  // Begins the trace. The sink's write() is called on a thread of its own.
  Recorder(LinuxWorld& machine, TraceHeader header, TraceSink& sink);

  EventLog& log() { return log_; }
  void start(rt::M& first);

  // The next three are for threads outside the runtime.
  // Never waits for a turn. The event comes before anything that an M does afterwards.
  void report(const Event& event);
  // Sends on what has gathered, unless an M is busy adding to it. False if the sink has failed.
  bool flush();
  // Ends the run.
  void stop(rt::Runtime& runtime, Outcome why, EndReason reason);

  void letGo(rt::M& /*m*/) override { lock_.unlock(); }
  void offerSwitch(rt::M& m) override;
  void relax(rt::M& m) override;

 private:
  Time regain(rt::M& m) override;
  void appendReports();
  // With the lock newly taken: the time.
  Time catchUpWithOutside();

  LinuxWorld& machine_;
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
