// The operating system of a virtual world, less its threads: the parts that the simulated seams work on.
//
//   a poller, SimulatedSockets          the runtime's system calls, with their costs
//      |         |          |
//   KernelWaits  |    FaultInjector     blocked threads; calls that fail on purpose
//      |         |
//      +----- Kernel ----- PeerLinks    sockets and the ready list; clients and backends
//
// It is the same however threads are scheduled. The world that schedules them is reached through KernelHooks.
#pragma once

#include "sim/fault_injector.hpp"
#include "sim/kernel_waits.hpp"
#include "sim/peer_links.hpp"

namespace gmpsim::sim {

struct SimulatedOs {
  // The machine must outlive it.
  SimulatedOs(const Machine& machine, const rt::Workload& workload, KernelHooks& itsHooks, EventLog& itsLog)
      : costs(machine.costs),
        localPeers(machine.localPeers),
        hooks(itsHooks),
        log(itsLog),
        kernel(machine, workload.spec().listeners, waits, network),
        waits(kernel, clock, hooks, log),
        network(workload, kernel, clock, hooks, log),
        faults(machine.faults, workload.spec().seed, hooks) {}

  const Costs& costs;
  const bool localPeers;
  KernelHooks& hooks;
  EventLog& log;
  KernelClock clock;
  Kernel kernel;
  KernelWaits waits;
  PeerLinks network;
  FaultInjector faults;
};

}  // namespace gmpsim::sim
