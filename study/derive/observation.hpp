// What the goroutines of a trace did, with the scheduler's part taken out: the raw material of a draft.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "analysis/state/beside.hpp"
#include "analysis/state/table.hpp"
#include "analysis/summary/histogram.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim::derive {

using LifeId = std::uint32_t;
inline constexpr LifeId kNoLife = 0xffffffff;
// The name of the one life that stands for whatever starts goroutines from inside the runtime.
inline constexpr NameId kTimerName = 0xffffffff;

// The first five are waits. A Join was ended by the goroutine's own child, a Woken wait by another goroutine.
// Finish is the last computing of a goroutine, or of the trace.
enum class Deed : std::uint8_t {
  Network,
  Sleep,
  Woken,
  Join,
  Lock,
  Yield,
  Syscall,
  SocketRead,
  SocketWrite,
  Go,
  Wake,
  Collect,
  Finish
};
inline constexpr std::size_t kDeeds = static_cast<std::size_t>(Deed::Finish) + 1;

// A wait of the kinds that can begin a cycle.
constexpr bool awaitsWork(Deed deed) { return deed <= Deed::Woken; }
// A wait or a yield.
constexpr bool passesScheduler(Deed deed) { return deed <= Deed::Yield; }

// A burst of computing, and what ended it.
struct Act {
  Time at = 0;       // when it was over
  float burst = 0;   // nanoseconds on a P; preemptions and work for the collector do not count
  float length = 0;  // of the wait or the call
  LifeId life = kNoLife;
  LifeId other = kNoLife;  // that woke it, or that it woke or started
  Deed deed = Deed::Finish;
};

// A goroutine of the program, as opposed to the runtime's.
struct Life {
  NameId name = 0;
  LifeId parent = kNoLife;
  Time born = 0;
  Time started = kForever;  // when it was first able to run
  Time ended = kForever;
  double allocated = 0;
};

struct CollectorObservation {
  std::map<GcTrigger, std::vector<Time>> starts;  // without those that a goroutine of the program asked for
  std::int64_t cycles = 0;                        // finished
  Duration marking = 0;                           // CPU time of workers and assists
  Duration sweeping = 0;
  std::int64_t sweeperYields = 0;
  Histogram peak, goal;  // bytes, as each cycle starts
  Histogram live;        // and as it ends
};

struct Observation {
  Names names;
  Duration elapsed = 0;  // less than the trace's, if that has too many acts
  std::vector<Life> lives;
  std::deque<Act> acts;                          // those of one life are in order
  std::map<NameId, Histogram> mutexHolds;        // by entry function; only contended holds can be seen
  std::map<std::uint64_t, Duration> gomaxprocs;  // how long each value held
  CollectorObservation collector;
  std::vector<Time> otherStops;  // of the world, not for the collector or the tracer
  Histogram otherStopLength;
  double allocatedByNoOne = 0;       // bytes that cannot be put down to a life
  std::int64_t returnsWithoutP = 0;  // from system calls
  Histogram switching;  // from a goroutine's leaving its P until one that was runnable runs there
  Histogram waking;     // from a goroutine's readying another until that runs on a P that was idle
};

class Observer final : public TraceSink {
 public:
  // It ignores the rest of the trace once it has that many acts.
  explicit Observer(std::size_t mostActs) : mostActs_(mostActs) {}

  void begin(const TraceHeader& header) override;
  void write(std::span<const Event> events) override;
  void end() override;

  Observation observation;  // complete after end()

 private:
  struct Live {
    LifeId life = kNoLife;  // none for the runtime's own
    GStatus status = GStatus::Dead;
    Time since = 0;
    Duration burst = 0;
    Duration holding = -1;  // in earlier bursts, since a wait for a mutex
    WaitReason reason = WaitReason::Unknown;
    Duration CollectorObservation::*work = nullptr;  // what its running counts as, if not its own
    bool yielded = false;
    bool inRuntimeGc = false;  // by its latest stack
    bool readiedByGoroutine = false;
  };
  struct Processor {
    Time acquired = -1;  // until it runs a goroutine
    Time vacated = -1;
  };

  void take(const Event& event);
  void takeOfGoroutine(const Event& event, Live& g);
  void admit(const Event& event);
  void identify(Live& g, const ev::GNamed& identity);
  Live& timersAboutToFire();
  void charge(Live& g);
  void record(Live& g, Deed deed, Duration length = 0, LifeId other = kNoLife);
  void run(const Event& event, Live& g);
  void ready(const Event& event, Live& g);
  Live* ofProgram(const Event& event);
  void changeHeap(const Event& event);
  void changeGc(const Event& event);
  void changeWorld(const ev::Stw& stop);
  void setGomaxprocs(std::uint64_t count);
  Processor& processor(PId p) { return notesAt(processors_, p); }

  std::size_t mostActs_;
  const TraceHeader* header_ = nullptr;
  Time now_ = 0;
  Table<Live> live_;
  std::vector<Processor> processors_;
  Live timers_;  // see kTimerName
  std::uint64_t gomaxprocs_ = 0;
  Time gomaxprocsSince_ = 0;
  ev::Heap heap_;
  bool cycleJustFinished_ = false;
  Time stopRequested_ = 0;
};

}  // namespace gmpsim::derive
