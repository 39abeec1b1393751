// What a runtime on real threads runs on: the machine itself, or a Recorder round it.
//
//   Stage stage(machine);
//   stage.record(header, sink);    // or not
//   rt::Runtime runtime(stage.world(), config, stage.log(), name, main);
//   stage.start(runtime);
//   machine.join();
//   stage.finishTrace();
#pragma once

#include <optional>

#include "real/recorder.hpp"

namespace gmpsim::real {

class Stage {
 public:
  explicit Stage(LinuxWorld& machine) : machine_(machine) {}

  void record(TraceHeader header, TraceSink& sink) { recorder_.emplace(machine_, std::move(header), sink); }
  // These two are null unless the run is recorded.
  Recorder* recorder() { return recorder_ ? &*recorder_ : nullptr; }
  EventLog* log() { return recorder_ ? &recorder_->log() : nullptr; }
  rt::World& world() { return recorder_ ? static_cast<rt::World&>(*recorder_) : machine_; }

  void start(rt::Runtime& runtime) {
    if (recorder_) return recorder_->start(runtime.firstThread());
    machine_.start(runtime.firstThread());
  }
  // The rest are for threads outside the runtime. False if the trace cannot be written.
  bool flush() { return !recorder_ || recorder_->flush(); }
  void stop(rt::Runtime& runtime, Outcome why, EndReason reason) {
    if (recorder_) return recorder_->stop(runtime, why, reason);
    runtime.stop(machine_.now(), why, reason);
    machine_.finish();
  }
  // Once the machine has been joined. Throws what the sink threw.
  void finishTrace() {
    if (recorder_) recorder_->log().finish();
  }

 private:
  LinuxWorld& machine_;
  std::optional<Recorder> recorder_;
};

}  // namespace gmpsim::real
