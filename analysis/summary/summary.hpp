// The figures of a whole run, gathered as its events flow past (docs/commands.md lists them for users).
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/summary/durations.hpp"
#include "analysis/summary/heap_meter.hpp"
#include "analysis/summary/poller_meter.hpp"
#include "core/base/enum.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// A number for each value of an enumeration.
template <class Enum>
class Tally {
 public:
  std::int64_t& operator[](Enum value) { return values_[static_cast<std::size_t>(value)]; }
  std::int64_t operator[](Enum value) const { return values_[static_cast<std::size_t>(value)]; }
  [[nodiscard]] std::int64_t total() const {
    std::int64_t sum = 0;
    for (const std::int64_t value : values_) sum += value;
    return sum;
  }

 private:
  std::array<std::int64_t, enumeratorCount<Enum>()> values_{};
};

struct Summary {
  static constexpr std::size_t kMarksKept = 10'000;

  struct Client {
    std::string name;
    Tally<ConnPhase> connections;
    Durations latency;
    Durations late;  // in a real run: from when a request was due until the clients' thread took it up
    std::int64_t retries = 0;
    std::int64_t timeouts = 0;  // of attempts, whether or not another followed
    std::int64_t queued = 0;    // requests that found no connection with room as they arrived
  };
  // All requests that were found in a Go trace. When each arrived is inferred: `least` counts from when the
  // trace first shows it, and `most` from the earliest that it can have come.
  struct Served {
    Durations latency, least, most;
  };
  struct Mark {
    std::string label;
    std::int64_t index = 0;
    Time at = 0;
  };
  struct Goroutines {  // the counts leave out the runtime's own
    std::int64_t created = 0, alive = 0, peak = 0;
    Durations runnableWait;
  };
  struct Threads {
    std::int64_t created = 0, peak = 0, wakeups = 0;
  };
  struct Scheduler {
    std::int64_t switches = 0, preemptions = 0, steals = 0, stolen = 0, retakes = 0, overflows = 0;
    Tally<FindOutcome> finds;
  };
  struct Netpoll {
    Tally<PollSite> wokenBy, polls;
    std::int64_t parks = 0, refusedParks = 0, staleEvents = 0, breaks = 0, largestBatch = 0;
    std::int64_t descsOpened = 0, descsReused = 0, deadlinesExpired = 0;
  };
  struct Gc {
    std::int64_t cycles = 0;
    Durations pause;       // request to restart
    Durations stopping;    // request until every P has stopped
    Durations stopped;     // from then to restart
    Durations mark;        // of each cycle, between its two stops
    GId straggler = kNoG;  // the goroutine that the slowest stop waited for
    std::string stragglerName;
    Tally<GcRole> cpu;  // time spent running in each role
    HeapFigures heap;

    [[nodiscard]] Duration workerCpu() const {
      return cpu[GcRole::Dedicated] + cpu[GcRole::Fractional] + cpu[GcRole::Idle];
    }
  };

  Source source = Source::Simulated;
  std::uint64_t seed = 0;
  std::vector<std::string> notes;

  bool partial = true;  // the run was interrupted, or the trace has no RunEnd
  Outcome outcome = Outcome::Interrupted;
  EndReason reason = EndReason::EndOfTrace;
  std::string message;  // of a panic
  TimeRange range;
  Duration elapsed = 0;  // since the range began
  std::int64_t events = 0;
  std::string digest;
  std::int64_t gomaxprocs = 0;  // at the end
  std::int64_t cpus = 0;        // 0 if they are not known

  std::optional<std::int64_t> began;  // in nanoseconds since 1970, if the trace says

  std::vector<Client> clients;  // or the handlers of a Go trace
  Served served;
  std::map<std::string, Durations> spans;
  std::vector<Mark> marks;  // the first kMarksKept
  std::map<std::string, std::int64_t> markCounts;
  Goroutines goroutines;
  Threads threads;
  Scheduler scheduler;
  Netpoll netpoll;
  PollerFigures poller;
  Tally<Call> syscalls, eagains;
  Gc gc;
  Duration throttled = 0;
  std::int64_t throttles = 0;
  Duration cpu = 0;  // that all threads used

  // A deadlock, a panic or a stall.
  [[nodiscard]] bool isFinding() const {
    return outcome != Outcome::Finished && outcome != Outcome::Interrupted;
  }
};

class EffortMeter;

// Its memory follows the number of live goroutines, not the length of the run.
class Summarizer final : public TraceSink {
 public:
  Summarizer();
  ~Summarizer() override;

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

  // Complete after end().
  [[nodiscard]] const Summary& summary() const;
  // Of the events so far.
  [[nodiscard]] const EffortMeter& effort() const;

 private:
  class Accumulator;
  std::unique_ptr<Accumulator> accumulator_;
};

Summary summarize(const Trace& trace);

}  // namespace gmpsim
