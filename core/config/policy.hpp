// The constants and switches of the runtime. Go's versions are presets of them, and `runtime.policy` in a
// scenario overrides single ones. No code compares version numbers.
#pragma once

#include <cstdint>

#include "core/base/enum.hpp"
#include "core/base/limits.hpp"
#include "core/base/time.hpp"

namespace gmpsim {

GMPSIM_ENUM(Profile, Go126, Go117, Go124)  // profileNames() spells them
GMPSIM_ENUM(Trigger, Edge, Level)
GMPSIM_ENUM(IoModel, Netpoll, Blocking, BusyPoll)
GMPSIM_ENUM(Pacer, Runway, Proportional)
GMPSIM_ENUM(PollerKind, Epoll, Kqueue, Iocp, Poll, IoUring)

// Such a poller reports that an operation has been done, where the others report that one could be.
constexpr bool reportsCompletions(PollerKind poller) {
  return poller == PollerKind::Iocp || poller == PollerKind::IoUring;
}
// Linux has neither of these. So they cannot run for real, and their costs are assumed.
constexpr bool isSimulatedOnly(PollerKind poller) {
  return poller == PollerKind::Kqueue || poller == PollerKind::Iocp;
}

// COUNT(member, key, go1.26, go1.17, least, most, description); TIME is the same, in nanoseconds.
// SWITCH(member, key, go1.26, go1.17, description).
// CHOICE(Enum, member, key, go1.26, go1.17, description).
// clang-format off
#define GMPSIM_POLICY(COUNT, TIME, SWITCH, CHOICE) \
  COUNT(ringSize, "ring_size", 256, 256, 2, 4096, "Slots in each P's local run queue") \
  COUNT(fairnessPeriod, "fairness_period", 61, 61, 0, 1'000'000, "A P tries the global run queue first once in this many ticks; 0 is never") \
  COUNT(startTick, "start_tick", 6, 6, 0, 1'000'000, "P0's tick when main begins: what the goroutines of Go's start-up leave once they have parked") \
  SWITCH(runnext, "runnext", true, true, "A started or readied goroutine goes ahead of the local run queue") \
  TIME(timeSlice, "time_slice", 10 * kMillisecond, 10 * kMillisecond, kMicrosecond, 3600 * kSecond, "sysmon asks for preemption after seeing one tick for this long") \
  SWITCH(asyncPreemption, "async_preemption", true, true, "A signal interrupts a computing goroutine; off, it stops only between steps") \
  SWITCH(timerStealing, "timer_stealing", true, true, "A spinning M runs the due timers of busy Ps") \
  SWITCH(mutexHandoffYields, "mutex_handoff_yields", true, true, "A goroutine that unlocks a starving Mutex yields to the waiter; off, it is Go before 1.14") \
  COUNT(threadLimit, "thread_limit", 10'000, 10'000, 2, limits::kThreads, "More threads than this end the run in a panic") \
  CHOICE(PollerKind, poller, "poller", Epoll, Epoll, "What netpoll asks the kernel with") \
  COUNT(pollBatch, "poll_batch", 128, 128, 1, 4096, "Events taken by one poll; with kqueue and iocp it is 64 unless it is given") \
  COUNT(fdSetSize, "fd_set_size", 0, 0, 0, limits::kDescriptors, "With poll: an fd of this number or above is refused, as select refuses 1024; 0 is no limit") \
  SWITCH(scanWithoutWaiting, "scan_without_waiting", false, false, "With poll: a poll that may not wait scans the set; off, it returns nothing, as Go's does on AIX") \
  SWITCH(iocpTimer, "iocp_timer", true, false, "With iocp: a high-resolution timer ends a wait of under a millisecond") \
  COUNT(submitBatch, "submit_batch", 32, 32, 1, 4096, "With io_uring: this many queued entries are submitted without waiting for a poll") \
  TIME(sysmonPollAge, "sysmon_poll_age", 10 * kMillisecond, 10 * kMillisecond, kMicrosecond, 3600 * kSecond, "sysmon polls when nobody has for this long") \
  SWITCH(pollWork, "poll_work", true, true, "Idle GC workers poll the network") \
  CHOICE(Trigger, trigger, "trigger", Edge, Edge, "How sockets are registered with epoll or kqueue") \
  CHOICE(IoModel, ioModel, "io_model", Netpoll, Netpoll, "On EAGAIN a goroutine parks, blocks its thread, or yields and tries again") \
  SWITCH(readyWithoutWaiter, "ready_without_waiter", true, true, "Guard: an I/O event turns pdNil into pdReady") \
  SWITCH(recheckBeforePark, "recheck_before_park", true, true, "Guard: a waiter looks at close and deadline again after announcing itself") \
  SWITCH(recheckAfterSpinning, "recheck_after_spinning", true, true, "Guard: an M that stops spinning looks at every queue and timer again") \
  SWITCH(needSpinning, "need_spinning", true, false, "Guard: a waker that finds no idle P tells the next M not to give its P up") \
  SWITCH(wakeAfterInject, "wake_after_inject", true, false, "Guard: injectglist ends with wakep") \
  SWITCH(fdSequence, "fd_sequence", true, false, "Guard: an event for an earlier user of a pollDesc is dropped") \
  SWITCH(breakPollerForTimer, "break_poller_for_timer", true, true, "Guard: an earlier timer interrupts the blocked poller") \
  SWITCH(recheckAfterCancel, "recheck_after_cancel", true, true, "Guard: a goroutine that has cancelled an operation looks whether it completed first") \
  SWITCH(restartFromTop, "restart_from_top", true, false, "A restarted search considers GC workers and the fairness tick again") \
  SWITCH(exactWaiters, "exact_waiters", true, false, "I/O wake-ups are subtracted from netpollWaiters") \
  SWITCH(oneNonblockingPoller, "one_nonblocking_poller", true, false, "One M at a time makes findRunnable's non-blocking poll") \
  SWITCH(recheckGlobal, "recheck_global", true, false, "The look after spinning includes the global run queue") \
  SWITCH(wakeAfterYield, "wake_after_yield", true, false, "Gosched and preemption end with wakep") \
  SWITCH(stoppedKeepsPlace, "stopped_keeps_place", true, false, "A goroutine preempted for a world stop goes to runnext, not the global run queue") \
  COUNT(pollCacheBlock, "poll_cache_block", 8, 17, 1, 4096, "pollDescs allocated at a time") \
  SWITCH(wakeForEveryTimer, "wake_for_every_timer", false, true, "Every new timer wakes the poller, not only a P's earliest") \
  SWITCH(independentStride, "independent_stride", true, false, "The stride of a steal round does not follow from its first victim") \
  SWITCH(restartKeepsThreads, "restart_keeps_threads", true, false, "Starting the world gives Ps their previous Ms and due GC workers, and stacks the highest idle P on top") \
  SWITCH(capIdleWorkers, "cap_idle_workers", true, false, "Idle GC workers leave room for the dedicated ones") \
  SWITCH(enlistWakesP, "enlist_wakes_p", true, false, "New mark work wakes an idle P before it preempts a busy one") \
  CHOICE(Pacer, pacer, "pacer", Runway, Proportional, "How the heap size that starts a cycle is chosen") \
  COUNT(markCostPercent, "mark_cost_percent", 100, 239, 1, 100'000, "Marking time, as a share of the cost table's") \
  COUNT(sweepBatch, "sweep_batch", 10, 1, 1, 1'000'000, "Spans that the sweeper does before it considers yielding") \
  SWITCH(quotaAware, "quota_aware", true, false, "The default GOMAXPROCS follows the cgroup quota")
// clang-format on

// Go's start-up leaves this many threads: main's, sysmon, and two that sleep until a P needs one. The runtime
// makes each of those two when it is first used, and charges only for waking it.
inline constexpr std::int64_t kThreadsAtStart = 4;

struct Policy {
#define GMPSIM_NUMBER(member, key, value, ...) std::int64_t member = value;
#define GMPSIM_SWITCH(member, key, value, ...) bool member = value;
#define GMPSIM_CHOICE(Enum, member, key, value, ...) Enum member = Enum::value;
  GMPSIM_POLICY(GMPSIM_NUMBER, GMPSIM_NUMBER, GMPSIM_SWITCH, GMPSIM_CHOICE)
#undef GMPSIM_NUMBER
#undef GMPSIM_SWITCH
#undef GMPSIM_CHOICE

  bool operator==(const Policy&) const = default;
};

// Whether a poll that may not wait returns nothing, without asking the kernel.
constexpr bool pollsOnlyWhenIdle(const Policy& policy) {
  return policy.poller == PollerKind::Poll && !policy.scanWithoutWaiting;
}

// Whether such a poll is a system call. io_uring's completions are read from shared memory.
constexpr bool asksKernelWithoutWaiting(const Policy& policy) {
  return policy.poller != PollerKind::IoUring && !pollsOnlyWhenIdle(policy);
}

// With `iocp_timer`, a wait with a timeout detaches the timer from the port, sets it, and attaches it again.
inline constexpr std::int64_t kCallsForIocpTimer = 3;

// The size of the array that Go hands to that poller.
constexpr std::int64_t usualPollBatch(PollerKind poller) {
  constexpr std::int64_t kOfKqueueAndIocp = 64;
  return poller == PollerKind::Kqueue || poller == PollerKind::Iocp ? kOfKqueueAndIocp : Policy().pollBatch;
}

// Go 1.24 is close to 1.26, so only its differences are listed.
constexpr Policy presetOfGo124() {
  Policy policy;
  policy.oneNonblockingPoller = false;
  policy.stoppedKeepsPlace = false;
  policy.pollCacheBlock = 14;
  policy.restartKeepsThreads = false;
  policy.enlistWakesP = false;
  policy.markCostPercent = 152;  // the geometric mean over four shapes of heap, which gave 83 to 255
  policy.quotaAware = false;
  return policy;
}

constexpr Policy presetOf(Profile profile) {
  if (profile == Profile::Go124) return presetOfGo124();
  Policy policy;
  if (profile == Profile::Go126) return policy;
#define GMPSIM_VALUE(member, key, current, old, ...) policy.member = old;
#define GMPSIM_CHOICE(Enum, member, key, current, old, ...) policy.member = Enum::old;
  GMPSIM_POLICY(GMPSIM_VALUE, GMPSIM_VALUE, GMPSIM_VALUE, GMPSIM_CHOICE)
#undef GMPSIM_VALUE
#undef GMPSIM_CHOICE
  return policy;
}

}  // namespace gmpsim
