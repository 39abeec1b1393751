#include "real/run.hpp"

#include "real/workload_run.hpp"
#include "workload/run/scenario_workload.hpp"

namespace gmpsim::real {

void run(const Scenario& scenario, TraceSink& sink, Progress* progress) {
  const rt::ScenarioWorkload workload(scenario);
  WorkloadRun(scenario.machine, workload, rt::headerFor(scenario, Source::Real), &sink, progress).run();
}

}  // namespace gmpsim::real
