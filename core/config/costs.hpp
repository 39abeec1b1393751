// What each operation costs in virtual time. The defaults were measured with Go 1.26 on a two-CPU virtual
// machine; `gmpsim calibrate` measures another, and `machine.costs` in a scenario overrides entries.
#pragma once

#include "core/base/time.hpp"

namespace gmpsim {

// COST(member, key, nanoseconds, description). Every entry is at least 1 ns, so that time cannot stand still.
// clang-format off
#define GMPSIM_COSTS(COST) \
  COST(gosched, "gosched", 118, "A switch from one goroutine to another") \
  COST(channelHandoff, "channel_handoff", 204, "A send, a receive and the switch between them") \
  COST(channel, "channel", 20, "A send or a receive that meets no other goroutine") \
  COST(go, "go", 102, "A go statement") \
  COST(step, "step", 5, "A scenario step that does nothing else") \
  COST(mutex, "mutex", 5, "An uncontended Lock or Unlock") \
  COST(mutexSpin, "mutex_spin", 750, "One turn of a goroutine spinning on a Mutex") \
  COST(stealVisit, "steal_visit", 15, "A look at another P's queue") \
  COST(cacheLine, "cache_line", 40, "Changing a word that another CPU changed last") \
  COST(lockTransfer, "lock_transfer", 68, "The same for a lock of the runtime, and the data that it guards") \
  COST(timer, "timer", 60, "Arming or firing a timer") \
  COST(syscall, "syscall", 207, "A bare system call") \
  COST(syscallEntry, "syscall_entry", 28, "entersyscall and exitsyscall") \
  COST(epollEmpty, "epoll_empty", 150, "epoll_wait(0) with no event") \
  COST(epollEvent, "epoll_event", 271, "Each event that epoll_wait returns") \
  COST(pollCall, "poll_call", 250, "poll with an empty set") \
  COST(pollScan, "poll_scan", 72, "Each socket of the set, each time that poll looks at it") \
  COST(pollWait, "poll_wait", 103, "Each socket whose wait queue poll joins, and leaves again") \
  COST(pollCold, "poll_cold", 100, "What cold caches add for each socket, when poll has slept for 10 ms") \
  COST(uringEnter, "uring_enter", 250, "io_uring_enter, apart from its entries") \
  COST(uringEntry, "uring_entry", 150, "Each entry that it submits, apart from the read or write itself") \
  COST(uringRetry, "uring_retry", 820, "What an operation of io_uring adds if it has to wait for its socket") \
  COST(kqueueEmpty, "kqueue_empty", 150, "Assumed, as epoll's: kevent with no event") \
  COST(kqueueEvent, "kqueue_event", 271, "Assumed, as epoll's: each event that kevent returns") \
  COST(iocpEmpty, "iocp_empty", 150, "Assumed, as epoll's: GetQueuedCompletionStatusEx with no packet") \
  COST(iocpPacket, "iocp_packet", 271, "Assumed, as epoll's: each completion packet that it returns") \
  COST(read, "read", 671, "A small read") \
  COST(readAgain, "read_again", 341, "A read, write or accept that gives EAGAIN") \
  COST(write, "write", 3'705, "A small write") \
  COST(writeWake, "write_wake", 9'000, "What a write adds when it has to wake the other end") \
  COST(coldCaches, "cold_caches", 8'000, "What cold caches add to a thread's first exchange on a socket after it has slept for 1 ms") \
  COST(copyPerMib, "copy_per_mib", 50'000, "Each MiB that a read or write moves") \
  COST(accept, "accept", 3'500, "Accepting a connection, and registering it with the poller") \
  COST(connect, "connect", 20'000, "socket and connect") \
  COST(socketSetup, "socket_setup", 2'700, "The getsockname and five setsockopt calls that Go makes for each connection") \
  COST(close, "close", 8'000, "Closing a connection") \
  COST(futexWakeCall, "futex_wake_call", 7'500, "Waking a thread onto another CPU, for the waker") \
  COST(futexWakeDelay, "futex_wake_delay", 33'500, "The same, until that thread runs, if its CPU has been idle for 1 ms") \
  COST(warmWakeDelay, "warm_wake_delay", 19'000, "The same, if its CPU has only just gone idle") \
  COST(threadSleep, "thread_sleep", 12'000, "The CPU time that a thread uses to block and to resume after 1 ms") \
  COST(coolingTime, "cooling_time", 10'000'000, "The idle time beyond which waking a CPU, and its cold caches, cost no more") \
  COST(timerInterrupt, "timer_interrupt", 14'000, "What a timeout adds to that") \
  COST(threadSwitch, "thread_switch", 2'300, "Waking a thread onto a busy CPU") \
  COST(epollWakeDelay, "epoll_wake_delay", 40'000, "From a socket event until a thread blocked in the poller runs") \
  COST(wakeJitter, "wake_jitter", 10'000, "How much the two wake delays vary: the mean of an exponential part, which leaves their medians as they are") \
  COST(wakeTail, "wake_tail", 45'000, "What one wake-up in a hundred takes beyond that. One in a thousand takes ten times as much") \
  COST(signalCall, "signal_call", 8'000, "A preemption signal, for the sender") \
  COST(signalDelay, "signal_delay", 15'000, "The same, until it lands") \
  COST(threadCreate, "thread_create", 20'000, "Creating a thread") \
  COST(sleepSlack, "sleep_slack", 78'000, "How late a sleep of microseconds ends") \
  COST(longSleepSlack, "long_sleep_slack", 185'000, "How late a sleep of 5 ms or more ends") \
  COST(osSlice, "os_slice", 4'000'000, "The kernel's tick, and so the turn of each of two busy threads on one CPU") \
  COST(markPerMib, "mark_per_mib", 680'000, "Marking a MiB of pointer-rich heap") \
  COST(stackScan, "stack_scan", 600, "Scanning a goroutine's stack, however little it holds") \
  COST(stackScanPerMib, "stack_scan_per_mib", 440'000, "Each MiB that stacks have in use") \
  COST(sweepSpan, "sweep_span", 200, "Sweeping an 8 KiB span") \
  COST(sweepContention, "sweep_contention", 360, "What that takes more while another thread sweeps: nine changes of words that they share") \
  COST(allocPerMib, "alloc_per_mib", 250'000, "Allocating a MiB in objects of 1 KiB, and freeing it later") \
  COST(allocObject, "alloc_object", 11, "Each object more or less than that MiB has") \
  COST(clearPerMib, "clear_per_mib", 110'000, "Allocating a MiB in objects of over 32 KiB") \
  COST(freshHeapPerMib, "fresh_heap_per_mib", 550'000, "The page faults for each MiB by which the heap outgrows the memory that it has used before") \
  COST(sweepTermination, "sweep_termination", 29'000, "The work inside a cycle's first stop") \
  COST(markTermination, "mark_termination", 7'000, "The work inside its second")
// clang-format on

// The sleep for which `poll_cold` is given. A shorter one costs its share of that, and a longer one no more.
inline constexpr Duration kPollCoolingTime = 10 * kMillisecond;

struct Costs {
#define GMPSIM_COST(member, key, value, description) Duration member = value;
  GMPSIM_COSTS(GMPSIM_COST)
#undef GMPSIM_COST

  bool operator==(const Costs&) const = default;
};

}  // namespace gmpsim
