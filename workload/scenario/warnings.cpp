#include "workload/scenario/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/base/text.hpp"
#include "core/json/scenario_error.hpp"

namespace gmpsim {
namespace {

struct Warning {
  Field place;
  std::string cause;
};

// Why control never gets past a step, as "programs.main.0 serves for ever"; nothing if it may.
using DeadEnd = std::optional<std::string>;

Warning unreachableStep(const Field& step, const std::string& deadEnd) {
  return {step, "this step never runs, because " + deadEnd};
}

// One program, followed in the order in which it is written.
class ProgramWalk {
 public:
  // `endless` tells which programs never return.
  ProgramWalk(const Scenario& scenario, const std::vector<Field>& sources, const std::vector<bool>& endless,
              const Program& program)
      : code_(scenario.code), sources_(sources), endless_(endless) {
    Pc last = program.entry;
    while (code_[last].op != Op::Return) ++last;
    const DeadEnd deadEnd = walkSteps(program.entry, last);
    mayReturn_ = mayReturn_ || !deadEnd;
  }

  [[nodiscard]] bool mayReturn() const { return mayReturn_; }
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  // Where a step's own instructions end, and its `on_error` or else the next step begins.
  [[nodiscard]] Pc endOfBody(Pc pc) const { return std::max(code_[pc].end, pc + 1); }
  [[nodiscard]] Pc endOfStep(Pc pc) const {
    return code_[pc].onError == 0 ? endOfBody(pc) : code_[code_[pc].onError - 1].end;
  }

  DeadEnd walkSteps(Pc first, Pc last) {
    for (Pc pc = first; pc < last; pc = endOfStep(pc)) {
      DeadEnd deadEnd = walkStep(pc);
      if (!deadEnd) continue;
      if (endOfStep(pc) < last) warnings_.push_back(unreachableStep(sources_[endOfStep(pc)], *deadEnd));
      return deadEnd;
    }
    return std::nullopt;
  }

  // Steps that a goroutine may pass by, so that what they start is not sure to have been started.
  DeadEnd walkAlternative(Pc first, Pc last) {
    const Instruction* const before = endlessChild_;
    DeadEnd deadEnd = walkSteps(first, last);
    endlessChild_ = before;
    return deadEnd;
  }

  DeadEnd walkStep(Pc pc) {
    const Instruction& step = code_[pc];
    DeadEnd deadEnd = walkSuccess(pc);
    if (step.onError != 0) return walkAlternative(step.onError, endOfStep(pc)) ? deadEnd : std::nullopt;
    mayReturn_ = mayReturn_ || step.op == Op::Dial || step.op == Op::Read || step.op == Op::Write ||
                 step.op == Op::Close || step.op == Op::Deadline;
    return deadEnd;
  }

  DeadEnd walkSuccess(Pc pc) {
    const Instruction& step = code_[pc];
    switch (step.op) {
      case Op::Serve:
        return step.path + " serves for ever";
      case Op::Cpu:
        return step.amount.first == kForever ? DeadEnd(step.path + " computes for ever") : std::nullopt;
      case Op::Go:
        if (step.count > 0 && endless_[step.target]) endlessChild_ = &step;
        return std::nullopt;
      case Op::Wait:
        if (endlessChild_ == nullptr) return std::nullopt;
        return fmt::format("{} waits for a goroutine that never returns, which {} starts", step.path,
                           endlessChild_->path);
      case Op::Repeat: {
        if (step.count == 0) return std::nullopt;
        const DeadEnd inside = walkSteps(pc + 1, step.end - 1);
        return step.count == kEndless ? step.path + " repeats for ever" : inside;
      }
      case Op::Dial:
        return walkAlternative(pc + 1, step.end - 1);
      case Op::Lock:
      case Op::Span:
        return walkSteps(pc + 1, step.end - 1);
      case Op::Choose:
      case Op::Select:
        return walkBranches(step);
      default:
        return std::nullopt;
    }
  }

  DeadEnd walkBranches(const Instruction& step) {
    if (step.branches.empty()) return step.path + " is a select with no case, which blocks for ever";
    bool anyEnds = false;
    for (std::size_t i = 0; i < step.branches.size(); ++i) {
      if (step.op == Op::Choose && step.branches[i].weight <= 0) continue;
      const Pc jump = (i + 1 < step.branches.size() ? step.branches[i + 1].pc : step.end) - 1;
      if (!walkAlternative(step.branches[i].pc, jump)) anyEnds = true;
    }
    return anyEnds ? std::nullopt : DeadEnd("no branch of " + step.path + " ever ends");
  }

