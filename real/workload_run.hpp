// One run of a workload on real threads, a real poller and loopback sockets. The calling thread drives the
// peers.
#pragma once

#include "core/base/progress.hpp"
#include "real/peer_sockets.hpp"
#include "real/request_counts.hpp"
#include "real/runner.hpp"
#include "workload/run/process.hpp"
#include "workload/run/stall_watch.hpp"

namespace gmpsim::real {

class WorkloadRun {
 public:
  // The CPUs and the quota are the actual ones. Of `machine`, only the costs of the runtime's own computing
  // count, and the delays that a stall must outlast. With no `sink` nothing is recorded.
  WorkloadRun(const Machine& machine, const rt::Workload& workload, TraceHeader header, TraceSink* sink,
              Progress* progress);

  // Requests are counted only if nothing is recorded.
  RequestCounts run();

 private:
  void growDescriptorTable();
  void report(const Event& event);
  // Gives whether the run goes on.
  bool checkForEnd(Time now);
  void stop(Outcome why, EndReason reason) { runner_.stop(process_->runtime(), why, reason); }

  const rt::WorkloadSpec& spec_;
  Progress* const progress_;
  rt::StallWatch stallWatch_;
  Duration watched_ = 0;
  RequestCounts counts_;
  PeerDriver driver_;
  LinuxThreads threads_;
  PeerSockets sockets_;
  const std::unique_ptr<rt::PollBackend> poller_;
  Runner runner_{threads_, *poller_, sockets_};
  std::optional<rt::Process> process_;
};

}  // namespace gmpsim::real
