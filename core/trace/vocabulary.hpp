// The identifiers and enumerations that events are made of.
#pragma once

#include <cstdint>

#include "core/base/enum.hpp"

namespace gmpsim {

using GId = std::uint32_t;  // unique in a run; the main goroutine is G1
using MId = std::uint16_t;  // the number of a thread that has exited is used again
using PId = std::uint16_t;
using NameId = std::uint32_t;  // an index into Names; 0 is the empty text
using Fd = std::int32_t;

inline constexpr GId kNoG = 0;
inline constexpr MId kNoM = 0xffff;
inline constexpr PId kNoP = 0xffff;
inline constexpr Fd kNoFd = -1;

// Interrupted is a run stopped from outside, by Ctrl-C or by the explorer at a finding.
GMPSIM_ENUM(Outcome, Finished, Deadlock, Panic, Stalled, Interrupted)
GMPSIM_ENUM(EndReason, MainReturned, Duration, ClientsDone, AllAsleep, NoProgress, ThreadLimit, Exception,
            Cancelled, Finding, EndOfTrace)

GMPSIM_ENUM(GRole, User, GcWorker, System)
GMPSIM_ENUM(GStatus, Dead, Runnable, Running, Waiting, Syscall)
// Handoff is Go's goyield. SyscallExit: back from a system call with no P to be had.
GMPSIM_ENUM(YieldCause, Gosched, Preempted, Handoff, SyscallExit)
// Network, Sync and Unknown are for Go traces, which do not tell more. So is Preempted: the runtime has
// suspended the goroutine, nearly always so that the collector can scan its stack.
GMPSIM_ENUM(WaitReason, NetRead, NetWrite, Sleep, ChanSend, ChanRecv, Select, Mutex, WaitGroup, FdLock,
            FdClose, GcWorkerIdle, GcAssist, GcCycle, WorldLock, System, Network, Sync, Unknown, Preempted,
            Pool, Answer)
GMPSIM_ENUM(ReadyCause, Netpoll, Timer, Deadline, Close, Channel, Mutex, WaitGroup, FdLock, Gc, System,
            ParkRefused, Unknown, Pool, Answer)
GMPSIM_ENUM(PollSite, None, FindRunnable, Blocking, GcIdle, StartTheWorld, Sysmon)
// Blocking is a `syscall` step or a library's blocking call. WaitFd is the wait of the blocking I/O model.
// Cancel is Windows' CancelIoEx.
GMPSIM_ENUM(Call, Blocking, Read, Write, Accept, Connect, Listen, Close, Shutdown, WaitFd, Unknown, Cgo,
            Cancel)
// Deadline and Closed come from the runtime; the others stand for errno values, and Eof for a read of 0.
// Unsolicited ends a client's request, ChannelClosed and ChannelFull a step with jobs, and Timeout either.
// Cancelled is the result of an operation, and FdSetFull that of an fd which is too high for select.
GMPSIM_ENUM(IoError, None, Again, Eof, Reset, BrokenPipe, Refused, Deadline, Closed, Interrupted, Aborted,
            InProgress, NoDescriptors, AddressInUse, Other, Unsolicited, Timeout, ChannelClosed, ChannelFull,
            Cancelled, FdSetFull)

// None is the hands of the M that makes the move. GlobalFront is only a destination.
GMPSIM_ENUM(Queue, None, Runnext, Ring, Global, GlobalFront)
// Kicked: displaced from runnext. Pick: taken to be run. Dump: a dedicated GC worker empties its P.
GMPSIM_ENUM(MoveCause, Go, Ready, Kicked, Yield, Preempted, SyscallExit, Inject, Overflow, Pick, Fairness,
            GlobalBatch, Steal, Resize, Dump)

// Idle is on the idle list. Loose is Go's idle while off that list: on its way from one M to another.
GMPSIM_ENUM(PStatus, Dead, Stopped, Idle, Loose, Running)
GMPSIM_ENUM(PCause, Acquire, Claim, NoWork, Handoff, Retake, LockedThread, StopTheWorld, StartTheWorld,
            Resize)
// Active covers scheduling, spinning, executing, system calls and the blocking poll.
GMPSIM_ENUM(MStatus, Exited, Starting, Active, Parked, LockedWait)
GMPSIM_ENUM(StartCause, Boot, Sysmon, Wakep, Handoff, Inject, StartTheWorld, LockedThread)
// The first four begin spinning, the others end it.
GMPSIM_ENUM(SpinCause, Search, NeedSpinning, Recheck, AfterPoll, FoundWork, GaveUp, WorldStop)
GMPSIM_ENUM(Requester, Sysmon, StopTheWorld, ForEachP, GcWorker, SyscallExit)

// How one pass of findRunnable ended, in the order of its steps (docs/model.md numbers them).
GMPSIM_ENUM(FindOutcome,
            WorldStop,      // 1: the P stops and the M parks
            GcWorker,       // 5
            Fairness,       // 6
            Runnext,        // 8
            Ring,           // 8
            Global,         // 9
            Netpoll,        // 10
            Stolen,         // 11: from a queue, or readied by a stolen timer
            StealRestart,   // 11: it ran a timer or saw a world stop; restart
            IdleGcWorker,   // 12
            StopPending,    // 13: restart
            GlobalLocked,   // 14
            NeedSpinning,   // 15: restart
            RecheckGlobal,  // 18
            RecheckLocal,   // 19: restart
            RecheckGc,      // 20
            BlockInPoller,  // 22: about to block; one of the next three follows
            Polled,         // 22: runs the first G of the list
            PolledNothing,  // 22: restart with a P
            PolledNoP,      // 22: injects the list and parks
            Park)           // 24
GMPSIM_ENUM(StealResult, Nothing, Ring, Runnext, Timer, WorldStop)

GMPSIM_ENUM(Direction, Read, Write, Both)
GMPSIM_ENUM(Word, Nil, Ready, Wait, Parked)
// Open and Reset store nil. Consume is wait step 2, Announce 3, Commit 5 and Resume 7.
GMPSIM_ENUM(WordCause, Open, Reset, Consume, Announce, Commit, Resume, Io, Deadline, Close)
GMPSIM_ENUM(SocketRole, Listener, Accepted, Dialed)
GMPSIM_ENUM(DeadlineOp, Set, Cleared, Expired)
GMPSIM_ENUM(ReadyListOp, Queued, Harvested, Dropped)
// What is done with the set that poll is given. WakeUp is the byte that ends a poll, so that the set can
// change.
GMPSIM_ENUM(SetOp, WakeUp, Added, Armed, Removed, Refused, Passed)
// Started is handed straight to the kernel, and Queued is left in io_uring's submission queue. A poll finds
// it Completed, and it is Ended when its goroutine has the result.
GMPSIM_ENUM(OperationStage, Started, Queued, Cancelling, Completed, Ended)
// Why the submission queue is submitted: a poll is due, none will be while an M is blocked in one, or it is
// full.
GMPSIM_ENUM(SubmitCause, Poll, PollerBlocked, Full)

// The word of a pollDesc on which that call waits.
constexpr Direction directionOf(Call call) {
  return call == Call::Write || call == Call::Connect ? Direction::Write : Direction::Read;
}

// A timer is identified by its kind and its G (Sleep, Select) or its pollDesc (the deadlines).
GMPSIM_ENUM(TimerKind, Sleep, Select, ReadDeadline, WriteDeadline)
// Armed also resets a pending timer. Moved: its P was removed.
GMPSIM_ENUM(TimerOp, Armed, Stopped, Fired, Moved)

GMPSIM_ENUM(StwPhase, Requested, Stopped, Restarted)
GMPSIM_ENUM(StwReason, SweepTermination, MarkTermination, Gomaxprocs, Event, Other)
// Marking and Finished fall inside the first and the second stop.
GMPSIM_ENUM(GcPhase, Started, Marking, Finished, Swept)
GMPSIM_ENUM(GcTrigger, Forced, Heap, Periodic, Unknown)
GMPSIM_ENUM(GcRole, Dedicated, Fractional, Idle, Assist, Sweep)

GMPSIM_ENUM(ChanOp, Send, Recv, Close)
// Starving and Normal are changes of mode. The last four are an RWMutex's, whose writers also report the
// others for the Mutex by which they exclude each other.
GMPSIM_ENUM(MutexOp, Locked, Unlocked, Spin, Starving, Normal, ReadLocked, ReadUnlocked, WriteLocked,
            WriteUnlocked)
GMPSIM_ENUM(PoolOp, Taken, Returned)

GMPSIM_ENUM(ConnPhase, Connecting, Connected, Shutdown, Closed, Reset, Failed)

// How a request or a span ends. A span fails by being cut short, and an unfinished one lasts as long as the
// trace.
GMPSIM_ENUM(Ending, Completed, Failed, Unfinished)

// Named steps at which a scenario can hold an M.
GMPSIM_ENUM(Point,
            BeforeWait,        // EAGAIN has been returned; wait step 1 is next
            BeforeAnnounce,    // between wait steps 1 and 2
            BeforeParkCommit,  // the word holds wait and the G is off its M; the CAS is next
            AfterHarvest,      // a poll has returned events that are not yet applied
            BeforeSteal,       // spinning, before the first round
            BeforeReleaseP,    // before step 13
            BeforeBlockingPoll,
            AfterIdleCount,  // injectglist has counted the idle Ps, and queued nothing yet
            BeforeCancel)    // a deadline or a close has ended the wait for an operation

// Who has the CPU that a thread waits for: another thread of the process, a neighbour, the clients and
// backends, or nobody of the process, because the quota has throttled that CPU.
GMPSIM_ENUM(CpuHolder, Process, Neighbour, Peers, Quota)

// The instructions that scenario programs compile to (workload/scenario/program.hpp).
GMPSIM_ENUM(Op, Cpu, Sleep, Yield, Syscall, Alloc, Gc, Go, Wait, Repeat, RepeatEnd, Choose, Jump, Serve, Dial,
            DialEnd, Read, Write, Close, Deadline, Send, Recv, Select, Lock, Unlock, LockOsThread, Mark, Span,
            SpanEnd, Return, Cgo, Rlock, Runlock, Use, UseEnd, Every, Timeout, TimeoutEnd, Retry, RetryEnd,
            Submit, Work, Await, Task, TaskEnd, Nth, CloseChannel, Range, Retain, RetainEnd, Release, Draw,
            DrawEnd)

// What an M was doing when its turn on the tape began.
GMPSIM_ENUM(TapeOp, Start, SharedOp, Sleep, Wake, Spawn, Relax, Compute, Block, Signal, PollInit, PollControl,
            PollWait, PollEvent, PollBreak, Socket, PollOperation)

// Of one search for work. Only the last takes timers and runnext.
inline constexpr int kStealRounds = 4;

// epoll's event bits, with Linux's values. The other pollers' events are put in the same terms.
namespace mask {
inline constexpr std::uint32_t kIn = 0x1, kOut = 0x4, kErr = 0x8, kHup = 0x10, kReadHup = 0x2000;
}

}  // namespace gmpsim
