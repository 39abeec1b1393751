// Tells when a run with no duration can make no more progress, though the runtime sees no deadlock: a
// goroutine waits on a socket that no peer will ever touch, or only the runtime's own timers and
// endless computations are left.
#pragma once

#include "core/config/machine.hpp"
#include "core/sched/runtime.hpp"
#include "workload/workload.hpp"

namespace gmpsim::rt {

class StallWatch {
 public:
  StallWatch(const Machine& machine, const WorkloadSpec& spec);

  // Called now and then, from the thread that drives the peers.
  void observe(const Runtime& runtime, const PeerModel& peers, Time now);
  [[nodiscard]] bool stalled(Time now) const { return since_ != kForever && now - since_ >= patience_; }

 private:
  std::uint64_t runs_ = 0;
  Time since_ = kForever;
  Duration patience_ = 0;
};

// For a run that `endsOnlyByMishap`, and has met none within the limit, which is given in words.
[[noreturn]] void failEndlessRun(const std::string& limit);

}  // namespace gmpsim::rt
