// Simulated traces for tests, and ways to damage them.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "core/base/random.hpp"
#include "core/trace/fields.hpp"
#include "sim/simulate.hpp"
#include "tests/support/events.hpp"
#include "tests/support/seeds.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {

inline Trace simulatedRun(const Scenario& scenario) {
  Trace trace;
  sim::simulate(scenario, trace);
  return trace;
}

inline Trace traceOf(const std::string& scenario, const std::vector<std::string>& overrides = {}) {
  return simulatedRun(parseScenario(scenario, "test", overrides));
}

// Changes `count` events at random, in ways that a reader of files lets through.
inline void scramble(Trace& trace, Random& random, int count) {
  const auto anyEvent = [&]() -> Event& { return trace.events[random.below(trace.events.size())]; };
  const auto anyNumber = [&] { return random.below(2) == 0 ? random.below(8) : random.next(); };
  for (; count > 0; --count) {
    Event& event = anyEvent();
    Event changed = random.below(2) == 0 ? anyEvent() : event;
    changed.t = event.t;
    const std::vector<FieldInfo>& fields = kindInfo(changed.kind()).fields;
    const std::uint64_t choice = random.below(4 + fields.size());
    if (choice == 0) changed.g = static_cast<GId>(anyNumber());
    if (choice == 1) changed.m = static_cast<MId>(anyNumber());
    if (choice == 2) changed.p = static_cast<PId>(anyNumber());
    if (choice > 3) fields[choice - 4].set(changed, static_cast<std::int64_t>(anyNumber()));
    if (!findMalformed({&changed, 1}, trace.header)) event = changed;
  }
}

}  // namespace gmpsim::test
