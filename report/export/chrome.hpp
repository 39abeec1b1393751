// Writes any trace as Chrome trace JSON, which Perfetto and chrome://tracing load.
#pragma once

#include <memory>

#include "core/base/output_file.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// The part of a trace to write. Slices that reach out of it are clipped.
struct ChromeWindow {
  Time from = 0;
  Time until = kForever;
};

// A sink that writes to `out`, which the caller commits. Its memory follows the number of live goroutines.
std::unique_ptr<TraceSink> makeChromeWriter(OutputFile& out, ChromeWindow window = {});

}  // namespace gmpsim
