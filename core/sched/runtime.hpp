// The scheduler, and the state of one run of it.
//
// The problem is to run very many goroutines on a few threads, without a lock that every switch must take,
// and without a blocked thread idling a CPU. Go's answer has three parts:
//   - A G is a goroutine (g.hpp). Here it is a coroutine, so it needs no stack of its own.
//   - An M is a thread (m.hpp). There are as many as blocking calls demand.
//   - A P is the right to run Go code (p.hpp). There are GOMAXPROCS of them. Run queues and timers belong to
//     Ps and not to Ms, so they are used without contention, and pass on whole when an M blocks.
//
// Each M runs the loop in schedule.hpp, and find_runnable.cpp is its search for work. threads.hpp has the
// rules by which Ms wake and sleep, syscall.hpp and sysmon.hpp those by which they lose a P, and
// stop_the_world.hpp how all are halted. What must be agreed among Ps is in Sched, under one lock that the
// usual switch does not take.
//
// There are no globals: every function reaches this state through its M, so many runs can share a process.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/stable_table.hpp"
#include "core/config/costs.hpp"
#include "core/config/gc_settings.hpp"
#include "core/config/hold.hpp"
#include "core/gc/collector.hpp"
#include "core/poll/poller.hpp"
#include "core/sched/census.hpp"
#include "core/sched/m.hpp"
#include "core/sched/p.hpp"
#include "core/sched/steal_order.hpp"
#include "core/sched/task.hpp"

namespace gmpsim::rt {

struct Config {
  Policy policy;
  Costs costs;
  GcSettings gc;
  std::vector<Hold> holds;
  std::uint32_t procs = 1;
  std::uint32_t cpus = 1;
  std::uint64_t seed = 1;
};

// What Go would choose for GOMAXPROCS. `quota` is in CPUs, 0 for none.
std::uint32_t defaultProcs(const Policy& policy, std::uint32_t cpus, double quota);

// An M that has been reserved under the sched lock, and is to be signalled after it.
struct Wakeup {
  M* thread = nullptr;
  bool created = false;
  bool needsThread = false;  // it has no thread from an earlier life
};

// Go's `sched`. Plain fields need `lock`; so do writes of the Shared ones, unless marked.
struct Sched {
  Lock lock;
  GlobalQueue global;
  Shared<std::uint32_t> idleCount;   // npidle
  Contended<std::int32_t> spinning;  // nmspinning; no lock
  Shared<bool> needSpinning;         // cleared without the lock
  Shared<bool> stopRequested;        // gcwaiting
  Shared<bool> sysmonAsleep;
  Shared<std::uint32_t> procs;  // changes only while the world is stopped

  Shared<Time> lastPoll{1};          // 0 while an M is the blocking poller; no lock
  Shared<Time> pollUntil{kForever};  // when that M will wake, if it has said; no lock
  Shared<bool> pollingNet;           // an M is making step 10's poll; no lock

  std::vector<P*> idlePs;         // a stack
  std::uint64_t idleBalance = 0;  // the times at which Ps left it, less those at which they joined
  std::vector<M*> idleMs;         // a stack
  std::vector<M*> exitedMs;       // their threads are kept, to serve as the next new ones
  std::int64_t threads = 0;
  Shared<bool> hasTemplateThread;  // see lockOsThread(); no lock
  std::int64_t busyThreads = 0;    // neither parked, nor waiting for a locked G, nor sysmon
  std::vector<Stride> strides;     // for `procs`; changes with it

  // What sysmon will find when it next works out the default GOMAXPROCS; 0 if the quota has never changed, or
  // if the program has chosen for itself. No lock.
  Shared<std::uint32_t> newDefaultProcs;

  M* sysmon = nullptr;
  Note sysmonNote;

  // For a stop of the world and for forEachP, which exclude each other.
  M* stopper = nullptr;
  std::uint32_t awaitedPs = 0;
  Note allPsArrived;
  GId straggler = kNoG;
  std::vector<Wakeup> restarted;  // the stopper's

  Lock gLock;  // for freeGs and for adding to Runtime::gs
  GList freeGs;
  Shared<GId> lastGoid;  // no lock
};

// How long all the Ps have been idle so far, modulo 2^64. Needs the lock.
inline std::uint64_t idleTimeOfPs(const Sched& sched, Time now) {
  return sched.idleBalance + sched.idlePs.size() * static_cast<std::uint64_t>(now);
}

struct Runtime {
  using Main = std::function<Task<>(G&)>;

  // Does nothing until its world calls runThread(firstThread()). `log` may be null only with Mode::Threads.
  Runtime(World itsWorld, const Config& config, EventLog* itsLog, NameId itsMainName, Main itsMain);

  M& firstThread() { return ms[0]; }

  // From outside the runtime, which must then end the world. In a traced run the caller has the log to
  // itself.
  void stop(Time now, Outcome why, EndReason reason);

  // Once every thread has returned: runs the destructors of the goroutines that were still alive.
  void destroyGoroutines();
  // Throws what ended the run, if it was an exception.
  void rethrowFailure() const;

  const World world;
  const Policy policy;
  const Costs costs;
  const std::uint32_t cpus;
  const std::uint32_t initialProcs;
  const std::uint64_t seed;
  EventLog* const log;
  const NameId mainName;
  const Main main;

  FramePool frames;
  StableTable<M> ms;
  StableTable<P> ps;
  StableTable<G> gs;
  Sched sched;
  Census census{world.threads.mode(), policy};
  Poller poller;
  Collector gc;
  Semaphore worldLock{1};  // worldsema

  Lock holdLock;
  std::vector<Hold> holds;  // `times` counts down

  std::atomic<std::uint32_t> psHeldForEver{0};  // by endless computations that cannot be preempted
  std::atomic<bool> ended{false};
  std::mutex endMutex;  // for the two below
  Outcome outcome = Outcome::Finished;
  std::exception_ptr failure;
};

// The body of every thread. It returns once the run is over, and throws nothing.
void runThread(M& m);
// Ends the run in a panic, unless the exception is RunEnded.
void failRun(M& m, const std::exception_ptr& failure);
// Ends the run from inside.
[[noreturn]] void endRun(M& m, Outcome outcome, EndReason reason, std::string_view message = {});

// The number by which events refer to a text.
inline NameId internName(M& m, std::string_view text) { return m.log != nullptr ? m.log->intern(text) : 0; }

void holdIfAsked(M& m, Point point);
inline void reach(M& m, Point point) {
  if (!m.rt.holds.empty()) [[unlikely]]
    holdIfAsked(m, point);
}

}  // namespace gmpsim::rt
