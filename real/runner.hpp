// Starts and stops a runtime on real threads, in the same way whether or not a Recorder is round its world.
//
//   Runner runner(threads, poller, sockets);
//   runner.record(header, sink);    // or not
//   rt::Runtime runtime(runner.world(), config, runner.log(), name, main);
//   runner.start(runtime);
//   threads.join();
//   runner.finishTrace();
#pragma once

#include <optional>

#include "real/recorder.hpp"

namespace gmpsim::real {

class Runner {
 public:
  Runner(LinuxThreads& threads, rt::PollBackend& poller, rt::SocketApi& sockets)
      : threads_(threads), bare_{threads, poller, sockets} {}

  void record(TraceHeader header, TraceSink& sink) {
    recorder_.emplace(threads_, std::move(header), sink);
    tape_.emplace(*recorder_, bare_);
  }
  // These two are null unless the run is recorded.
  Recorder* recorder() { return recorder_ ? &*recorder_ : nullptr; }
  EventLog* log() { return recorder_ ? &recorder_->log() : nullptr; }
  rt::World world() { return tape_ ? tape_->seams() : bare_; }

  void start(rt::Runtime& runtime) {
    if (recorder_) return recorder_->start(runtime.firstThread());
    threads_.start(runtime.firstThread());
  }
  // The rest are for threads outside the runtime.
  void flush() {
    if (recorder_) recorder_->flush();
  }
  [[nodiscard]] bool traceFailed() { return recorder_ && recorder_->sinkFailed(); }
  void stop(rt::Runtime& runtime, Outcome why, EndReason reason) {
    if (recorder_) return recorder_->stop(runtime, why, reason);
    runtime.stop(threads_.now(), why, reason);
    threads_.finish();
  }
  // Once the threads have been joined. Throws what the sink threw.
  void finishTrace() {
    if (recorder_) recorder_->log().finish();
  }

 private:
  LinuxThreads& threads_;
  const rt::World bare_;
  std::optional<Recorder> recorder_;
  std::optional<tape::TapeWorld> tape_;
};

}  // namespace gmpsim::real
