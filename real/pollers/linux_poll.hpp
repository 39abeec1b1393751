// The poller's back end on Linux's poll. A pipe carries the break, as on AIX.
#pragma once

#include <poll.h>

#include <vector>

#include "core/poll/poll_backend.hpp"
#include "real/linux_threads.hpp"

namespace gmpsim::real {

class LinuxPoll final : public rt::PollBackend {
 public:
  explicit LinuxPoll(const LinuxThreads& threads);

  // The kernel knows of a socket only during a wait.
  void init(rt::M& /*m*/) override {}
  IoError add(rt::M& /*m*/, Fd /*fd*/, std::uint64_t /*token*/, Trigger /*trigger*/) override {
    return IoError::None;
  }
  void remove(rt::M& /*m*/, Fd /*fd*/) override {}
  // One thread at a time: the one that holds the set.
  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) override;
  void sendBreak(rt::M& m) override;
  void drainBreak(rt::M& m) override;

 private:
  const LinuxThreads& threads_;
  OwnedFd readEnd_;
  OwnedFd writeEnd_;
  std::vector<pollfd> entries_;  // the pipe, the end of the run, and then the set
};

}  // namespace gmpsim::real
