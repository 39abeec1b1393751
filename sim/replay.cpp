#include "sim/replay.hpp"

#include "core/base/text.hpp"
#include "sim/replay_world.hpp"
#include "sim/simulate.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::sim {
namespace {

Scenario scenarioOfTrace(const TraceHeader& header, const std::string& origin) {
  if (header.source == Source::Go) {
    throw Error(printable(origin) +
                ": this trace is of a Go program, and holds too little to replay; `gmpsim derive` drafts a "
                "scenario from it");
  }
  if (header.source == Source::Library) {
    throw Error(printable(origin) +
                ": this trace is of a C++ program, whose code it does not hold; only a scenario's run can be "
                "replayed");
  }
  Scenario scenario = parseScenario(header.scenario, origin + " (its scenario)");
  scenario.seed = header.seed;
  scenario.policy = header.policy;
  if (header.source == Source::Simulated && header.cpus != 0) scenario.machine.cpus = header.cpus;
  return scenario;
}

}  // namespace

std::optional<Parting> replay(const TraceSource& source, const std::string& origin, TraceSink& sink) {
  TracePuller recorded(source);
  recorded.rethrowFailure();
  const Scenario scenario = scenarioOfTrace(recorded.header(), origin);
  sink.begin(recorded.header());
  Matcher matcher(recorded, sink);
  matcher.checkForEnd();
  try {
    if (recorded.header().source == Source::Simulated) {
      simulate(scenario, matcher);
    } else {
      ReplayWorld(scenario, recorded, matcher).run();
    }
  } catch (...) {
    // Matcher::Over, or the limit that the recorded run passed as well.
    if (!matcher.over()) throw;
  }
  if (!matcher.parting()) recorded.rethrowFailure();
  sink.end();
  return matcher.parting();
}

}  // namespace gmpsim::sim
