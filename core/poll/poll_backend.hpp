// The seam for the poller's back end: what each of Go's netpoll_*.go files supplies to netpoll.go. On this
// side of it a timeout is in nanoseconds, and an event says only which directions are worth another try.
#pragma once

#include <span>

#include "core/config/policy.hpp"
#include "core/poll/io_result.hpp"

namespace gmpsim::rt {

struct M;

struct Readiness {
  static constexpr std::uint64_t kBreak = ~std::uint64_t{0};  // the token of sendBreak()'s event

  std::uint64_t token = 0;  // as given to add()
  std::uint32_t flags = 0;  // the back end's own account of the event, for the trace and the tape
  bool readable = false;
  bool writable = false;
  bool failed = false;  // the fd can no longer be polled
};

class PollBackend {
 public:
  virtual ~PollBackend() = default;

  // Called once, before any other call that takes an M.
  virtual void init(M& m) = 0;
  // Watches both directions until remove().
  virtual IoError add(M& m, Fd fd, std::uint64_t token, Trigger trigger) = 0;
  virtual void remove(M& m, Fd fd) = 0;
  // Waits for about `timeout`: not at all for 0, and without limit for kForever. The result is the number of
  // events, or Interrupted.
  virtual IoResult wait(M& m, std::span<Readiness> events, Duration timeout) = 0;
  // From sendBreak() until drainBreak(), every wait() reports kBreak at once.
  virtual void sendBreak(M& m) = 0;
  virtual void drainBreak(M& m) = 0;

  // What wait() makes of that timeout, as the trace's poll_block event shows it.
  [[nodiscard]] virtual int tracedTimeout(Duration timeout) const = 0;
};

}  // namespace gmpsim::rt
