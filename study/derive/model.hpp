// A Go program as one trace shows it: what derive writes as a scenario, and predict changes.
//
// The unit is the episode: one request, job, tick or short-lived goroutine, with the steps that it really
// took and the amounts that they really had. Nothing is averaged and nothing is fitted, so a rare slow
// request stays rare and slow. The derivation goes in this order, a file for each:
//
//   observation   the acts of each goroutine
//   roles         which goroutines serve, work off a queue, keep their own clock, or only help the others
//   episodes      their lives cut into episodes
//   marking       how much slower they run while the collector marks
//   translation   what each wait was for
//   handlers      whose the requests are that show none
//   queues        which episode each job was done for
//   joins         which goroutines and jobs are waited for
//   resources     the locks and pools
//   holds         their uncontended holds, which Go does not record
//   load, clocks  what sets episodes off
//
// outline and scenario_text then write it, and change alters it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "study/derive/figures.hpp"
#include "study/derive/observation.hpp"

namespace gmpsim::derive {

enum class StepKind : std::uint8_t {
  Pass,      // only says where the episode is
  Sighting,  // likewise, and what its time goes on
  Syscall,   // blocks a thread
  Cgo,       // computes outside Go
  Sleep,
  Rest,  // the sleep between two episodes of a goroutine
  Yield,
  Collect,
  Backend,
  Go,
  Join,
  Submit,
  Await,
  Acquire,
  Release,
  Reply,
};

struct Step {
  Duration work = 0;           // before it
  std::int64_t allocated = 0;  // meanwhile
  Duration amount = 0;         // of a call or a sleep; in the trace, how long any other step waited
  Time at = 0;                 // when it was over
  Duration held = 0;           // of a release: for how long at least, as a waiter was parked for that time
  NameId stack = 0;
  Index object = kNoIndex;  // a queue or a resource
  Index child = kNoIndex;   // the episode that it starts or submits
  StepKind kind = StepKind::Pass;
  bool shared = false;        // it takes a read lock
  bool implied = false;       // the trace does not show it
  bool awaited = false;       // a later Join or Await waits for `child`
  bool forwards = false;      // `child` answers in the place of this job
  bool leadsToReply = false;  // `child`, or one that it sets off, writes the reply
  bool unexplained = false;   // a wait for another goroutine, which is kept as a sleep

  // Whether a scenario has a step for it.
  [[nodiscard]] bool acts() const { return kind > StepKind::Sighting; }
  [[nodiscard]] bool usesResource() const { return kind == StepKind::Acquire || kind == StepKind::Release; }
  [[nodiscard]] bool takesTime() const { return kind >= StepKind::Syscall && kind <= StepKind::Backend; }
  // With the work before it, and the machine to itself.
  [[nodiscard]] Duration length() const { return work + (takesTime() ? amount : 0); }
};

struct Episode {
  Index kind = 0;
  Time begin = 0;
  std::vector<Step> steps;  // the last is a Pass

  [[nodiscard]] Duration work() const {
    Duration sum = 0;
    for (const Step& step : steps) sum += step.work;
    return sum;
  }
  // The time that it would take with the machine to itself.
  [[nodiscard]] Duration length() const {
    Duration sum = 0;
    for (const Step& step : steps) sum += step.length();
    return sum;
  }
};

// What sets the episodes of a kind off.
enum class Drive : std::uint8_t {
  Request,
  Parent,  // a Go step
  Queue,   // a Submit step
  Ticker,
  Clock,  // each ends with a Rest
  Free,   // one follows another
};

// The episodes of a handler, or of the goroutines that have one first function.
struct EpisodeKind {
  Drive drive = Drive::Free;
  std::string function;
  NameId stack = 0;             // where it waits for its next episode
  std::vector<Index> episodes;  // in the order of their beginning
  std::int64_t goroutines = 0;  // that keep its clock
  Duration period = 0;          // of a ticker
  std::vector<Time> firsts;     // when each of those goroutines first woke
  double whileMarking = 1;      // how many times as long its work takes then

  [[nodiscard]] bool isRoot() const { return drive != Drive::Parent && drive != Drive::Queue; }
};

struct WorkQueue {
  Index kind = 0;  // of its jobs
  std::int64_t workers = 0;
  std::optional<std::int64_t> capacity;  // unknown if it never filled
  bool capacityIsAssumed = false;
  std::int64_t batched = 0;  // jobs that were answered together with the one before
  Index ticks = kNoIndex;    // the kind of what its workers do when a timer wakes them, if one does
};

struct Resource {
  bool isPool = false;
  bool random = false;    // it serves its waiters in any order
  std::int64_t size = 1;  // of a pool; of a lock, how many shards it has
  NameId stack = 0;       // at which most waited
  std::int64_t waits = 0;
  bool ofLibrary = false;  // a lock inside Go's own library
};

struct Load {
  std::vector<Time> arrivals;
  std::vector<Index> handlers;     // the kind of each request that has an episode, in order
  std::int64_t connections = 0;    // 0 if the clients open as many as they need
  std::vector<Duration> thinking;  // between a reply and the next request, if the clients wait for replies
  double unevenness = 1;           // the rate in the busier half of the trace over that in the other
};

// With fewer, a trace has no tail to speak of.
inline constexpr std::size_t kFewestRequests = 100;

struct Model {
  std::string origin;
  std::vector<std::string> notes;  // of the trace
  std::shared_ptr<const Names> names;
  Duration length = 0;
  bool shortened = false;
  std::uint32_t procs = 1;

  std::vector<Episode> episodes;
  std::vector<EpisodeKind> kinds;
  std::vector<WorkQueue> queues;
  std::vector<Resource> resources;
  Load load;
  Index mainLoop = kNoIndex;  // the kind whose turns are counted, if the program serves no requests
  HeapFacts heap;
  std::vector<Pause> pauses;
  Duration wakeUp = 0;       // what the waking of a thread usually took; 0 if too few were seen
  Duration socketWrite = 0;  // what a quick write took; the rest of a slower one is work

  Figures recorded;

  [[nodiscard]] bool serves() const { return mainLoop == kNoIndex; }
};

// The episode, and all that it sets off; each comes after the one that sets it off.
std::vector<Index> familyOf(const Model& model, Index episode);

// Throws Error, naming `origin`, if the trace is not Go's or none of the program's goroutines works in it.
// The caller cancels by throwing from `source`.
Model deriveModel(const TraceSource& source, const std::string& origin,
                  std::size_t mostActs = Observation::kMostActs);

}  // namespace gmpsim::derive
