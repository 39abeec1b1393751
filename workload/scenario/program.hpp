// Scenario programs and client scripts, compiled to flat instructions so that nesting adds no frames.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/config/hold.hpp"
#include "core/trace/vocabulary.hpp"
#include "workload/scenario/distribution.hpp"
#include "workload/scenario/replies.hpp"

namespace gmpsim {

using Pc = std::uint32_t;  // an index into Scenario::code, or into a client's script

// One alternative of a Choose or a Select. Its steps start at `pc`, and end with a Jump past the last one's.
struct Branch {
  enum class Case : std::uint8_t { Weighted, Send, Recv, After, Default };

  Case kind = Case::Weighted;
  double weight = 0;
  std::uint32_t channel = 0;
  Distribution after;
  Pc pc = 0;
};

//   Op            uses
//   Cpu           amount (kForever for "forever"), preemptible
//   Sleep, Syscall, Alloc   amount
//   Go            target (program), count
//   Repeat        count (or kEndless), end (the pc after its RepeatEnd), idleSteps; opens a block
//   RepeatEnd     end (the first pc of the body); closes the block after the last turn
//   Choose, Select  branches
//   Jump          end
//   Serve         target (program), listener
//   Dial          target (backend), end (the pc after its DialEnd); opens a block that DialEnd closes
//   Read, Write   amount
//   Deadline      amount (kForever for "none"), direction
//   Send, Recv    target (channel)
//   Lock          target (mutex); opens a block that Unlock closes
//   Mark          label
//   Span          label; opens a block that SpanEnd closes
//   Return        ends every program
// A Serve, Dial, Read, Write, Close or Deadline that fails goes to `onError`, or returns if that is 0. The
// steps of a handler lie after the step (after DialEnd for a Dial), behind a Jump that success takes.
struct Instruction {
  Op op = Op::Return;
  bool preemptible = true;
  Direction direction = Direction::Both;
  bool repliesEachTurn = false;  // an endless Repeat that never reads
  WriteOutlook outlook;
  std::uint32_t target = 0;
  std::uint32_t listener = 0;
  NameId label = 0;
  Pc end = 0;
  Pc onError = 0;
  std::int64_t count = 0;
  std::int64_t idleSteps = 0;  // if a Repeat does nothing but loop: how many steps, up to kForever
  Distribution amount;
  std::vector<Branch> branches;
  std::string path;  // where it is written: "programs.echo.0.do.1"
};

struct Program {
  NameId name = 0;
  Pc entry = 0;
  std::uint32_t depth = 0;        // the most blocks that are open at once
  bool sharesConnection = false;  // goroutines that it starts read or write the connection that it was given
};

// Repeat and RepeatEnd use `count` and `end` as above. The end of a script closes the connection.
struct ScriptStep {
  enum class Action : std::uint8_t { Sleep, Send, Receive, Repeat, RepeatEnd, Shutdown, Close, Reset };

  Action action = Action::Close;
  Pc end = 0;
  std::int64_t count = 0;
  Distribution amount;
};

}  // namespace gmpsim
