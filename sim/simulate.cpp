#include "sim/simulate.hpp"

#include "sim/timed_world.hpp"
#include "workload/run/scenario_workload.hpp"

namespace gmpsim::sim {

void simulate(const Scenario& scenario, TraceSink& sink, Progress* progress) {
  EventLog log(rt::headerFor(scenario, Source::Simulated), sink);
  const rt::ScenarioWorkload workload(scenario);
  TimedWorld(scenario.machine, workload, log, progress).run();
  log.finish();
}

}  // namespace gmpsim::sim
