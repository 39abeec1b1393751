// A simulated CPU.
#pragma once

#include "sim/cpu/fair_queue.hpp"

namespace gmpsim::sim {

// It is on an agenda for when the kernel next has something to decide there.
struct Cpu : AgendaItem {
  Cpu(CpuId itsId, Duration tick) : id(itsId), queue(tick) {}

  CpuId id;
  FairQueue queue;
  Thread* current = nullptr;
  Time idleSince = 0;
  Time accountedUntil = 0;  // it lies ahead while the CPU is coming out of idle
  Time rescheduleAt = kForever;

  // For Balancer.
  LoadAverage load;
  Time nextBalance = 0;
  std::uint32_t failedBalances = 0;

  // For CpuQuota.
  Duration runtime = 0;  // what it has left of the quota that it has drawn; below 0, a debt
  bool throttled = false;
  std::vector<Thread*> held;  // by the throttle
};

}  // namespace gmpsim::sim
