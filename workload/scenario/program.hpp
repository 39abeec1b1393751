// A scenario's programs, compiled to one flat list of instructions.
//
// A goroutine then needs only a pc and a small stack of open blocks, however deeply its steps are nested, and
// a trace can name a step by its pc. Nested steps are laid out like this:
//
//   a block        the step, the steps under "do", and the step that closes it (step::Traits::closedBy)
//   branches       the step, and for each branch its steps and a Jump past the last branch
//   every, range   a repeat, whose first step is the one that waits for the tick or the value
//   on_error       the step with its block, a Jump that success takes past the handler, and the handler
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/config/hold.hpp"
#include "workload/scenario/replies.hpp"
#include "workload/scenario/steps.hpp"

namespace gmpsim {

// A step, and where it lies.
struct Instruction {
  step::Any step;
  Pc end = 0;      // past its block or its branches; with neither, the next pc
  Pc onError = 0;  // its handler; if that is 0, a failure goes to the blocks round it
  bool dialled =
      false;  // inside a step that `dials`, so its connection is not the one that its goroutine was given
  bool dials = false;  // its block has a connection of its own: a dial, or a use of a pool of connections
  bool timed = false;  // inside a timeout, or in a program that may inherit one
  bool drawn = false;  // it may run with a row of a table
  WriteOutlook outlook;
  std::string path;  // where it is written: "programs.echo.0.do.1"

  [[nodiscard]] Op op() const { return static_cast<Op>(step.index()); }
  // Any of these step::Trait values.
  [[nodiscard]] bool has(unsigned traits) const { return step::traitsOf(op()).has(traits); }
  template <class Step>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Step>(step);
  }
  // Null if it is another step.
  template <class Step>
  [[nodiscard]] const Step* as() const {
    return std::get_if<Step>(&step);
  }
  // The program of the goroutines or jobs that it starts, which inherit from this one.
  [[nodiscard]] std::optional<std::uint32_t> heir() const {
    if (const auto* go = as<step::Go>()) return go->program.index;
    if (const auto* submit = as<step::Submit>()) return submit->program.index;
    return std::nullopt;
  }
  [[nodiscard]] bool endsAtTimeout() const {
    const auto* select = as<step::Select>();
    const auto* submit = as<step::Submit>();
    const bool neverWaits =
        (select != nullptr && select->defaultBranch) || (submit != nullptr && !submit->blocks);
    return has(step::kEndsAtTimeout) && !neverWaits;
  }
};

// Past the step and its handler, which is where the Jump before the handler leads.
inline Pc endOfStep(const std::vector<Instruction>& code, Pc pc) {
  const Instruction& instruction = code[pc];
  return instruction.onError == 0 ? instruction.end : std::get<step::Jump>(code[instruction.end].step).to;
}

struct Program {
  NameId name = 0;
  Pc entry = 0;
  Pc exit = 0;                    // of its Return
  std::uint32_t depth = 0;        // the most blocks that are open at once
  bool sharesConnection = false;  // its goroutines or jobs read or write the connection that it was given
  bool awaits = false;            // otherwise its jobs need not answer
};

}  // namespace gmpsim
