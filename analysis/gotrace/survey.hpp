// A look ahead through a generation, for what the events at hand do not yet tell. The runtime states a
// goroutine's or P's status only just before its first use, or at the end of the generation. A goroutine that
// starts in a wrapper shows its own function only at some later stack. And whether a region's name is one of
// thousands like it depends on those that follow.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "analysis/gotrace/generation.hpp"
#include "core/base/id_map.hpp"
#include "core/base/time.hpp"

namespace gmpsim::gotrace {

// The state in which a Go trace finds the program.
struct Opening {
  struct Goroutine {
    GoStatus status = GoStatus::Unknown;
    std::uint64_t thread = kNoThread;  // if it is running or in a system call
    std::size_t statusStack = 0;
    bool fromTheStart = false;  // the status can be shown from time 0
  };
  struct Proc {
    std::uint64_t thread = kNoThread;  // none if it is idle
    bool fromTheStart = false;
  };

  std::uint64_t gomaxprocs = 0;  // 0 if the generation does not say
  std::map<std::uint64_t, Goroutine> goroutines;
  std::map<std::uint64_t, Proc> procs;
};

// Strings and stacks are indices into the generation's tables.
struct Survey {
  struct Clues {
    std::size_t namingStack = 0;    // one that shows the goroutine's own function
    std::size_t doubtfulStack = 0;  // one that may
    // Of its first wait.
    Time blocked = kForever;
    std::size_t reason = 0;
    std::size_t waitStack = 0;
    // Of its first system call.
    Time called = kForever;
    std::size_t callStack = 0;
  };
  struct Log {
    std::uint32_t category = 0;
    std::uint32_t message = 0;
  };

  Opening opening;                    // of the first generation only
  IdMap<Clues, std::uint64_t> clues;  // by goroutine
  std::vector<bool> namesSpan;        // by string: a region or a task has that name
  std::vector<Log> logs;

  [[nodiscard]] Clues cluesTo(std::uint64_t goid) const {
    const Clues* found = clues.find(goid);
    return found != nullptr ? *found : Clues();
  }
};

Survey surveyGeneration(const Generation& generation, bool isFirst);

}  // namespace gmpsim::gotrace
