// The simulated operating system's scheduler: threads on a number of CPUs, under a cgroup quota, in
// virtual time. Threads that outnumber the CPUs share them by time slices, and one that wakes gets a CPU
// at once, from whichever has had its own the longest.
#pragma once

#include <list>

#include "core/base/quad_heap.hpp"
#include "core/trace/event_log.hpp"
#include "workload/scenario/scenario.hpp"

namespace gmpsim::sim {

struct Thread {
  enum class State : std::uint8_t { Blocked, Running, Waiting };
  static constexpr std::size_t kNowhere = ~std::size_t{0};

  MId id = 0;
  State state = State::Blocked;  // Waiting is for a CPU
  bool shownOff = false;         // the trace says that it is descheduled
  std::size_t place = kNowhere;  // in the agenda
  Time since = 0;                // on its CPU
  Duration owed = 0;             // while Waiting: the CPU time that it needs before it next acts
  std::list<Thread*>::iterator node;
};

class Cpus {
 public:
  Cpus(const Machine& machine, EventLog& log);

  // It begins Blocked.
  void add(Thread& thread);
  // The thread, which is running, next acts at `when`.
  void runUntil(Thread& thread, Time when) { plan(thread, when); }
  // It gives up its CPU until `when`, which may be kForever.
  void block(Thread& thread, Time now, Time when);
  // Brings a blocked thread's wake-up forward to `when`.
  void wake(Thread& thread, Time when);
  // Makes a thread that is using the CPU act no later than `when`. Returns the CPU time that this cuts off.
  Duration interrupt(Thread& thread, Time when);
  Duration usedUntil(Time now);
  [[nodiscard]] bool anyIdle() const { return running_.size() < cpus_; }

  // When step() is next needed, or kForever.
  [[nodiscard]] Time nextDue() const {
    return agenda_.empty() ? upkeep_ : std::min(upkeep_, agenda_.top().when());
  }
  // Carries out what is due then. Returns the thread that is to act now, if there is one.
  Thread* step();

 private:
  struct Entry {
    __uint128_t key;  // when, then a sequence number
    Thread* thread;
    [[nodiscard]] Time when() const { return static_cast<Time>(key >> 64); }
    void placeAt(std::size_t index) const { thread->place = index; }
  };

  void plan(Thread& thread, Time when);
  void unplan(Thread& thread);
  [[nodiscard]] Time plannedFor(const Thread& thread) const { return agenda_.at(thread.place).when(); }
  void move(Thread& thread, Thread::State state, bool front = false);
  std::list<Thread*>& listOf(Thread::State state);

  void admit(Thread& thread, Time now);
  void deschedule(Thread& thread, Time now, bool front);
  void fillCpus(Time now);
  void show(Thread& thread, Time now, bool off);
  void account(Time now);
  void use(__int128_t time);
  void doUpkeep(Time now);
  void planUpkeep(Time now);

  const std::size_t cpus_;
  const Duration slice_;
  const Duration sleepCost_;
  const Duration period_;
  const Duration budget_;  // of CPU time in a period; 0 for no quota
  EventLog& log_;

  QuadHeap<Entry> agenda_;
  std::uint64_t planned_ = 0;
  std::list<Thread*> blocked_;
  std::list<Thread*> running_;  // longest first
  std::list<Thread*> waiting_;
  Time upkeep_ = kForever;  // the end of a slice, of the budget or of a frozen period
  Time accounted_ = 0;
  Time periodEnd_;
  Duration used_ = 0;  // in this period
  __int128_t usedInAll_ = 0;
  bool throttled_ = false;
};

}  // namespace gmpsim::sim
