#include "workload/run/process.hpp"

namespace gmpsim::rt {
namespace {

Config configFor(const WorkloadSpec& spec, const Hardware& hardware) {
  const std::uint32_t procs = spec.gomaxprocs != 0 ? spec.gomaxprocs : hardware.defaultProcs;
  return {spec.policy, hardware.costs, spec.gc, spec.holds, procs, hardware.cpus, spec.seed};
}

}  // namespace

Hardware simulatedHardware(const Machine& machine, const Policy& policy) {
  return {machine.cpus, defaultProcs(policy, machine.cpusAtStart, machine.quota), machine.costs};
}

Process::Process(const Workload& workload, const Hardware& hardware, World world, EventLog* log,
                 ServerObserver* clients)
    : application_(workload.makeApplication(clients)),
      runtime_(world, configFor(workload.spec(), hardware), log, workload.spec().mainName,
               [this](G& g) { return application_->runMain(g); }) {}

}  // namespace gmpsim::rt
