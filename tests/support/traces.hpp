// Simulated traces for tests, and ways to damage them.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/trace/fields.hpp"
#include "sim/simulate.hpp"
#include "tests/support/seeds.hpp"
#include "workload/scenario/loader.hpp"

namespace gmpsim::test {

inline Trace traceOf(const std::string& scenario, const std::vector<std::string>& overrides = {}) {
  Trace trace;
  sim::simulate(parseScenario(scenario, "test", overrides), trace);
  return trace;
}

// The index of the first event from `from` on that is of that kind and whose fields pass.
template <class Fields, class Test>
std::size_t indexOf(const Trace& trace, Test passes, std::size_t from = 0) {
  for (std::size_t i = from; i < trace.events.size(); ++i) {
    if (trace.events[i].is<Fields>() && passes(trace.events[i].as<Fields>())) return i;
  }
  throw Error("the trace has no such " + nameOf(Fields::kKind));
}

template <class Fields>
std::size_t indexOf(const Trace& trace, std::size_t from = 0) {
  return indexOf<Fields>(
      trace, [](const Fields&) { return true; }, from);
}

template <class Fields, class Change>
void rewrite(Event& event, Change change) {
  auto fields = event.as<Fields>();
  change(fields);
  event = Event::make(event.t, event.m, event.p, event.g, fields);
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
