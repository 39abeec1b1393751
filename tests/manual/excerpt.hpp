// An excerpt is a command's output as a page shows it: a line of "..." stands for any number of lines.
#pragma once

#include "tests/manual/page.hpp"

namespace gmpsim::test {

// The lines of `printed` that stand where those of the excerpt did, with the same gaps. It equals the excerpt
// exactly if that is true, so one function both checks a page and rewrites it.
Lines refreshed(const Lines& excerpt, const Lines& printed);

// The lines without their figures, units, bars and alignment.
Lines wordsOf(const Lines& lines);

}  // namespace gmpsim::test
