// Where each bundled scenario stands in the course, and its picture. The files' numbers are older than the
// chapters, and stay as they are for those who have them in scripts.
#pragma once

#include <array>
#include <string_view>

#include "ui/model/course.hpp"

namespace gmpsim::ui {

struct CourseRow {
  Chapter chapter;
  std::string_view name;
  std::string_view picture;
};

// clang-format off
inline constexpr auto kCourse = std::to_array<CourseRow>({
  {Chapter::Scheduler, "lessons/00-g-m-p", "P0:idle M0:scheduling G1:running G2:runnable G3:runnable"},
  {Chapter::Scheduler, "lessons/24-run-queues", "G1:running < G4:runnable < G2:runnable G3:runnable"},
  {Chapter::Scheduler, "lessons/25-stealing", "P0:idle G2:runnable G3:runnable G4:runnable G5:runnable | P1:idle M1:spinning < G2:runnable G3:runnable"},
  {Chapter::Scheduler, "lessons/26-syscall-handoff", "G1:syscall M0:syscall P0:idle > M2:scheduling"},
  {Chapter::Scheduler, "lessons/27-preemption", "G2 =6:running =6:runnable =2:running | G3 =6:runnable =6:running =2:runnable"},

  {Chapter::WhyNetpoll, "lessons/19-io-blocking-threads", "G2:syscall G3:syscall G4:syscall G5:syscall | M2:syscall M3:syscall M4:syscall M5:syscall"},
  {Chapter::WhyNetpoll, "lessons/20-io-busy-polling", "G2:running > read:syscall > EAGAIN:spinning"},
  {Chapter::WhyNetpoll, "lessons/21-io-netpoll", "G2:network G3:network G4:network G5:network | M0:network > epoll_wait:network"},

  {Chapter::Connection, "lessons/01-init-and-open", "fd3:scheduling > epoll_ctl:syscall > epoll:network"},
  {Chapter::Connection, "lessons/02-wait", "pdWait:scheduling > G2:network > pdReady:runnable"},
  {Chapter::Connection, "lessons/03-ready-before-the-wait", "pdNil:idle > pdReady:runnable G2:running"},
  {Chapter::Connection, "lessons/04-refused-park", "pdWait:scheduling > pdReady:runnable G2:running"},
  {Chapter::Connection, "lessons/06-full-write-buffer", "write:syscall > =8:unpolled | wg G2:network"},
  {Chapter::Connection, "lessons/07-deadline", "G2:network timer:timer > G2:runnable"},
  {Chapter::Connection, "lessons/05-close", "Close:syscall > epoll_ctl:syscall > pollCache:idle"},
  {Chapter::Connection, "lessons/08-close-while-parked", "Close:syscall > G2:network > G2:runnable"},
  {Chapter::Connection, "lessons/16-poll-cache-reuse", "fd6:idle > pollDesc:scheduling > fd6:network"},
  {Chapter::Connection, "lessons/22-goroutine-leak", "G2:network G3:network G4:network G5:network | G6:network G7:network G8:network G9:network"},
  {Chapter::Connection, "lessons/23-goroutine-leak-cured", "G2:network G3:network timer:timer > Close:syscall"},

  {Chapter::Triggers, "lessons/17-edge-triggered", "fd6 =12:unpolled | EPOLLET =1:running =8:idle"},
  {Chapter::Triggers, "lessons/18-level-triggered", "fd6 =12:unpolled | =1:spinning =1:spinning =1:spinning =1:spinning =1:spinning =1:spinning =1:spinning =1:spinning"},

  {Chapter::Sync, "lessons/28-channels", "G1:running > chan:scheduling > G2:sync"},
  {Chapter::Sync, "lessons/29-buffered-channels", "G1:sync > =2:runnable =2:runnable > G2:running"},
  {Chapter::Sync, "lessons/30-mutex", "G2:running Mutex:scheduling < G3:sync G4:sync"},

  {Chapter::Limits, "lessons/31-gc-cycle", "=4:running =1:stopped =6:gc =1:stopped =4:running"},
  {Chapter::Limits, "lessons/32-gc-assists", "G2 =3:running =3:gc =2:running =3:gc =2:running"},
  {Chapter::Limits, "lessons/33-cpu-limit", "P0 =3:running =6:off_cpu =3:running | P1 =3:running =6:off_cpu =3:running"},

  {Chapter::WhoPolls, "lessons/09-poll-in-find-runnable", "findRunnable:scheduling > netpoll:network"},
  {Chapter::WhoPolls, "lessons/10-the-blocking-poller", "P0:idle P1:idle M0:network > epoll_wait:network"},
  {Chapter::WhoPolls, "lessons/14-breaking-the-poller", "timer:timer > eventfd:syscall > M0:network"},
  {Chapter::WhoPolls, "lessons/11-poll-in-sysmon", "P0 =13:running | sysmon:scheduling > netpoll:network"},
  {Chapter::WhoPolls, "lessons/12-poll-in-gc-worker", "=6:gc > netpoll:network > G2:runnable"},
  {Chapter::WhoPolls, "lessons/13-poll-at-world-start", "=6:stopped > netpoll:network > G2:runnable"},
  {Chapter::WhoPolls, "lessons/15-batch-of-128", "epoll_wait:network > 128:unpolled | epoll_wait:network > =2:unpolled"},

  {Chapter::Pollers, "lessons/40-select", "select =2:network =2:network =2:unpolled =2:network =2:network | epoll =2:unpolled"},
  {Chapter::Pollers, "lessons/41-kqueue", "READ:unpolled WRITE:idle > kevent:network"},
  {Chapter::Pollers, "lessons/42-iocp", "WSARecv:syscall > G2:network < =3:unpolled"},
  {Chapter::Pollers, "lessons/43-io-uring", "SQ =2:scheduling =2:scheduling =2:scheduling | CQ =2:unpolled =2:unpolled =2:unpolled"},

  {Chapter::Cases, "cases/busy-ps-starve-the-poller", "P0 =13:running | fd6 =10:unpolled =3:running"},
  {Chapter::Cases, "cases/yielding-goroutine-captures-a-p", "G2:running > Gosched:scheduling > G2:running"},
  {Chapter::Cases, "cases/timers-on-a-busy-p", "P0 =13:running | timer:timer =7:runnable"},
  {Chapter::Cases, "cases/short-sleeps-round-up", "Sleep =1:timer | epoll_wait =9:network"},
  {Chapter::Cases, "cases/lock-os-thread-makes-switches-dear", "G1:running M0:scheduling > M2:idle G2:sync"},
  {Chapter::Cases, "cases/many-ps-queue-for-epoll", "M1:spinning M2:spinning M3:spinning > epoll:network"},
  {Chapter::Cases, "cases/hot-mutex-collapses", "Mutex:scheduling < G2:sync G3:sync G4:sync G5:sync"},
  {Chapter::Cases, "cases/writer-stalls-readers", "RLock:running < Lock:sync < RLock:sync"},
  {Chapter::Cases, "cases/exhausted-pool", "=2:network =2:network < G4:sync G5:sync G6:sync"},
  {Chapter::Cases, "cases/retry-storm", "=3:runnable | =7:runnable | =14:runnable"},
  {Chapter::Cases, "cases/gc-on-one-p", "P0 =3:running =7:gc =3:running"},
  {Chapter::Cases, "cases/assists-dwarf-the-pauses", "STW =1:stopped | assist =11:gc"},
  {Chapter::Cases, "cases/idle-gc-workers-ignore-the-network", "P1 =13:gc | fd6 =10:unpolled =3:running"},
  {Chapter::Cases, "cases/memory-limit-spiral", "=4:running =1:gc =2:running =2:gc =1:running =5:gc"},
  {Chapter::Cases, "cases/a-million-idle-goroutines", "G2:sync G3:sync G4:sync G5:sync G6:sync | =14:gc"},
  {Chapter::Cases, "cases/gomaxprocs-above-quota", "=2:running =10:off_cpu =2:running | =2:running =10:off_cpu =2:running | =2:running =10:off_cpu =2:running"},
  {Chapter::Cases, "cases/gomaxprocs-at-quota-hurts-bursts", "P0:idle G2:running < G3:runnable G4:runnable G5:runnable"},
  {Chapter::Cases, "cases/noisy-neighbour", "M0 =3:running =3:off_cpu =3:running =3:off_cpu"},

  {Chapter::Races, "races/ready_without_waiter", "pdNil:idle > pdReady:runnable < G2:running"},
  {Chapter::Races, "races/recheck_before_park", "timer:timer > pdWait:scheduling < G2:running"},
  {Chapter::Races, "races/recheck_after_cancel", "timer:timer > CancelIoEx:syscall < =3:unpolled"},
  {Chapter::Races, "races/fd_sequence", "epoll:network > fdseq:scheduling < Close:syscall"},
  {Chapter::Races, "races/break_poller_for_timer", "timer:timer > M0:network < epoll_wait:network"},
  {Chapter::Races, "races/recheck_after_spinning", "G2:runnable > P0:idle < M1:spinning"},
  {Chapter::Races, "races/need_spinning", "G2:runnable > P1:idle < M1:scheduling"},
  {Chapter::Races, "races/wake_after_inject", "netpoll:network > G2:runnable G3:runnable P1:idle"},

  {Chapter::Examples, "tour", "=3:running =2:syscall =2:running =3:gc | =2:network =3:running =2:spinning =3:gc"},
  {Chapter::Examples, "echo", "read:syscall > G2:running > write:syscall"},
  {Chapter::Examples, "read-deadline", "G2:network timer:timer > G2:runnable"},
  {Chapter::Examples, "busy-p-starves-poller", "P0 =13:running | fd6 =10:unpolled =3:running"},
  {Chapter::Examples, "services/cached-api", "G2:running > RLock:sync > =4:network"},
  {Chapter::Examples, "services/audited-store", "G2:running > Mutex:sync > =4:syscall"},
  {Chapter::Examples, "services/scatter-gather", "G2:sync > G3:network G4:network G5:network"},
  {Chapter::Examples, "services/pipeline", "G2:running > G3:running > G4:sync"},
});
// clang-format on

}  // namespace gmpsim::ui
