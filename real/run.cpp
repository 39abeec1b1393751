#include "real/run.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>

#include "core/base/cpus.hpp"
#include "core/base/text.hpp"
#include "real/machine.hpp"
#include "real/peer_driver.hpp"
#include "real/stage.hpp"
#include "real/tcp.hpp"
#include "workload/run/interpreter.hpp"
#include "workload/run/stall_watch.hpp"

namespace gmpsim::real {
namespace {

// Linux, with a scenario's listeners and backends for addresses. A scenario has no say in what happens when
// the machine runs out of something, so that ends the run.
class ScenarioWorld final : public LinuxWorld {
 public:
  ScenarioWorld(PeerDriver& driver, std::size_t listeners) : driver_(driver), listenerFds_(listeners) {}

  rt::IoResult listen(rt::M& m, const rt::Address& address) override {
    const sockaddr_in anyPort = tcp::ipv4(INADDR_LOOPBACK, 0);
    const rt::IoResult result = own(tcp::listen(&anyPort));
    if (result.error != IoError::None) failSystem("listen on 127.0.0.1", errno);
    const auto fd = static_cast<Fd>(result.value);
    if (!driver_.listenerOpened(address.index, tcp::localPort(fd), true)) {
      close(m, fd);
      return {0, IoError::AddressInUse};
    }
    listenerFds_[address.index] = fd;
    return result;
  }

  rt::IoResult accept(rt::M& m, Fd listener) override {
    const rt::IoResult result = own(tcp::accept(listener));
    if (result.error == IoError::NoDescriptors || result.error == IoError::Other) {
      failSystem("accept a connection", errno);
    }
    if (result.error != IoError::None) return result;
    const auto index = std::find(listenerFds_.begin(), listenerFds_.end(), listener) - listenerFds_.begin();
    if (const auto connection = driver_.accepted(static_cast<std::uint32_t>(index), result.peer)) {
      return {result.value, IoError::None, *connection};
    }
    close(m, static_cast<Fd>(result.value));
    return {0, IoError::Aborted};
  }

  rt::IoResult connect(rt::M& /*m*/, const rt::Address& address) override {
    const sockaddr_in backend = tcp::ipv4(INADDR_LOOPBACK, driver_.backendPort(address.index));
    const rt::IoResult result = own(tcp::connect(&backend, driver_.addressForDial(address.seed)));
    if (result.error != IoError::None && result.error != IoError::InProgress)
      failSystem("dial a backend", errno);
    return result;
  }

  IoError pollAdd(rt::M& m, Fd fd, std::uint64_t data, Trigger trigger) override {
    if (LinuxWorld::pollAdd(m, fd, data, trigger) != IoError::None)
      failSystem("add a socket to epoll", errno);
    return IoError::None;
  }

 private:
  PeerDriver& driver_;
  std::vector<std::atomic<Fd>> listenerFds_;
};

class ScenarioRun {
 public:
  ScenarioRun(const Scenario& scenario, TraceSink* sink, Progress* progress)
      : scenario_(scenario),
        progress_(progress),
        stallWatch_(scenario),
        driver_(scenario, [this](const Event& event) { report(event); }),
        machine_(driver_, scenario.listeners.size()),
        interpreter_(makeInterpreter(sink)),
        runtime_(interpreter_.runtime()) {}

  Tally run() {
    stage_.start(runtime_);
    try {
      const auto reason = driver_.run(
          machine_.clock(), [this](Time now) { return look(now); }, machine_.finishedFd());
      if (reason) stop(Outcome::Finished, *reason);
    } catch (...) {
      stop(Outcome::Interrupted, EndReason::Exception);
      machine_.join();
      throw;
    }
    machine_.join();
    runtime_.rethrowFailure();
    stage_.finishTrace();
    tally_.outcome = runtime_.outcome;
    return tally_;
  }

 private:
  // Linux stalls a process that has several threads for milliseconds whenever its table of descriptors
  // doubles. The peers' sockets would bring that on the server, so the table is grown while there is one.
  void growDescriptorTable() {
    const std::int64_t expected = 1000 + std::int64_t{2} * rt::connectionCount(scenario_);
    const auto highest = static_cast<int>(std::min(expected, raiseDescriptorLimit() - 1));
    const OwnedFd probe(fcntl(machine_.finishedFd(), F_DUPFD_CLOEXEC, highest));
  }

  rt::Interpreter makeInterpreter(TraceSink* sink) {
    growDescriptorTable();
    const std::uint32_t cpus = usableCpus();
    TraceHeader header = rt::headerFor(scenario_, Source::Real);
    header.cpus = cpus;
    if (sink != nullptr) stage_.record(std::move(header), *sink);
    const rt::Hardware hardware{cpus, rt::defaultProcs(scenario_.policy, cpus, cpuQuota())};
    return {scenario_, stage_.world(), stage_.log(), hardware, &driver_};
  }

  void report(const Event& event) {
    if (Recorder* recorder = stage_.recorder()) return recorder->report(event);
    if (event.is<ev::RequestDone>()) {
      ++(event.as<ev::RequestDone>().error == IoError::None ? tally_.answered : tally_.failed);
    }
  }

  bool look(Time now) {
    // A stall is timed by looks, so that time in which the whole process stood still does not count.
    watched_ += PeerDriver::kLookEvery;
    if (scenario_.endsOnlyByMishap && watched_ >= limits::kEndlessRealTime)
      rt::failEndlessRun(formatDuration(limits::kEndlessRealTime));
    if (progress_ != nullptr) progress_->fraction = driver_.peers().progress(now);
    if (!stage_.flush() || (progress_ != nullptr && progress_->cancel)) {
      stop(Outcome::Interrupted, EndReason::Cancelled);
    } else if (scenario_.duration == kForever && watched_ % (20 * PeerDriver::kLookEvery) == 0 &&
               stallWatch_.stalled(runtime_, driver_.peers(), watched_)) {
      stop(Outcome::Stalled, EndReason::NoProgress);
    }
    return !machine_.finished();
  }

  void stop(Outcome why, EndReason reason) { stage_.stop(runtime_, why, reason); }

  const Scenario& scenario_;
  Progress* const progress_;
  rt::StallWatch stallWatch_;
  Duration watched_ = 0;
  Tally tally_;
  PeerDriver driver_;
  ScenarioWorld machine_;
  Stage stage_{machine_};
  rt::Interpreter interpreter_;
  rt::Runtime& runtime_;
};

}  // namespace

void run(const Scenario& scenario, TraceSink& sink, Progress* progress) {
  ScenarioRun(scenario, &sink, progress).run();
}

Tally runUnrecorded(const Scenario& scenario, Progress* progress) {
  return ScenarioRun(scenario, nullptr, progress).run();
}

}  // namespace gmpsim::real