  const std::vector<Instruction>& code_;
  const std::vector<Field>& sources_;
  const std::vector<bool>& endless_;
  const Instruction* endlessChild_ = nullptr;  // a `go` that is sure to have run
  bool mayReturn_ = false;
  std::vector<Warning> warnings_;
};

// By program: whether a chain of `go` and `serve` steps leads to it from main.
std::vector<bool> startedPrograms(const Scenario& scenario) {
  std::vector<bool> started(scenario.programs.size());
  std::vector<std::uint32_t> pending{scenario.main};
  while (!pending.empty()) {
    const std::uint32_t program = pending.back();
    pending.pop_back();
    if (started[program]) continue;
    started[program] = true;
    for (Pc pc = scenario.programs[program].entry; scenario.code[pc].op != Op::Return; ++pc) {
      const Instruction& step = scenario.code[pc];
      if (step.op == Op::Go || step.op == Op::Serve) pending.push_back(step.target);
    }
  }
  return started;
}

void checkPrograms(const Field& root, const Scenario& scenario, const std::vector<Field>& sources,
                   std::vector<Warning>& warnings) {
  const std::size_t count = scenario.programs.size();
  const std::vector<bool> noneEndless(count);
  std::vector<bool> endless;
  for (const Program& program : scenario.programs)
    endless.push_back(!ProgramWalk(scenario, sources, noneEndless, program).mayReturn());
  const std::vector<bool> started = startedPrograms(scenario);
  const auto written = root.require("programs", "").members();
  for (std::size_t i = 0; i < count; ++i) {
    if (!started[i]) {
      warnings.push_back({written[i].second,
                          R"(this program never runs, because no "go" or "serve" leads to it from main)"});
      continue;
    }
    const ProgramWalk walk(scenario, sources, endless, scenario.programs[i]);
    warnings.insert(warnings.end(), walk.warnings().begin(), walk.warnings().end());
  }
}

// `list` is the text of the script's steps from `pc` on, and stands at `path`.
DeadEnd checkScript(const ClientGroup& group, Pc pc, const Field& list, const std::string& path,
                    std::vector<Warning>& warnings) {
  using Action = ScriptStep::Action;
  const std::vector<Field> written = list.items("");
  for (std::size_t i = 0; i < written.size(); ++i) {
    const ScriptStep& step = group.script[pc];
    const std::string place = fmt::format("{}.{}", path, i);
    DeadEnd deadEnd;
    if (step.action == Action::Close || step.action == Action::Reset)
      deadEnd = place + " ends the connection";
    if (step.action == Action::Repeat && step.count != 0) {
      deadEnd = checkScript(group, pc + 1, written[i].require("do", ""), place + ".do", warnings);
      if (!deadEnd && step.count == kEndless) deadEnd = place + " repeats for ever";
    }
    if (deadEnd) {
      if (i + 1 < written.size()) warnings.push_back(unreachableStep(written[i + 1], *deadEnd));
      return deadEnd;
    }
    pc = step.action == Action::Repeat ? step.end : pc + 1;
  }
  return std::nullopt;
}

// A Field tells its place only as part of an error.
std::string textOfWarning(const Warning& warning) {
  try {
    warning.place.fail(warning.cause);
  } catch (const ScenarioError& located) {
    return located.what();
  }
}

}  // namespace

std::vector<std::string> findWarnings(const Field& root, const Scenario& scenario,
                                      const std::vector<Field>& sources) {
  // Finding a place takes a pass over the whole text.
  constexpr std::size_t kMostWarnings = 20;
  std::vector<Warning> warnings;
  checkPrograms(root, scenario, sources, warnings);
  for (const ClientGroup& group : scenario.clients) {
    if (!group.scripted) continue;
    const Field script = root.require("clients", "").require(group.name, "").require("script", "");
    checkScript(group, 0, script, "clients." + group.name + ".script", warnings);
  }
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < std::min(warnings.size(), kMostWarnings); ++i)
    texts.push_back(textOfWarning(warnings[i]));
  if (warnings.size() > kMostWarnings) {
    const auto more = static_cast<std::int64_t>(warnings.size() - kMostWarnings);
    texts.push_back(formatCount(more) + " more of the scenario's steps and programs can never run");
  }
  return texts;
}

}  // namespace gmpsim
