#include "real/workload_run.hpp"

#include <fcntl.h>

#include <algorithm>

#include "core/base/cpus.hpp"
#include "core/base/text.hpp"
#include "real/machine.hpp"
#include "real/pollers/linux_poller.hpp"

namespace gmpsim::real {

WorkloadRun::WorkloadRun(const Machine& machine, const rt::Workload& workload, TraceHeader header,
                         TraceSink* sink, Progress* progress)
    : spec_(workload.spec()),
      progress_(progress),
      stallWatch_(machine, spec_),
      driver_(workload, [this](const Event& event) { report(event); }),
      sockets_(threads_, driver_, spec_.listeners),
      poller_(makeLinuxPoller(spec_.policy.poller, threads_, sockets_)) {
  growDescriptorTable();
  const std::uint32_t cpus = usableCpus();
  header.cpus = cpus;
  if (sink != nullptr) runner_.record(std::move(header), *sink);
  const rt::Hardware hardware{cpus, rt::defaultProcs(spec_.policy, cpus, cpuQuota()), machine.costs};
  process_.emplace(workload, hardware, runner_.world(), runner_.log(), &driver_);
}

RequestCounts WorkloadRun::run() {
  rt::Runtime& runtime = process_->runtime();
  runner_.start(runtime);
  try {
    const auto goesOn = [this](Time now) { return checkForEnd(now); };
    const auto reason = driver_.run(threads_.clock(), goesOn, threads_.finishedFd());
    if (reason) stop(Outcome::Finished, *reason);
  } catch (...) {
    stop(Outcome::Interrupted, EndReason::Exception);
    threads_.join();
    throw;
  }
  threads_.join();
  runtime.rethrowFailure();
  runner_.finishTrace();
  counts_.outcome = runtime.outcome;
  return counts_;
}

// Linux stalls a process that has several threads for milliseconds whenever its table of descriptors doubles.
// The peers' sockets would bring that on the server, so the table is grown while there is one.
void WorkloadRun::growDescriptorTable() {
  constexpr std::int64_t kBesideClients = 1000;
  const std::int64_t expected = kBesideClients + std::int64_t{2} * spec_.clientConnections;
  const auto highest = static_cast<int>(std::min(expected, raiseDescriptorLimit() - 1));
  const OwnedFd probe(fcntl(threads_.finishedFd(), F_DUPFD_CLOEXEC, highest));
}

void WorkloadRun::report(const Event& event) {
  if (Recorder* recorder = runner_.recorder()) return recorder->report(event);
  if (!event.is<ev::RequestDone>()) return;
  if (event.as<ev::RequestDone>().error == IoError::None) {
    ++counts_.answered;
  } else {
    ++counts_.failed;
  }
}

bool WorkloadRun::checkForEnd(Time now) {
  constexpr Duration kStallCheckEvery = 20 * PeerDriver::kCheckEvery;  // it reads every goroutine
  // A stall is timed by checks, so that time in which the whole process stood still does not count.
  watched_ += PeerDriver::kCheckEvery;
  if (spec_.endsOnlyByMishap && watched_ >= limits::kEndlessRealTime) {
    rt::failEndlessRun(formatDuration(limits::kEndlessRealTime));
  }
  if (progress_ != nullptr) progress_->fraction = driver_.peers().progress(now);
  runner_.flush();
  if (runner_.traceFailed() || (progress_ != nullptr && progress_->cancel)) {
    stop(Outcome::Interrupted, EndReason::Cancelled);
  } else if (spec_.duration == kForever && watched_ % kStallCheckEvery == 0) {
    stallWatch_.observe(process_->runtime(), driver_.peers(), watched_);
    if (stallWatch_.stalled(watched_)) stop(Outcome::Stalled, EndReason::NoProgress);
  }
  return !threads_.finished();
}

}  // namespace gmpsim::real
