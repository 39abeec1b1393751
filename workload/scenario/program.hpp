// A scenario's programs, compiled to one flat list of instructions.
//
// A goroutine then needs only a pc and a small stack of open blocks, however deeply its steps are nested, and
// a trace can name a step by its pc. Nested steps are laid out like this:
//
//   a block        the step, the steps under "do", and the step that closes it (step::Traits::closedBy)
//   branches       the step, and for each branch its steps and a Jump past the last branch
//   on_error       the step with its block, a Jump that success takes past the handler, and the handler
#pragma once

#include <cstdint>
#include <string>

#include "core/config/hold.hpp"
#include "workload/scenario/replies.hpp"
#include "workload/scenario/steps.hpp"

namespace gmpsim {

// A step, and where it lies.
struct Instruction {
  step::Any step;
  Pc end = 0;            // past its block or its branches; with neither, the next pc
  Pc onError = 0;        // its handler; if that is 0, a failure makes the goroutine return
  bool dialled = false;  // inside a dial, so its connection is not the one that its goroutine was given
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
};

struct Program {
  NameId name = 0;
  Pc entry = 0;
  Pc exit = 0;                    // of its Return
  std::uint32_t depth = 0;        // the most blocks that are open at once
  bool sharesConnection = false;  // goroutines that it starts read or write the connection that it was given
};

}  // namespace gmpsim
