// One run of a workload's program: its Application, and the runtime under it.
#pragma once

#include "core/config/machine.hpp"
#include "core/sched/runtime.hpp"
#include "workload/workload.hpp"

namespace gmpsim::rt {

// The machine as a Go program sees it.
struct Hardware {
  std::uint32_t cpus = 1;
  std::uint32_t defaultProcs = 1;
  Costs costs;  // even on real threads, these say how long the collector computes and a mutex spins
};

Hardware simulatedHardware(const Machine& machine, const Policy& policy);

class Process {
 public:
  // The run begins with runThread(runtime().firstThread()).
  Process(const Workload& workload, const Hardware& hardware, World world, EventLog* log,
          ServerObserver* clients);

  Runtime& runtime() { return runtime_; }

 private:
  const std::unique_ptr<Application> application_;
  Runtime runtime_;
};

}  // namespace gmpsim::rt
