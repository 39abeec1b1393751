// The runtime's three seams on Linux.
//
//   LinuxWorld world;
//   rt::Runtime runtime(world.seams(), config, nullptr, 0, main);
//   world.threads.start(runtime.firstThread());
//   world.threads.join();
//
// To end the run from outside, or to trace it, see runner.hpp.
#pragma once

#include "core/sched/world.hpp"
#include "real/linux_epoll.hpp"
#include "real/linux_sockets.hpp"
#include "real/linux_threads.hpp"

namespace gmpsim::real {

struct LinuxWorld {
  rt::World seams() { return {threads, poller, sockets}; }

  LinuxThreads threads;
  LinuxEpoll poller{threads};
  LinuxSockets sockets{threads};
};

}  // namespace gmpsim::real
