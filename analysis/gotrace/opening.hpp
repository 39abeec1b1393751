// The state in which a Go trace finds the program. The runtime states a goroutine's or P's status only
// just before its first use, or at the end of the generation, so it takes a look ahead to know it.
#pragma once

#include <cstdint>
#include <map>

#include "analysis/gotrace/generation.hpp"

namespace gmpsim::gotrace {

struct Opening {
  struct Goroutine {
    GoStatus status = GoStatus::Unknown;
    std::uint64_t thread = kNoThread;  // if it is running or in a system call
    std::size_t statusStack = 0;       // indices into the generation's stacks
    std::size_t anyStack = 0;          // its outermost frame names the goroutine
    std::size_t nextReason = 0;        // of its first wait in the trace; an index into the strings
    bool fromTheStart = false;         // the status can be shown from time 0
  };
  struct Proc {
    std::uint64_t thread = kNoThread;  // none if it is idle
    bool fromTheStart = false;
  };

  std::uint64_t gomaxprocs = 0;  // 0 if the generation does not say
  std::map<std::uint64_t, Goroutine> goroutines;
  std::map<std::uint64_t, Proc> procs;
};

Opening surveyOpening(const Generation& first);

}  // namespace gmpsim::gotrace
