// Follows `go` and `serve` from main, to find I/O in a goroutine that has no current connection.
#include <fmt/core.h>

#include "workload/scenario/sections.hpp"

namespace gmpsim {

void checkConnections(const Scenario& scenario, const std::vector<Field>& sources) {
  // Only a program that main reaches through `go` steps outside any dial runs without a connection.
  std::vector<const Instruction*> startedBy(scenario.programs.size());
  std::vector<std::uint32_t> pending{scenario.main};
  while (!pending.empty()) {
    const std::uint32_t program = pending.back();
    pending.pop_back();
    for (Pc pc = scenario.programs[program].entry; scenario.code[pc].op != Op::Return; ++pc) {
      const Instruction& step = scenario.code[pc];
      if (step.op == Op::Dial) {
        pc = step.end - 1;
      } else if (step.op == Op::Go && step.target != scenario.main && startedBy[step.target] == nullptr) {
        startedBy[step.target] = &step;
        pending.push_back(step.target);
      } else if (step.op == Op::Read || step.op == Op::Write || step.op == Op::Close ||
                 step.op == Op::Deadline) {
        const std::string why = program == scenario.main
                                    ? "main starts with none"
                                    : startedBy[program]->path + " starts this program with none";
        sources[pc].fail(fmt::format(
            R"("{}" has no connection: {}; use it inside a "dial", or in a program that "serve" runs)",
            nameOf(step.op), why));
      }
    }
  }
}

}  // namespace gmpsim
