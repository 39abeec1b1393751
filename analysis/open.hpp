// Opens a trace of any format, which is told by the file's content and not by its name.
#pragma once

#include <string>

#include "core/base/progress.hpp"
#include "core/trace/trace.hpp"

namespace gmpsim {

// Sends a .gmpt, .jsonl or Go execution trace to `sink`. Kinds, enumerators, names and client groups are in
// range, and times never fall. A file that was cut short, or a read that is cancelled, ends without a RunEnd
// and with a note in the header. Throws Error, with the position, if the file is damaged or not a trace.
void readTrace(const std::string& path, TraceSink& sink, Progress* progress = nullptr);

// Whether the regular file begins as a trace does; false for a scenario. Throws Error if it cannot be read.
bool isTraceFile(const std::string& path);

}  // namespace gmpsim
