// The poller's back end on Linux's epoll. An eventfd carries the break, and another the end of the run.
#pragma once

#include "core/poll/poll_backend.hpp"
#include "real/linux_threads.hpp"

namespace gmpsim::real {

class LinuxEpoll : public rt::PollBackend {
 public:
  // It takes its descriptors at once, so that the program cannot use them up before its first timer.
  explicit LinuxEpoll(const LinuxThreads& threads);

  void init(rt::M& /*m*/) final {}
  IoError add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) override;
  void remove(rt::M& /*m*/, Fd fd) final { epoll_.remove(fd); }
  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) final;
  void sendBreak(rt::M& /*m*/) final { break_.raise(); }
  void drainBreak(rt::M& /*m*/) final { break_.clear(); }

 private:
  const LinuxThreads& threads_;
  const EventFd break_;
  const Epoll epoll_;
};

}  // namespace gmpsim::real
