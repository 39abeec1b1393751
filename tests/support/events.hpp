// Finds, counts and changes the events of one kind in a trace, whatever made it.
#pragma once

#include <vector>

#include "core/base/error.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim::test {

// The events of that kind whose fields pass.
template <class Fields, class Test>
std::vector<Event> allOf(const Trace& trace, Test passes) {
  std::vector<Event> found;
  for (const Event& event : trace.events) {
    if (event.is<Fields>() && passes(event.as<Fields>())) found.push_back(event);
  }
  return found;
}

template <class Fields>
std::vector<Event> allOf(const Trace& trace) {
  return allOf<Fields>(trace, [](const Fields&) { return true; });
}

template <class Fields, class Test>
std::ptrdiff_t countOf(const Trace& trace, Test passes) {
  return std::ssize(allOf<Fields>(trace, passes));
}

template <class Fields>
std::ptrdiff_t countOf(const Trace& trace) {
  return std::ssize(allOf<Fields>(trace));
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

}  // namespace gmpsim::test
