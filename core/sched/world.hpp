// Everything that the runtime needs from outside itself, as three seams. The runtime makes no system call of
// its own, and never asks what is behind a seam: Linux, the simulator, or a tape.
//
// Go draws the same lines with files: os_linux.go, netpoll_epoll.go and the package syscall.
#pragma once

#include "core/poll/poll_backend.hpp"
#include "core/poll/socket_api.hpp"
#include "core/sched/thread_api.hpp"

namespace gmpsim::rt {

// Each M has a copy, so that a call through a seam costs no more than a virtual call.
struct World {
  ThreadApi& threads;
  PollBackend& poller;
  SocketApi& sockets;
};

}  // namespace gmpsim::rt
