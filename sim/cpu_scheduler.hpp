// The simulated operating system's scheduler: which thread has which CPU, in virtual time.
//
// Go's scheduler assumes that an M which is awake is running. It is not when threads outnumber CPUs, or when
// a quota has been spent, and the M then stands still with its P and whatever locks it holds. This supplies
// that.
//
// A thread says when it will next act, and is put on the agenda for then. If it loses its CPU first, it is
// taken off, and keeps the CPU time that it still needs; that is planned again once it has a CPU.
//   - A thread that wakes gets a CPU at once: an idle one, or else the one that has gone longest without a
//     switch. Linux likewise favours a thread that has slept.
//   - Threads that wait for a CPU take turns by time slices.
//   - While the quota is throttled, every thread waits.
#pragma once

#include <deque>
#include <list>

#include "core/trace/event_log.hpp"
#include "sim/agenda.hpp"
#include "sim/cpu_quota.hpp"

namespace gmpsim::sim {

struct Thread;

struct Cpu {
  std::uint32_t id = 0;
  Thread* thread = nullptr;
  Time since = 0;  // when that thread got it
};

// Anything that uses a CPU. It begins Blocked, and must keep its address.
struct Thread : AgendaItem {
  enum class State : std::uint8_t { Blocked, Running, Waiting };

  MId tracedAs = kNoM;           // the trace shows only the threads that are Ms
  State state = State::Blocked;  // Waiting is for a CPU
  bool shownOff = false;         // the trace says that it is descheduled
  Duration owed = 0;             // while Waiting: the CPU time that it needs before it next acts
  std::list<Cpu>::iterator cpu;  // while Running
};

class CpuScheduler {
 public:
  CpuScheduler(const Machine& machine, EventLog& log);

  // The thread, which is running, next acts at `when`.
  void runUntil(Thread& thread, Time when) { agenda_.plan(thread, when); }
  // It gives up its CPU until `when`, which may be kForever.
  void block(Thread& thread, Time now, Time when);
  // Brings a blocked thread's wake-up forward to `when`.
  void wake(Thread& thread, Time when);
  // Makes a thread that is using the CPU act no later than `when`. Returns the CPU time that this cuts off.
  Duration interrupt(Thread& thread, Time when);
  // The CPU time of all threads.
  Duration usedUntil(Time now);
  [[nodiscard]] bool anyIdle() const { return !idle_.empty(); }

  // When step() is next needed, or kForever.
  [[nodiscard]] Time nextDue() const {
    return agenda_.empty() ? nextTick_ : std::min(nextTick_, agenda_.firstDue());
  }
  // Carries out what is due then. Returns the thread that is to act now, if there is one.
  Thread* step();

 private:
  void takeCpu(Thread& thread, Time now);
  void releaseCpu(Thread& thread, Thread::State next);
  void admit(Thread& thread, Time now);
  // Takes the CPU from the thread that has had its own the longest, and gives that thread.
  Thread& deschedule(Time now);
  void fillCpus(Time now);
  void show(Thread& thread, Time now, bool off);
  void account(Time now);
  void use(__int128_t time);
  void tick(Time now);
  void planTick(Time now);

  const std::uint32_t cpuCount_;
  const Duration slice_;
  const Duration sleepCost_;
  EventLog& log_;

  Agenda agenda_;
  CpuQuota quota_;
  std::list<Cpu> busy_;  // the longest without a switch first
  std::list<Cpu> idle_;  // the latest to be left first
  std::deque<Thread*> waiting_;
  Time nextTick_ = kForever;  // the end of a slice, of the budget or of a throttled period
  Time accountedUntil_ = 0;
  __int128_t used_ = 0;
};

}  // namespace gmpsim::sim
