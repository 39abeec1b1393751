// Calls a function with an event's fields, as their own type.
#pragma once

#include "core/trace/event.hpp"

namespace gmpsim {

template <class Visitor>
[[gnu::always_inline]] inline void visitFields(const Event& event, Visitor&& visitor) {
  switch (event.kind()) {
#define GMPSIM_NO_FIELDS(...)
#define GMPSIM_VISIT(Name, ...)    \
  case Kind::Name:                 \
    visitor(event.as<ev::Name>()); \
    break;
    GMPSIM_EVENTS(GMPSIM_VISIT, GMPSIM_NO_FIELDS)
#undef GMPSIM_VISIT
#undef GMPSIM_NO_FIELDS
  }
}

}  // namespace gmpsim
