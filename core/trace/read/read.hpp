// Reads a .gmpt or a .jsonl. This folder is a target of its own, because it needs simdjson and zlib, and a
// program that uses the installed library only writes traces.
#pragma once

#include "core/trace/files.hpp"

namespace gmpsim {

// Sends the file to `sink`; no event that findMalformed() would refuse gets there. A file that was cut short,
// or a read that is cancelled, ends without a RunEnd and with a note in the header. Throws Error, with the
// byte or line, if the file is damaged or of a newer version. analysis/open.hpp also takes Go's traces.
void readTraceFile(InputFile& in, TraceFormat format, TraceSink& sink, Progress* progress = nullptr);

}  // namespace gmpsim
