// Go's netpoll_epoll.go: all that the runtime knows about epoll's units and masks. The system calls are left
// to a subclass, so that Linux, the fake kernel and a replay round and decode alike.
#pragma once

#include "core/poll/poll_backend.hpp"

namespace gmpsim::rt {

class EpollBackend : public PollBackend {
 public:
  IoResult wait(M& m, std::span<Readiness> events, Duration timeout) final;
  [[nodiscard]] int tracedTimeout(Duration timeout) const final;

 private:
  // epoll_wait. Of each event it sets the token, and the mask as the flags. add() has asked for IN, OUT and
  // RDHUP.
  virtual IoResult epollWait(M& m, std::span<Readiness> events, int timeoutMs) = 0;
};

}  // namespace gmpsim::rt
