// What each goroutine of a Go trace did, with all that the simulator puts back taken out.
//
// A goroutine's life is a list of acts, each with the time that it computed before it. That time leaves out
// waits for a P, the collector's work, stops of the world and the cost of tracing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/activity/work_stream.hpp"
#include "core/trace/trace.hpp"
#include "study/derive/heap_facts.hpp"

namespace gmpsim::derive {

using Index = std::uint32_t;
inline constexpr Index kNoIndex = ~Index{0};

// A sighting is a preemption or a CPU sample: it shows where time goes, and is not the program's doing.
enum class ActKind : std::uint8_t { Wait, Call, Wake, Start, Yield, Collect, Sighting, End };

struct ActRef {
  Index life = kNoIndex;
  Index act = kNoIndex;

  explicit operator bool() const { return life != kNoIndex; }
};

struct Act {
  Time from = 0;
  Time to = 0;                 // kForever for a wait that outlasts the trace
  Duration work = 0;           // since the act before
  Duration whileMarking = 0;   // the part of that
  Duration late = 0;           // of a wait: how long its socket or timer had been ready
  std::int64_t allocated = 0;  // meanwhile. Go reports this in lumps, so only sums mean anything
  NameId stack = 0;
  ActRef other;  // the wake-up that ended a wait; the wait that a wake-up ended; the goroutine started
  ActKind kind = ActKind::End;
  WaitReason reason = WaitReason::Unknown;
  Call call = Call::Unknown;
  // It wakes a thread for an idle P, and the work after it pays for that. A call wakes sysmon, and pays
  // itself.
  bool wakesThread = false;

  [[nodiscard]] bool waitsForNetwork() const;
  [[nodiscard]] bool calls(Call what) const { return kind == ActKind::Call && call == what; }
};

struct Life {
  NameId name = 0;
  GRole role = GRole::User;
  Time born = 0;
  bool startedInTrace = false;
  bool exited = false;
  ActRef start;           // its parent's `go` statement, if a goroutine started it
  std::vector<Act> acts;  // the last is its End
};

struct ObservedRequest : Work {
  Index writer = kNoIndex;   // the life of `g`
  Index handler = kNoIndex;  // that of `handlerG`
};

// A stop of the world that was not the collector's or the tracer's.
struct Pause {
  Time at = 0;
  Duration length = 0;
};

// Times count from the beginning of the trace, or of its cut.
struct Observation {
  // Only the beginning of a larger trace is used. These take some 300 MB, and give tables that can be loaded.
  static constexpr std::size_t kMostActs = 2'000'000;
  static constexpr std::size_t kMostRequests = 100'000;

  Names names;
  std::vector<std::string> notes;
  Duration length = 0;
  bool shortened = false;
  std::uint32_t procs = 1;
  std::vector<Life> lives;
  std::vector<ObservedRequest> requests;  // in the order of their arrival
  std::vector<std::string> handlers;      // by a request's `group`
  std::vector<Pause> pauses;
  std::vector<Time> marking;  // the moments at which the collector began and ceased to mark, by turns
  // From the readying of a goroutine until another thread took an idle P for it.
  std::vector<Duration> wakeUps;
  HeapFacts heap;

  [[nodiscard]] bool isMarkingAt(Time time) const;
  Act& operator[](ActRef ref) { return lives[ref.life].acts[ref.act]; }
  const Act& operator[](ActRef ref) const { return lives[ref.life].acts[ref.act]; }
};

// Throws Error, naming `origin`, if the trace is not Go's.
Observation observe(const TraceSource& source, const std::string& origin,
                    std::size_t mostActs = Observation::kMostActs);

}  // namespace gmpsim::derive
