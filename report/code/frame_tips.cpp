// What each function of a call chain does, in a sentence.
#include <algorithm>

#include "report/code/call_chain.hpp"
#include "report/code/go_text.hpp"
#include "report/message.hpp"

namespace gmpsim {
namespace {

struct FrameTip {
  std::string_view functions;
  std::string sentence;
};

// Made anew each time, since the language may have changed.
std::vector<FrameTip> allFrameTips() {
  // clang-format off
  return {
      {"compute", say("call.compute", "Stands for the program's own computing, which keeps the thread busy.")},
      {"computeUnstoppably", say("call.compute_unstoppably", "Stands for computing that no signal can interrupt.")},
      {"computeAndAllocate", say("call.compute_and_allocate", "Stands for computing that makes garbage as it goes.")},
      {"allocate", say("call.allocate", "Stands for the program's making of new objects.")},
      {"blockInSyscall", say("call.block_in_syscall", "Stands for a slow system call, such as a read from a disk.")},
      {"callC", say("call.call_c", "Stands for a call of a C function through cgo.")},
      {"sleepCtx recvCtx nextCtx sendCtx waitCtx", say("call.sleep_ctx", "A select between what is waited for and the end of the timeout.")},
      {"dialCtx", say("call.dial_ctx", "Connects as net.Dial does, and gives up when the timeout ends.")},
      {"trySend", say("call.try_send", "A select with a default, which fails at once if the channel is full.")},
      {"Retry", say("call.retry", "Calls its function again after a failure, with a pause in between.")},
      {"Await", say("call.await", "Receives the answer to each job that this goroutine has submitted.")},
      {"pool.Acquire pool.Get", say("call.pool_acquire", "Takes a place in the pool, and waits if none is free.")},
      {"pool.Release pool.Put", say("call.pool_release", "Gives the place in the pool back, to a waiter if there is one.")},
      {"blockingRead blockingWrite blockingAccept", say("call.blocking_read", "I/O without netpoll: the whole thread waits until the socket is ready.")},
      {"busyRead busyWrite busyAccept", say("call.busy_read", "I/O without netpoll: after EAGAIN it yields, and then tries again.")},
      {"net.Listen", say("call.net_listen", "Makes a non-blocking socket that listens, and adds it to epoll.")},
      {"net.Dial", say("call.net_dial", "Makes a non-blocking socket, and waits until it has connected.")},
      {"ln.Accept", say("call.ln_accept", "Returns the next connection; to its caller it seems to block.")},
      {"conn.Read", say("call.conn_read", "Returns the bytes that have arrived; to its caller it seems to block.")},
      {"conn.Write", say("call.conn_write", "Returns once the kernel has taken all the bytes.")},
      {"conn.Close", say("call.conn_close", "Closes the connection, and wakes whoever waits on it.")},
      {"conn.SetDeadline conn.SetReadDeadline conn.SetWriteDeadline", say("call.conn_set_deadline", "Sets the time after which waiting on this connection fails.")},
      {"netFD.listenStream", say("call.net_fd_listen_stream", "Binds the socket to its address, and makes it listen.")},
      {"netFD.connect", say("call.net_fd_connect", "Begins to connect, and waits until the socket is writable.")},
      {"FD.Read FD.Write FD.Accept", say("call.fd_read", "Makes the system call in a loop, and waits in netpoll after each EAGAIN.")},
      {"FD.Init pollDesc.init", say("call.fd_init", "Registers a new socket with the runtime's poller.")},
      {"FD.Close", say("call.fd_close", "Marks the socket as closing, and waits until nobody uses it.")},
      {"FD.readUnlock FD.writeUnlock", say("call.fd_unlock", "Ends this call's use of the socket.")},
      {"FD.destroy", say("call.fd_destroy", "Run by the socket's last user: takes it out of epoll and closes the fd.")},
      {"fdMutex.rwlock", say("call.fd_mutex_rwlock", "Waits for another goroutine's call in the same direction on this socket.")},
      {"pollDesc.prepare pollDesc.prepareRead pollDesc.prepareWrite", say("call.poll_desc_prepare_read", "Makes the pollDesc ready for a new call.")},
      {"pollDesc.waitRead", say("call.poll_desc_wait_read", "Waits until the socket is readable.")},
      {"pollDesc.waitWrite", say("call.poll_desc_wait_write", "Waits until the socket is writable.")},
      {"syscall.Read", say("call.syscall_read", "The system call read, which returns EAGAIN if nothing has arrived.")},
      {"syscall.Write", say("call.syscall_write", "The system call write, which returns EAGAIN if the send buffer is full.")},
      {"syscall.Accept4", say("call.syscall_accept4", "The system call accept4, which returns EAGAIN if no client is waiting.")},
      {"syscall.Connect", say("call.syscall_connect", "Asks the kernel to connect, or whether it has done so.")},
      {"syscall.Listen", say("call.syscall_listen", "The system call that lets clients connect to the socket.")},
      {"syscall.Close", say("call.syscall_close", "The system call that gives the fd back to the kernel.")},
      {"syscall.Syscall", say("call.syscall_syscall", "Enters the kernel; the goroutine keeps its thread, and sysmon may take its P.")},
      {"cgocall", say("call.cgocall", "Runs C code, which the scheduler treats as a system call.")},
      {"exitsyscall exitsyscallTryGetP", say("call.exitsyscall", "Back from a system call, the thread needs a P before Go code can go on.")},
      {"exitsyscallNoP", say("call.exitsyscall_no_p", "With no P to be had, it puts the goroutine in the global run queue.")},
      {"runtime_pollServerInit netpollinit", say("call.runtime_poll_server_init", "Sets the poller up, once for the whole process.")},
      {"runtime_pollOpen", say("call.runtime_poll_open", "Takes a pollDesc from the cache for the new socket.")},
      {"runtime_pollReset", say("call.runtime_poll_reset", "Checks for a close or a deadline, and sets rg or wg to pdNil.")},
      {"runtime_pollWait", say("call.runtime_poll_wait", "Calls netpollblock until the socket is ready, closed or past its deadline.")},
      {"runtime_pollSetDeadline", say("call.runtime_poll_set_deadline", "Stores the deadline in the pollDesc, and sets a timer for it.")},
      {"runtime_pollUnblock", say("call.runtime_poll_unblock", "Marks the pollDesc as closing, and wakes its reader and its writer.")},
      {"runtime_pollClose", say("call.runtime_poll_close", "Takes the socket out of epoll, and returns its pollDesc to the cache.")},
      {"netpollopen", say("call.netpollopen", "Adds the socket to epoll for both reading and writing; Go uses EPOLLET.")},
      {"netpollclose", say("call.netpollclose", "Removes the socket from epoll's interest set.")},
      {"netpollblock", say("call.netpollblock", "Uses up a pdReady, or else sets rg or wg to pdWait and parks.")},
      {"netpollblockcommit", say("call.netpollblockcommit", "Replaces pdWait with the goroutine, unless a wake-up has come first.")},
      {"netpoll", say("call.netpoll", "Asks epoll which sockets are ready, and returns the goroutines that waited for them.")},
      {"netpollready", say("call.netpollready", "Adds the ready socket's reader or writer to the list that netpoll returns.")},
      {"netpollunblock", say("call.netpollunblock", "Takes any goroutine out of rg or wg, and leaves pdReady there if I/O is the cause.")},
      {"netpollgoready", say("call.netpollgoready", "Wakes a goroutine that a deadline or a close has taken out of its pollDesc.")},
      {"netpolldeadlineimpl", say("call.netpolldeadlineimpl", "Marks the deadline as passed, and wakes whoever waits on the socket.")},
      {"netpollBreak", say("call.netpoll_break", "Writes to an eventfd, so that the blocked epoll_wait returns.")},
      {"wakeNetPoller", say("call.wake_net_poller", "Makes sure that some thread will be awake when the new timer is due.")},
      {"epoll_create", say("call.epoll_create", "The system call that makes an epoll instance; Go uses its form epoll_create1.")},
      {"epoll_ctl", say("call.epoll_ctl", "The system call that changes epoll's interest set.")},
      {"epoll_wait", say("call.epoll_wait", "The system call that takes sockets off epoll's ready list, and may wait for one.")},
      {"kqueue", say("call.kqueue", "The system call that makes a kqueue.")},
      {"kevent", say("call.kevent", "The system call that adds filters to the kqueue, or takes those that have fired.")},
      {"pipe", say("call.pipe", "The system call that makes the pipe by which a wait in poll is ended.")},
      {"poll", say("call.poll", "The system call that scans the whole array, and may wait for an entry to be ready.")},
      {"netpollarm", say("call.netpollarm", "Makes the socket's entry of the array ask for reading or for writing.")},
      {"netpollwakeup", say("call.netpollwakeup", "Writes to the pipe, so that a thread in poll lets go of the array.")},
      {"CreateIoCompletionPort", say("call.create_port", "The system call that makes the completion port, or ties a socket to it.")},
      {"GetQueuedCompletionStatusEx", say("call.get_completions", "The system call that takes packets from the completion port, and may wait for one.")},
      {"WSARecv WSASend AcceptEx", say("call.overlapped", "Starts the operation; if it cannot be done at once, the kernel keeps it and its buffer.")},
      {"CancelIoEx", say("call.cancel_io", "Asks the kernel to give the operation up, which may come too late.")},
      {"FD.execIO", say("call.fd_exec_io", "Hands one operation to the kernel, and returns its result.")},
      {"FD.waitIO", say("call.fd_wait_io", "Waits for the operation, and cancels it after a deadline or a close.")},
      {"pollDesc.wait", say("call.poll_desc_wait", "Waits until the operation has completed.")},
      {"pollDesc.waitCanceled runtime_pollWaitCanceled", say("call.wait_canceled", "Waits for the completion alone: no deadline or close can end this wait.")},
      {"io_uring_setup", say("call.io_uring_setup", "The system call that makes the two queues.")},
      {"io_uring_enter", say("call.io_uring_enter", "The system call that submits the queued entries, or waits for a completion.")},
      {"gopark", say("call.gopark", "Stops the goroutine until something wakes it, and frees its thread for others.")},
      {"park_m", say("call.park_m", "On the thread's own stack, it completes the park, or undoes it if that is refused.")},
      {"goready ready", say("call.goready", "Makes a parked goroutine runnable, next in line on this P.")},
      {"newproc", say("call.newproc", "What a go statement calls: it makes a goroutine and queues it on this P.")},
      {"goexit0", say("call.goexit0", "Clears up after a goroutine that has returned.")},
      {"runtime.Gosched", say("call.runtime_gosched", "Lets other goroutines run first.")},
      {"gosched_m goschedImpl", say("call.gosched_m", "Takes the goroutine off its thread, and queues it to run later.")},
      {"goyield_m", say("call.goyield_m", "Steps aside, so that the waiter who was handed the mutex runs at once.")},
      {"asyncPreempt", say("call.async_preempt", "A signal has made the goroutine call this, in the middle of its computing.")},
      {"morestack newstack", say("call.morestack", "The stack check at the start of a function also notices a request to stop.")},
      {"gopreempt_m", say("call.gopreempt_m", "Takes the preempted goroutine off its thread.")},
      {"LockOSThread", say("call.lock_osthread", "Ties the goroutine and its thread to each other.")},
      {"time.Sleep timeSleep", say("call.time_sleep", "Parks the goroutine, with a timer that will wake it.")},
      {"resetForSleep", say("call.reset_for_sleep", "Sets the sleep's timer only now that the goroutine is safely parked.")},
      {"goroutineReady", say("call.goroutine_ready", "The function of a sleep's timer, which wakes the sleeper.")},
      {"timer.modify", say("call.timer_modify", "Sets a timer, in the heap of a P.")},
      {"timer.stop", say("call.timer_stop", "Cancels a timer.")},
      {"timers.check timers.run", say("call.timers_check", "Fires the timers of a P that are due.")},
      {"timers.take", say("call.timers_take", "Takes over the timers of a P that is being removed.")},
      {"chansend", say("call.chansend", "Gives the value to a receiver or to the buffer, or else parks.")},
      {"chanrecv", say("call.chanrecv", "Takes a value from a sender or from the buffer, or else parks.")},
      {"closechan", say("call.closechan", "Closes the channel, and wakes all who wait on it.")},
      {"selectgo", say("call.selectgo", "Takes a case that is ready, or else parks on all of them at once.")},
      {"block", say("call.block", "A select with no case, which parks for ever.")},
      {"Mutex.Lock", say("call.mutex_lock", "Takes the mutex with one atomic instruction, if it is free.")},
      {"Mutex.lockSlow", say("call.mutex_lock_slow", "The mutex is taken, so it may spin briefly, and then waits.")},
      {"Mutex.Unlock", say("call.mutex_unlock", "Frees the mutex, and wakes a waiter if need be.")},
      {"RWMutex.Lock", say("call.rwmutex_lock", "Bars new readers, and waits for other writers and the present readers.")},
      {"RWMutex.Unlock", say("call.rwmutex_unlock", "Lets in the readers who have waited, and then the next writer.")},
      {"RWMutex.RLock", say("call.rwmutex_rlock", "Joins the readers, unless a writer holds the lock or waits for it.")},
      {"RWMutex.RUnlock", say("call.rwmutex_runlock", "Leaves the readers; the last one wakes a waiting writer.")},
      {"WaitGroup.Wait", say("call.wait_group_wait", "Waits until the counter is zero.")},
      {"WaitGroup.Done", say("call.wait_group_done", "Lowers the counter, and wakes the waiter at zero.")},
      {"semacquire1", say("call.semacquire1", "Waits on one of the runtime's semaphores, of which locks are built.")},
      {"semrelease1", say("call.semrelease1", "Wakes the first goroutine that waits on the semaphore.")},
      {"schedule", say("call.schedule", "A thread's main loop: find a goroutine, and run it.")},
      {"findRunnable", say("call.find_runnable", "Looks for work in the queues, in netpoll and on other Ps, and waits if there is none.")},
      {"execute", say("call.execute", "Switches from the thread's own stack to the goroutine.")},
      {"runqput", say("call.runqput", "Puts a goroutine in runnext or in the local run queue.")},
      {"runqputslow", say("call.runqputslow", "Moves half of a full local run queue to the global run queue.")},
      {"runqget", say("call.runqget", "Takes runnext, or else the head of the local run queue.")},
      {"runqdrain", say("call.runqdrain", "Empties the local run queue, so that other Ps can run its goroutines.")},
      {"globrunqget", say("call.globrunqget", "Takes one goroutine from the global run queue.")},
      {"globrunqgetbatch", say("call.globrunqgetbatch", "Takes this P's share of the global run queue.")},
      {"stealWork", say("call.steal_work", "Visits the other Ps in random order, for goroutines or due timers.")},
      {"runqsteal", say("call.runqsteal", "Takes half of another P's local run queue.")},
      {"injectglist", say("call.injectglist", "Queues a list of woken goroutines, and starts threads for idle Ps.")},
      {"becomeSpinning", say("call.become_spinning", "Counts this thread among those that look for work.")},
      {"resetspinning", say("call.resetspinning", "Stops spinning, and has another thread take over the search.")},
      {"wakep", say("call.wakep", "Wakes a thread for an idle P, unless one is spinning already.")},
      {"startm", say("call.startm", "Gives the P to a parked thread, or to a new one.")},
      {"stopm", say("call.stopm", "Parks the thread until it is given a P.")},
      {"newm", say("call.newm", "Creates a thread.")},
      {"mstart", say("call.mstart", "Where a thread begins.")},
      {"mexit", say("call.mexit", "Ends the thread.")},
      {"acquirep", say("call.acquirep", "Attaches the P to this thread.")},
      {"pidleget", say("call.pidleget", "Takes a P off the idle list.")},
      {"pidleput", say("call.pidleput", "Puts the P on the idle list.")},
      {"handoffp", say("call.handoffp", "Finds another thread for the P, or lets it go idle.")},
      {"startlockedm", say("call.startlockedm", "Hands the P to the one thread that may run this goroutine.")},
      {"stoplockedm", say("call.stoplockedm", "Gives up the P, and waits until this thread's own goroutine can run.")},
      {"procresize", say("call.procresize", "Makes as many Ps as GOMAXPROCS says, and gives out those that have work.")},
      {"checkdead", say("call.checkdead", "Finds that nothing can ever run again.")},
      {"sysmon", say("call.sysmon", "The loop of the monitor thread, which needs no P.")},
      {"retake", say("call.retake", "Preempts goroutines that run too long, and takes Ps from system calls.")},
      {"preemptone", say("call.preemptone", "Asks the goroutine on a P to stop.")},
      {"forEachP", say("call.for_each_p", "Has every P run a function at a safe point.")},
      {"stopTheWorldWithSema", say("call.stop_the_world_with_sema", "Stops every P, and waits until all have stopped.")},
      {"startTheWorldWithSema", say("call.start_the_world_with_sema", "Polls the network, and sets the Ps going again.")},
      {"gcstopm", say("call.gcstopm", "Gives up the P and parks the thread, as the world is being stopped.")},
      {"mallocgc", say("call.mallocgc", "Allocates on the heap, and may first have to help the collector.")},
      {"runtime.GC", say("call.runtime_gc", "Runs a whole collection, and waits for its end.")},
      {"forcegchelper", say("call.forcegchelper", "The goroutine that starts a collection when there has been none for long.")},
      {"gcStart", say("call.gc_start", "Begins a collection, with a short stop of the world.")},
      {"gcBgMarkStartWorkers", say("call.gc_bg_mark_start_workers", "Starts a mark worker for each P that has none.")},
      {"gcBgMarkWorker", say("call.gc_bg_mark_worker", "The loop of a goroutine that marks for the collector.")},
      {"gcDrain gcDrainN", say("call.gc_drain", "Scans objects, and marks those that they point to.")},
      {"pollWork", say("call.poll_work", "Lets an idle mark worker see whether there is other work, also in netpoll.")},
      {"gcAssistAlloc", say("call.gc_assist_alloc", "Makes a goroutine that allocates do its share of the marking.")},
      {"gcParkAssist", say("call.gc_park_assist", "With nothing left to mark, it waits for the workers to pay off its debt.")},
      {"gcWaitOnMark", say("call.gc_wait_on_mark", "Waits until the collector has finished marking.")},
      {"gcMarkDone gcMarkTermination", say("call.gc_mark_done", "Ends the marking, with a short stop of the world.")},
      {"bgsweep", say("call.bgsweep", "The loop of the goroutine that sweeps in the background.")},
      {"sweepone", say("call.sweepone", "Frees the unmarked objects of one span of memory.")},
      {"memoryLimitHeapGoal", say("call.memory_limit_heap_goal", "Works out how large the memory limit lets the heap grow.")},
      {"gcCPULimiter.update", say("call.gc_cpulimiter_update", "Checks whether the collector is taking more than half of the CPU time.")},
  };
  // clang-format on
}

// These replace the sentences above that are true only of epoll, or only of readiness.
void addTipsOfOtherPollers(std::vector<FrameTip>& tips, PollerKind poller) {
  // clang-format off
  tips.insert(tips.end(), {
      {"net.Listen", say("call.other.net_listen", "Makes a socket that listens, and registers it with the poller.")},
      {"FD.destroy", say("call.other.fd_destroy", "Run by the socket's last user: frees its pollDesc and closes the fd.")},
      {"runtime_pollClose", say("call.other.runtime_poll_close", "Returns the socket's pollDesc to the cache.")},
      {"netpollopen", say("call.other.netpollopen", "Tells the poller of the new socket.")},
      {"netpollclose", say("call.other.netpollclose", "Takes the socket out of poll's array; kqueue and IOCP need nothing done.")},
      {"netpoll", say("call.other.netpoll", "Asks the poller for its news, and returns the goroutines that waited for it.")},
      {"netpollBreak", say("call.other.netpoll_break", "Ends the wait of the thread that is blocked in the poller.")}});
  if (!reportsCompletions(poller)) return;
  tips.insert(tips.end(), {
      {"FD.Read FD.Write FD.Accept", say("call.other.fd_read", "Gives the kernel an operation, and waits in netpoll until that has been done.")},
      {"runtime_pollWait", say("call.other.runtime_poll_wait", "Calls netpollblock until the completion, a close or the deadline comes.")}});
  // clang-format on
}

}  // namespace

std::vector<std::string> tipsOf(const CallChain& chain, PollerKind poller) {
  std::vector<FrameTip> known = allFrameTips();
  if (poller != PollerKind::Epoll) addTipsOfOtherPollers(known, poller);
  std::vector<std::string> tips(chain.frames.size());
  for (const FrameTip& tip : known) {
    for (const std::string_view function : spacedWords(tip.functions)) {
      for (std::size_t index = chain.ownFrames; index < tips.size(); ++index) {
        if (chain.frames[index] == function) tips[index] = tip.sentence;
      }
    }
  }
  return tips;
}

}  // namespace gmpsim
