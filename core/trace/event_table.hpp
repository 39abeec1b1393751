// Every kind of event, with its fields. The C++ structs, the JSON form and the checks made on reading a
// file all come from this table. Kinds are stored by number: add new ones at the end.
//
// EVENT(Name, FIELD(type, name, bits)...). An event has at most 120 bits of fields, beside the common ones:
//   t  when it happened;
//   m  the M that did it, or none for the kernel and the clients;
//   p  the P which that M holds, unless the row says otherwise;
//   g  the goroutine that the row speaks of.
// An event is written at once after the atomic step that it reports, so the order of a trace is a true order.
#pragma once

// clang-format off
#define GMPSIM_EVENTS(EVENT, FIELD) \
  /* The last event. A trace without it is partial. `cpu` is what all threads used, or 0 if it is not known. */ \
  EVENT(RunEnd, FIELD(Outcome, outcome, 8) FIELD(EndReason, reason, 8) FIELD(Name, message, 32) FIELD(Span, cpu, 64)) \
  /* GOMAXPROCS, at the start and whenever it changes. PState events for the added or removed Ps follow. */ \
  /* In the first, `tick` is the schedtick that Go's start-up has left on P0; other Ps begin at 0. */ \
  EVENT(Procs, FIELD(Count, count, 16) FIELD(Count, tick, 32)) \
  \
  /* dead to runnable. `index` is its place in its go step, or in accept order. */ \
  EVENT(GCreate, FIELD(GRole, role, 8) FIELD(G, parent, 32) FIELD(Name, name, 32) FIELD(Count, index, 32)) \
  /* runnable to running, on m and p. The P's schedtick rises unless `inherit`. */ \
  EVENT(GRun, FIELD(Flag, inherit, 8)) \
  /* running to runnable; g leaves its M. */ \
  EVENT(GYield, FIELD(YieldCause, cause, 8)) \
  /* running to waiting; g leaves its M. `fd` is set for waits on a socket, `name` for a channel or mutex. */ \
  EVENT(GPark, FIELD(WaitReason, reason, 8) FIELD(Descriptor, fd, 24) FIELD(Name, name, 32)) \
  /* waiting to runnable. `by` is the goroutine running on m, if any. */ \
  EVENT(GReady, FIELD(ReadyCause, cause, 8) FIELD(PollSite, site, 8) FIELD(G, by, 32)) \
  /* running to syscall; g stays on its M, and the P stays attached. */ \
  EVENT(GSyscall, FIELD(Call, call, 8) FIELD(Descriptor, fd, 24)) \
  /* syscall to running, with or without a P. `value` is the bytes moved, or the new fd. */ \
  EVENT(GSysret, FIELD(Call, call, 8) FIELD(Descriptor, fd, 24) FIELD(IoError, error, 8) FIELD(Count, value, 32)) \
  /* running to dead. */ \
  EVENT(GExit, ) \
  /* g and m are tied together, or untied; g's exit unties them too. */ \
  EVENT(GLockThread, FIELD(Flag, locked, 8)) \
  /* Go traces only: g was in `status` when the trace began. m is its thread if it is running or in a syscall. */ \
  EVENT(GExisting, FIELD(GRole, role, 8) FIELD(GStatus, status, 8) FIELD(Name, name, 32)) \
  /* Go traces only: the call stack of g at the event before this one, a frame a line, innermost first. */ \
  /* After a GCreate or a GReady, g is the goroutine that started or woke the other. */ \
  EVENT(GStack, FIELD(Name, stack, 32)) \
  \
  /* g leaves the head of one queue, joins the tail of another, or both. `from` belongs to `owner`, `to` to p. */ \
  EVENT(QueueMove, FIELD(Queue, from, 8) FIELD(Queue, to, 8) FIELD(MoveCause, cause, 8) FIELD(P, owner, 16)) \
  /* Announces the moves of an Overflow, GlobalBatch, Inject, Resize or Dump: `count` goroutines, having seen a */ \
  /* source of `seen`. For Inject, `seen` is the number of idle Ps read. Overflow moves each G of the ring twice: */ \
  /* into the M's hands, then, under the lock, to the global queue. */ \
  EVENT(Batch, FIELD(MoveCause, cause, 8) FIELD(Count, seen, 32) FIELD(Count, count, 32)) \
  /* The end of a whole steal search, in `round` (1 to 4). The moves of the `taken` goroutines follow. */ \
  EVENT(Steal, FIELD(StealResult, result, 8) FIELD(Count, round, 8) FIELD(P, victim, 16) FIELD(Count, seen, 16) \
        FIELD(Count, taken, 16) FIELD(Count, visits, 16)) \
  /* The end of one pass of findRunnable, with the values that it last read; g is its pick. Values that the */ \
  /* pass did not get to are zero, and counts stop at their field's largest value. */ \
  EVENT(Find, FIELD(FindOutcome, outcome, 8) FIELD(Count, tick, 32) FIELD(Count, global, 22) \
        FIELD(Count, waiters, 22) FIELD(Count, spinning, 11) FIELD(Count, idle, 11) \
        FIELD(Flag, ranTimers, 1)     /* step 3 fired a timer */ \
        FIELD(Flag, skippedTop, 1)    /* steps 5 and 6 were left out: see the policy restart_from_top */ \
        FIELD(Flag, marking, 1) \
        FIELD(Flag, pollerExists, 1) \
        FIELD(Flag, pollerBlocked, 1) /* lastpoll was 0 */ \
        FIELD(Flag, polled, 1)        /* step 10 called netpoll */ \
        FIELD(Flag, wasSpinning, 1)   /* on reaching step 11 */ \
        FIELD(Flag, searched, 1)      /* step 11 tried to steal */ \
        FIELD(Flag, timerPending, 1)  /* pollUntil was not 0 */ \
        FIELD(Flag, brokePoller, 1))  /* step 23 */ \
  \
  /* p is the P that changes. A P that becomes Running is attached to m; in any other status it has no M. */ \
  EVENT(PState, FIELD(PStatus, from, 8) FIELD(PStatus, to, 8) FIELD(PCause, cause, 8)) \
  /* m creates or signals `target` (Exited, Parked or LockedWait to Starting), leaving it the Loose P `given`. */ \
  /* M0 starts itself. */ \
  EVENT(MStart, FIELD(M, target, 16) FIELD(P, given, 16) FIELD(StartCause, cause, 8) FIELD(Flag, spinning, 8) \
        FIELD(Flag, created, 8)) \
  /* Every other change of m's status. */ \
  EVENT(MState, FIELD(MStatus, from, 8) FIELD(MStatus, to, 8)) \
  /* m begins or ends spinning. For Search, `spinning` and `idle` are the values that its guard read. */ \
  EVENT(MSpin, FIELD(SpinCause, cause, 8) FIELD(Count, spinning, 16) FIELD(Count, idle, 16)) \
  /* sysmon's sleep between rounds changes to `delay`; or it begins a `deep` sleep of at most that long. */ \
  EVENT(Sysmon, FIELD(Flag, deep, 8) FIELD(Span, delay, 48)) \
  /* m asks g, last seen running on p, to stop. `age` is how long sysmon has seen that tick. */ \
  EVENT(Preempt, FIELD(Requester, by, 8) FIELD(Span, age, 48)) \
  /* m takes p from g's system call; the PState follows. For sysmon, the values that decided it: `queued` local */ \
  /* work, `spare` spinning Ms and idle Ps, an `overdue` slice, and how long it has seen the call. */ \
  EVENT(Retake, FIELD(Requester, by, 8) FIELD(Flag, queued, 4) FIELD(Flag, overdue, 4) FIELD(Count, spare, 16) \
        FIELD(Span, age, 48)) \
  /* The scenario holds m at a named step. */ \
  EVENT(Hold, FIELD(Point, point, 8) FIELD(Span, duration, 48)) \
  /* `owner` has the timer in its heap. `round` is the steal round in which another P's M fired it, else 0. */ \
  EVENT(Timer, FIELD(TimerOp, op, 4) FIELD(TimerKind, timer, 4) FIELD(Count, round, 8) FIELD(P, owner, 16) \
        FIELD(Count, pd, 24) FIELD(Instant, when, 64)) \
  \
  /* The poller is created, with what carries its break. */ \
  EVENT(PollInit, ) \
  /* m, the blocking poller, begins to wait. `timeoutMs` is -1 for none, `until` 0 for no timer. A poller */ \
  /* that takes nanoseconds waits until `until`, and its `timeoutMs` is rounded up. */ \
  EVENT(PollBlock, FIELD(Signed, timeoutMs, 32) FIELD(Instant, until, 64)) \
  /* A poll returns `events` socket events after `took`; a PollEvent for each follows. */ \
  EVENT(Poll, FIELD(PollSite, site, 8) FIELD(Count, events, 16) FIELD(Flag, sawBreak, 4) FIELD(Flag, interrupted, 4) \
        FIELD(Span, took, 48)) \
  /* One harvested event, tagged `tag`, as the pollDesc's fdseq is read. It is dropped unless `accepted`. */ \
  EVENT(PollEvent, FIELD(Descriptor, fd, 24) FIELD(Count, pd, 24) FIELD(Mask, mask, 16) FIELD(Count, tag, 24) \
        FIELD(Flag, accepted, 8)) \
  /* netpollBreak; it tells the kernel only if `sent`. The break is pending until a blocking Poll sees it. */ \
  EVENT(PollBreak, FIELD(Flag, sent, 8)) \
  /* A pollDesc leaves the cache for `fd`, `reused` if it has served before. */ \
  EVENT(PdOpen, FIELD(Descriptor, fd, 24) FIELD(Count, pd, 24) FIELD(Count, seq, 24) FIELD(SocketRole, role, 8) \
        FIELD(Flag, reused, 8)) \
  /* rg or wg changes. g is the goroutine that waits, or that the word held. */ \
  EVENT(PdWord, FIELD(Descriptor, fd, 24) FIELD(Count, pd, 24) FIELD(Direction, direction, 8) FIELD(Word, from, 8) \
        FIELD(Word, to, 8) FIELD(WordCause, cause, 8)) \
  EVENT(PdDeadline, FIELD(Descriptor, fd, 24) FIELD(Count, pd, 24) FIELD(Direction, direction, 4) \
        FIELD(DeadlineOp, op, 4) FIELD(Instant, when, 64)) \
  /* `closing` is published. */ \
  EVENT(PdEvict, FIELD(Descriptor, fd, 24) FIELD(Count, pd, 24)) \
  /* The fd has left the poller, fdseq becomes `seq`, and the pollDesc goes back to the cache. A Close call follows. */ \
  EVENT(PdFree, FIELD(Descriptor, fd, 24) FIELD(Count, pd, 24) FIELD(Count, seq, 24)) \
  \
  /* g stops and restarts the world. At Stopped, `straggler` is the goroutine that last gave up a P, if any. */ \
  EVENT(Stw, FIELD(StwPhase, phase, 8) FIELD(StwReason, reason, 8) FIELD(G, straggler, 32) FIELD(Name, name, 32)) \
  /* `dedicated` and `fractionalPermille` are the worker quotas, known from Marking on. */ \
  EVENT(Gc, FIELD(GcPhase, phase, 8) FIELD(GcTrigger, trigger, 8) FIELD(Count, cycle, 32) \
        FIELD(Count, dedicated, 16) FIELD(Count, fractionalPermille, 16)) \
  /* g begins or ends work for the collector. An assist lasts until its debt is paid, so g may park inside it. */ \
  EVENT(GcWork, FIELD(GcRole, role, 8) FIELD(Flag, begin, 8)) \
  EVENT(Heap, FIELD(Bytes, bytes, 56) FIELD(Bytes, goal, 56)) \
  /* A value enters (Send) or leaves (Recv) a channel, which then buffers `length`. A value handed straight */ \
  /* over gives a Send and a Recv, one of them with the parked goroutine as g. */ \
  EVENT(Chan, FIELD(ChanOp, op, 8) FIELD(Count, channel, 32) FIELD(Name, name, 32) FIELD(Count, length, 32)) \
  EVENT(Mutex, FIELD(MutexOp, op, 8) FIELD(Count, mutex, 32) FIELD(Name, name, 32)) \
  \
  /* g begins a scenario program. `id` is the same in every run of that workload and seed. If `serves`, g was */ \
  /* started for the client `connection`; otherwise it is its parent's `ordinal`-th child. */ \
  EVENT(Actor, FIELD(Flag, serves, 8) FIELD(Count, connection, 24) FIELD(Count, ordinal, 24) FIELD(Hash, id, 64)) \
  /* g completes the instruction at `pc`. `value` is the bytes moved, the time or size drawn, the count started */ \
  /* or the branch taken. Repeat, Jump, Span, Task and the ends of blocks are not reported; Serve */ \
  /* only if it fails; Return once as the program ends, with the error that cut it short. */ \
  EVENT(Step, FIELD(Op, op, 8) FIELD(IoError, error, 8) FIELD(Count, pc, 32) FIELD(Count, value, 56)) \
  EVENT(Mark, FIELD(Name, label, 32) FIELD(Count, index, 32)) \
  EVENT(SpanBegin, FIELD(Name, label, 32)) \
  /* Ends g's innermost span. One that an error cut short is not `complete`. */ \
  EVENT(SpanEnd, FIELD(Name, label, 32) FIELD(Flag, complete, 8) FIELD(Span, duration, 56)) \
  /* g has accepted the client `connection` as `fd`. Connections are numbered through all groups, in order. */ \
  EVENT(Accepted, FIELD(Count, connection, 24) FIELD(Descriptor, fd, 24)) \
  \
  /* These come from outside the runtime, and have no M, as far as Quiescent. */ \
  EVENT(Conn, FIELD(Count, connection, 24) FIELD(Count, group, 16) FIELD(ConnPhase, phase, 8)) \
  /* A request was due `late` ago. That time tells it from the others of its connection, which arrive in order. */ \
  EVENT(RequestStart, FIELD(Count, connection, 24) FIELD(Count, group, 16) FIELD(Span, late, 56)) \
  /* Its last byte is in the server's kernel. In a real run this is the time at which the client sent it. */ \
  EVENT(RequestArrive, FIELD(Count, connection, 24) FIELD(Bytes, bytes, 32) FIELD(Bytes, reply, 32)) \
  /* The client has the whole reply, or has given up with `error`. */ \
  EVENT(RequestDone, FIELD(Count, connection, 24) FIELD(Count, group, 16) FIELD(IoError, error, 8) \
        FIELD(Span, latency, 56)) \
  /* Simulated kernel only: `fd` joins or leaves epoll's ready list. */ \
  EVENT(ReadyList, FIELD(Descriptor, fd, 24) FIELD(ReadyListOp, op, 8)) \
  /* Simulated kernel only: `thread` could run but has no CPU, or has one again. */ \
  EVENT(Descheduled, FIELD(M, thread, 16) FIELD(Flag, off, 8)) \
  /* Simulated kernel only: the quota throttles a first CPU, or lets the last one go. In a trace with no */ \
  /* CpuWait for the quota, it freezes every thread, and no Descheduled says so. */ \
  EVENT(Throttle, FIELD(Flag, on, 8)) \
  /* Explorer only: what epoll would say of `fd` now. One for each ready socket comes before Quiescent. */ \
  EVENT(FdLevel, FIELD(Descriptor, fd, 24) FIELD(Mask, mask, 16)) \
  /* Explorer only: every M is blocked or in user work, and no wake-up is in flight. */ \
  EVENT(Quiescent, ) \
  /* Recorded runs only: m takes its turn, with the input `value`, after `sharedOps` of the turn before. */ \
  EVENT(Tape, FIELD(TapeOp, op, 8) FIELD(Count, sharedOps, 24) FIELD(Count, extra, 24) FIELD(Hash, value, 64)) \
  \
  /* For a client that is told where replies end: the next one does once g's connection has carried `written` */ \
  /* bytes. The RequestArrive of such a client has a `reply` of kReportedReply. */ \
  EVENT(Reply, FIELD(Count, connection, 24) FIELD(Bytes, written, 56)) \
  \
  /* Go traces only, as far as Served, but for tasks. g, whose code had not been seen, has this role and name. */ \
  EVENT(GNamed, FIELD(GRole, role, 8) FIELD(Name, name, 32)) \
  /* What g, which was waiting when the trace began, waits for. */ \
  EVENT(GWaiting, FIELD(WaitReason, reason, 8)) \
  /* g begins a task, as a part of the task `parent` or of none (0). Any goroutine may end it. */ \
  EVENT(TaskBegin, FIELD(Count, task, 32) FIELD(Count, parent, 32) FIELD(Name, label, 32)) \
  EVENT(TaskEnd, FIELD(Count, task, 32) FIELD(Name, label, 32) FIELD(Span, duration, 56)) \
  /* The CPU profiler finds m at `stack`, running g if it has one. */ \
  EVENT(CpuSample, FIELD(Name, stack, 32)) \
  /* The time of day at `t`, in nanoseconds since 1970 began in UTC. */ \
  EVENT(WallClock, FIELD(Hash, unixNanos, 64)) \
  /* m is the kernel's thread `tid`. */ \
  EVENT(ThreadId, FIELD(Count, tid, 56)) \
  /* The request finder infers the rest. The socket that g last waited for had been ready for about `estimate`, */ \
  /* and for `most` at the longest, when a poll woke g. */ \
  EVENT(Unpolled, FIELD(Span, estimate, 48) FIELD(Span, most, 48)) \
  /* Of the next Served: the part of its latency that lies before the trace first shows it, and the most that can. */ \
  EVENT(ServedArrival, FIELD(Span, estimate, 48) FIELD(Span, most, 48)) \
  /* Of the next Served: the goroutine `handler` passed the reply on to g, `before` the end. */ \
  EVENT(ServedHandler, FIELD(G, handler, 32) FIELD(Span, before, 48)) \
  /* A request ended `ago`, with a write of g. `handler` is a stack that shows its handler, or that function. */ \
  EVENT(Served, FIELD(Name, handler, 32) FIELD(Ending, ending, 4) FIELD(Span, latency, 44) FIELD(Span, ago, 40)) \
  \
  /* A scenario's clients again. A request that was due `late` ago has no connection, and waits at the client. */ \
  EVENT(RequestWait, FIELD(Count, group, 16) FIELD(Span, late, 56)) \
  /* An attempt has failed, and its request waits at the client to be tried again. */ \
  EVENT(RequestRetry, FIELD(Count, connection, 24) FIELD(Count, group, 16) FIELD(IoError, error, 8) \
        FIELD(Span, latency, 56)) \
  /* The request of the next RequestStart has been waiting at the client. */ \
  EVENT(RequestResume, FIELD(Count, group, 16) FIELD(Span, late, 56)) \
  /* With streams: the reply of the next RequestDone ended once the connection had carried `written` bytes. */ \
  EVENT(StreamEnd, FIELD(Count, connection, 24) FIELD(Bytes, written, 56)) \
  \
  /* Simulated kernel only: `thread`, which is descheduled, now waits `behind` that. It begins behind Process. */ \
  EVENT(CpuWait, FIELD(M, thread, 16) FIELD(CpuHolder, behind, 8)) \
  \
  /* g is given one of the `size` places of a pool, or gives it up. A place that */ \
  /* passes straight to a waiter gives a Returned and a Taken, the second with the parked goroutine as g. */ \
  EVENT(Pool, FIELD(PoolOp, op, 8) FIELD(Count, pool, 24) FIELD(Count, size, 24) FIELD(Name, name, 32)) \
  /* g is about to send a job of `program`. Like an actor, it is the `ordinal`-th that g's actor has started. */ \
  EVENT(JobSubmit, FIELD(Name, program, 32) FIELD(Count, ordinal, 24) FIELD(Hash, id, 64)) \
  /* g begins or ends a job. If `serves`, it works for the client `connection` from now on. */ \
  EVENT(JobBegin, FIELD(Name, program, 32) FIELD(Flag, serves, 1) FIELD(Count, connection, 23) FIELD(Hash, id, 64)) \
  EVENT(JobEnd, FIELD(Name, program, 32) FIELD(Flag, serves, 1) FIELD(Count, connection, 23) FIELD(Hash, id, 64)) \
  /* An error has cut a part of the task short, so the TaskEnd that follows is a failure. */ \
  EVENT(TaskFailed, FIELD(Count, task, 32)) \
  \
  /* Not in Go traces. The runtime's memory beside the heap's objects, and the memory limit, or 0 for none. */ \
  /* While the limit `binds`, it sets the heap's goal in place of GOGC. */ \
  EVENT(Memory, FIELD(Bytes, overhead, 56) FIELD(Bytes, limit, 56) FIELD(Flag, binds, 8)) \
  /* Not in Go traces. The collector's CPU limiter stops all assists, or lets them go on. */ \
  EVENT(GcLimiter, FIELD(Flag, on, 8)) \
  \
  /* Simulated kernel only, in place of ReadyList with the other pollers: it has news of one direction of `fd`, */ \
  /* or no longer. That is an active filter of kqueue, a completion, or readiness that poll would find. A */ \
  /* completion is `atOnce` if its operation could be done as soon as it was submitted. */ \
  EVENT(Notice, FIELD(Descriptor, fd, 24) FIELD(Direction, direction, 8) FIELD(ReadyListOp, op, 8) FIELD(Flag, atOnce, 8)) \
  /* With poll: the set changes, or is passed to the kernel. It then has `size` sockets. A removed one leaves */ \
  /* its `place` to the last. A PollEvent disarms the directions that it reports. */ \
  EVENT(PollSet, FIELD(SetOp, op, 8) FIELD(Descriptor, fd, 24) FIELD(Direction, direction, 8) FIELD(Count, place, 24) \
        FIELD(Count, size, 24)) \
  /* With iocp and io_uring: g's read, write, accept or connect reaches a stage. `value` is at first the bytes */ \
  /* asked for, and from Completed on the bytes moved or the new fd. */ \
  EVENT(Operation, FIELD(OperationStage, stage, 8) FIELD(Call, call, 8) FIELD(Descriptor, fd, 24) FIELD(IoError, error, 8) \
        FIELD(Count, value, 32)) \
  /* With io_uring: m submits the whole submission queue, which has so many `entries`, by one system call. */ \
  EVENT(Submission, FIELD(SubmitCause, cause, 8) FIELD(Count, entries, 24))
// clang-format on
