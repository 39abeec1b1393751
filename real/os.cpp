#include "real/os.hpp"

#include <linux/futex.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <string>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace gmpsim::real {

namespace {

// 0 is the default.
void setTimeSlice(Duration slice) {
  struct {  // sched_attr, which Debian 12's C library does not declare
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t runtime, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0 ||
      attributes.policy != SCHED_OTHER)
    return;
  attributes.runtime = static_cast<std::uint64_t>(slice);
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace

ShortSlice::ShortSlice(Duration slice) { setTimeSlice(slice); }
ShortSlice::~ShortSlice() { setTimeSlice(0); }

timespec toTimespec(Duration duration) { return {duration / kSecond, duration % kSecond}; }

Time readClock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * kSecond + time.tv_nsec;
}

void futexWait(const std::atomic<std::uint32_t>& word, std::uint32_t value, Time deadline) {
  const timespec until = toTimespec(deadline);
  while (word.load() == value) {
    const long result = syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, value,
                                deadline == kForever ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
    if (result != 0 && errno == ETIMEDOUT) return;
  }
}

void futexWakeAll(std::atomic<std::uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void pauseCpu() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

void failSystem(const char* what, int number) {
  std::string message = std::string("cannot ") + what + ": " + std::generic_category().message(number);
  if (number == EMFILE) {
    message += "; this process may have " + formatCount(raiseDescriptorLimit()) +
               " file descriptors (ulimit -Hn), and each end of a connection takes one";
  }
  throw Error(message);
}

int orFail(int result, const char* what) {
  if (result < 0) failSystem(what, errno);
  return result;
}

std::int64_t raiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<std::int64_t>(limit.rlim_cur);
}

OwnedFd::~OwnedFd() {
  if (fd_ != kNoFd) ::close(fd_);
}

EventFd::EventFd() : fd_(orFail(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "create an eventfd")) {}

void EventFd::raise() const { eventfd_write(fd(), 1); }

void EventFd::clear() const {
  eventfd_t count = 0;
  eventfd_read(fd(), &count);
}

Epoll::Epoll() : fd_(orFail(epoll_create1(EPOLL_CLOEXEC), "create an epoll instance")) {}

int Epoll::tryAdd(Fd fd, std::uint32_t events, std::uint64_t data) const {
  epoll_event event{events, {.u64 = data}};
  return epoll_ctl(fd_.get(), EPOLL_CTL_ADD, fd, &event) == 0 ? 0 : errno;
}

void Epoll::add(Fd fd, std::uint32_t events, std::uint64_t data) const {
  const int number = tryAdd(fd, events, data);
  if (number != 0) failSystem("add a descriptor to epoll", number);
}

void Epoll::remove(Fd fd) const { epoll_ctl(fd_.get(), EPOLL_CTL_DEL, fd, nullptr); }

}  // namespace gmpsim::real
