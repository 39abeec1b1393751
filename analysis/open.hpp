// Opens a trace of any format, which is told by the file's content and not by its name.
#pragma once

#include <string>

#include "core/base/progress.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// Sends a .gmpt, .jsonl or Go execution trace, plain or in gzip or zstd, to `sink`. Kinds, enumerators, names
// and client groups are in range, and times never fall. A file that was cut short, or a read that is
// cancelled, ends without a RunEnd and with a note in the header. Throws Error, with the position, if the
// file is damaged or not a trace.
//
// Of a `range` that is not whole, the sink gets a cut (analysis/cut/cut.hpp). It is an Error if the trace has
// nothing in that range.
void readTrace(const std::string& path, TraceSink& sink, Progress* progress = nullptr, TimeRange range = {});

// Whether the regular file is for readTrace(): a trace, or a profile or web page that was meant to be one.
// False for a scenario. Throws Error if it cannot be read.
bool isTraceFile(const std::string& path);

}  // namespace gmpsim
