// Linux's clocks, futexes and descriptors, in the project's own terms.
#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>
#include <utility>

#include "core/base/time.hpp"
#include "core/trace/vocabulary.hpp"

namespace gmpsim::real {

timespec toTimespec(Duration duration);
// Of CLOCK_MONOTONIC, unless another is named.
Time readClock(clockid_t clock = CLOCK_MONOTONIC);

// The time since it was made.
struct Clock {
  [[nodiscard]] Time now() const { return readClock() - epoch; }

  Time epoch = readClock();
};

// Sleeps while `word` holds `value`, until readClock() reaches `deadline` at the latest.
void futexWait(const std::atomic<std::uint32_t>& word, std::uint32_t value, Time deadline);
void futexWakeAll(std::atomic<std::uint32_t>& word);
// One turn of a spin loop.
void pauseCpu();

// Throws an Error that says what could not be done, and why: `number` is an errno value.
[[noreturn]] void failSystem(const char* what, int number);
// Gives the result of a system call, unless that is negative.
int orFail(int result, const char* what);

// Raises the process's soft limit to its hard one, as Go does, and gives it.
std::int64_t raiseDescriptorLimit();

// While it exists, the calling thread has a short time slice. From Linux 6.12, such a thread takes a CPU from
// a busy one as soon as it wakes, though it gets no larger share.
class ShortSlice {
 public:
  explicit ShortSlice(Duration slice);
  ShortSlice(const ShortSlice&) = delete;
  ShortSlice& operator=(const ShortSlice&) = delete;
  ~ShortSlice();
};

class OwnedFd {
 public:
  explicit OwnedFd(Fd fd = kNoFd) : fd_(fd) {}
  OwnedFd(OwnedFd&& other) noexcept : fd_(other.release()) {}
  OwnedFd& operator=(OwnedFd other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~OwnedFd();

  [[nodiscard]] Fd get() const { return fd_; }
  Fd release() {
    const Fd fd = fd_;
    fd_ = kNoFd;
    return fd;
  }

 private:
  Fd fd_;
};

// An eventfd: readable from raise() until clear().
class EventFd {
 public:
  EventFd();

  [[nodiscard]] Fd fd() const { return fd_.get(); }
  void raise() const;
  void clear() const;

 private:
  OwnedFd fd_;
};

class Epoll {
 public:
  Epoll();

  [[nodiscard]] Fd fd() const { return fd_.get(); }
  // Gives errno, or 0.
  [[nodiscard]] int tryAdd(Fd fd, std::uint32_t events, std::uint64_t data) const;
  void add(Fd fd, std::uint32_t events, std::uint64_t data) const;
  void remove(Fd fd) const;

 private:
  OwnedFd fd_;
};

}  // namespace gmpsim::real
