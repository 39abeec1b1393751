// What holds for every scenario, tried on seeded random ones. GMPSIM_SEEDS=N tries more.
#include <doctest/doctest.h>

#include "analysis/open.hpp"
#include "analysis/validate/validator.hpp"
#include "core/trace/files.hpp"
#include "report/finding_text.hpp"
#include "study/compare/against.hpp"
#include "tests/support/property.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/traces.hpp"

namespace gmpsim::test {
namespace {

TEST_CASE("a random scenario gives the same valid trace twice, and both formats keep it") {
  const Scratch scratch;
  forRandomScenarios(120, [&](const std::string& scenario, std::uint64_t /*seed*/) {
    const Trace trace = traceOf(scenario);
    RC_ASSERT(findingsText(validate(trace), trace.header) == "");
    RC_ASSERT((traceOf(scenario).events == trace.events));
    for (const char* name : {"run.gmpt", "run.jsonl"}) {
      TraceFile file(scratch.path(name));
      trace.sendTo(file);
      Trace back;
      readTrace(scratch.path(name), back);
      RC_ASSERT((back.events == trace.events));
      RC_ASSERT((back.header.names == trace.header.names && back.header.policy == trace.header.policy));
      RC_ASSERT(back.header.scenario == trace.header.scenario);
    }
  });
}

TEST_CASE("a random workload matches itself on another machine") {
  forRandomScenarios(200, [](const std::string& scenario, std::uint64_t seed) {
    const Trace recorded = traceOf(scenario);
    const Trace other =
        traceOf(scenario, {"runtime.gomaxprocs=" + std::to_string(1 + seed % 7), "machine.cpus=2",
                           "machine.costs.futex_wake_delay=700us", "machine.costs.write=90us"});
    RC_ASSERT(findingsText(validate(other), other.header) == "");
    const StepComparison result = compareSteps(other, recorded);
    // On so slow a machine a run may fall far behind, or starve a goroutine; but no step may differ.
    const std::optional<Rule> broken = result.finding ? std::optional(result.finding->rule) : std::nullopt;
    if (broken && broken != Rule::SomethingCompared && broken != Rule::NoHang)
      RC_FAIL(findingsText({*result.finding}, other.header));
  });
}

TEST_CASE("a scrambled trace is refused, and crashes nothing") {
  forSeeds(100, [](std::uint64_t seed) {
    const Trace sound = traceOf(randomScenario(seed));
    Random random(seed);
    Trace trace = sound;
    for (int round = 0; round < 10; ++round) {
      trace.events = sound.events;
      scramble(trace, random, 2);
      findingsText(validate(trace), trace.header);
    }
    scramble(trace, random, 300);
    CHECK(!validate(trace).empty());
    if (const auto finding = compareSteps(trace, sound).finding) findingsText({*finding}, trace.header);
  });
}

}  // namespace
}  // namespace gmpsim::test
