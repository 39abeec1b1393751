// Anything that uses a simulated CPU: an M, the thread of the clients and backends, or a neighbour.
#pragma once

#include "core/trace/vocabulary.hpp"
#include "sim/cpu/agenda.hpp"
#include "sim/cpu/load_average.hpp"

namespace gmpsim::sim {

using CpuId = std::uint32_t;

// What ends a thread's sleep.
enum class WakeKind : std::uint8_t {
  Creation,
  Futex,
  Socket,  // Linux takes it as a hint that the waker is about to sleep: a "sync" wake-up
  Timer,   // a timeout
  OnTime,  // the end of a wait whose length the scenario gives, with the wake-up included
};

// It begins Blocked, and must keep its address.
struct Thread : AgendaItem {
  enum class State : std::uint8_t { Blocked, Running, Waiting };

  [[nodiscard]] bool inProcess() const { return owner == CpuHolder::Process; }

  CpuHolder owner = CpuHolder::Process;
  MId tracedAs = kNoM;           // the trace shows only the threads that are Ms
  State state = State::Blocked;  // Waiting is for a CPU
  WakeKind atTimeout = WakeKind::Timer;
  bool shownOff = false;  // the trace says that it is descheduled, and behind whom
  CpuHolder shownBehind = CpuHolder::Process;
  Duration owed = 0;  // while Waiting: the CPU time that it needs before it next acts

  Time sleptAt = 0;
  Duration longestSleep = 0;  // since it last warmed its caches

  // For FairQueue. Virtual times are those of the queue that it is on.
  bool queued = false;  // which a Blocked thread can still be
  Duration slice = 0;
  Time virtualTime = 0;
  Time deadline = 0;
  Time protectedUntil = 0;
  Duration lag = 0;  // the CPU time that it was owed when it left its last queue

  // For Balancer.
  CpuId cpu = 0;  // its present or last
  CpuId earlierCpu = 0;
  Time lastRan = -kForever;  // on that CPU
  LoadAverage load;
  const Thread* lastWoke = nullptr;
  // Linux's wakee_flips: how often it has woken another thread than the last. It is halved each second.
  std::uint32_t partnerChanges = 0;
  Time partnerChangesHalved = 0;
};

}  // namespace gmpsim::sim
