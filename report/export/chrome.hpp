// Writes any trace as Chrome trace JSON, which Perfetto and chrome://tracing load.
#pragma once

#include <memory>

#include "core/base/output_file.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// A sink that writes to `out`, which the caller commits. Its memory follows the number of live goroutines.
std::unique_ptr<TraceSink> makeChromeWriter(OutputFile& out);

}  // namespace gmpsim
