#include "sim/simulate.hpp"

#include "sim/timed_world.hpp"
#include "workload/run/scenario_workload.hpp"

namespace gmpsim::sim {

void simulate(const Scenario& scenario, TraceSink& sink, Progress* progress, SocketRecord* sockets) {
  EventLog log(rt::headerFor(scenario, Source::Simulated), sink);
  const rt::ScenarioWorkload workload(scenario);
  {
    TimedWorld world(scenario.machine, workload, log, progress);
    if (sockets != nullptr) world.recordSocketsIn(*sockets);
    world.run();
  }
  if (sockets != nullptr) sockets->finish();
  log.finish();
}

}  // namespace gmpsim::sim
