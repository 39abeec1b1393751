// An event as a line of `dump`.
#pragma once

#include <string>

#include "core/trace/trace.hpp"

namespace gmpsim {

// Its time, M, P, kind and sentence in columns, and a line end. `withFunction` adds where Go does it.
std::string dumpLine(const Event& event, const TraceHeader& header, bool withFunction);

}  // namespace gmpsim
