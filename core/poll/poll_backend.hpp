// The seam for the poller's back end: what each of Go's netpoll_*.go files asks of its kernel. On this side
// of it a timeout is in nanoseconds, and an event says only which directions of a socket have news.
//
// A back end makes calls and nothing else. What a poller keeps in the program's own memory is shared between
// Ms, so it is in the runtime, where it is explored and replayed: poll_set.hpp and completions.hpp.
#pragma once

#include <span>

#include "core/config/policy.hpp"
#include "core/poll/io_result.hpp"

namespace gmpsim::rt {

struct M;

struct Readiness {
  static constexpr std::uint64_t kBreak = ~std::uint64_t{0};  // the token of sendBreak()'s event

  // The flags say the rest. A hang-up or an error wakes both directions, whose calls then find out which it
  // was.
  void decodeFlags() {
    constexpr std::uint32_t kBroken = mask::kHup | mask::kErr;
    readable = (flags & (mask::kIn | mask::kReadHup | kBroken)) != 0;
    writable = (flags & (mask::kOut | kBroken)) != 0;
    failed = flags == mask::kErr;
  }

  std::uint64_t token = 0;  // as given to add()
  std::uint32_t flags = 0;  // in the bits of `mask`; a back end sets only these two
  bool readable = false;
  bool writable = false;
  bool failed = false;  // the fd can no longer be polled
};

// An entry of the set that poll is given.
struct Watch {
  std::uint64_t token = 0;
  Fd fd = kNoFd;
  std::uint32_t wanted = 0;  // mask::kIn, mask::kOut or both. With neither, nothing is reported of it.
};

// A read, write, accept or connect that the kernel is to carry out by itself.
struct Operation {
  // The same for an operation and its cancellation, and different for any two that are under way.
  [[nodiscard]] std::size_t ticket() const {
    return 2 * std::size_t{static_cast<std::uint32_t>(token)} +
           (directionOf(call) == Direction::Write ? 1 : 0);
  }

  Call call = Call::Read;
  bool cancels = false;  // it only asks that the earlier one with its ticket be given up
  Fd fd = kNoFd;
  std::uint64_t token = 0;
  void* buffer = nullptr;  // null for bytes whose content does not matter
  std::size_t size = 0;
};

// What a poller has besides if it reports completions. Each operation that is left with the kernel gives
// exactly one event, for its direction, even if it is cancelled. A cancellation gives none of its own.
class OperationApi {
 public:
  virtual ~OperationApi() = default;

  // One system call for them all. With iocp there is only ever one, and the call gives its result, or
  // InProgress if it is left with the kernel. With io_uring all are left, and the result is InProgress.
  virtual IoResult submit(M& m, std::span<const Operation> operations) = 0;
  // Once, after its event.
  virtual IoResult resultOf(M& m, const Operation& operation) = 0;
};

class PollBackend {
 public:
  virtual ~PollBackend() = default;

  // Called once, before any other call that takes an M.
  virtual void init(M& m) = 0;
  // The socket is the poller's until remove(). epoll and kqueue watch both its directions from now on.
  virtual IoError add(M& m, Fd fd, std::uint64_t token, Trigger trigger) = 0;
  virtual void remove(M& m, Fd fd) = 0;
  // Waits for `timeout`, which the poller can express: not at all for 0, and without limit for kForever.
  // `set` is for poll, whose kernel remembers nothing. The result is the number of events, or Interrupted.
  virtual IoResult wait(M& m, std::span<Readiness> events, Duration timeout, std::span<const Watch> set) = 0;
  // From sendBreak() until drainBreak(), every wait() reports kBreak at once.
  virtual void sendBreak(M& m) = 0;
  virtual void drainBreak(M& m) = 0;
  // Null unless it reports completions.
  virtual OperationApi* operations() { return nullptr; }
};

}  // namespace gmpsim::rt
