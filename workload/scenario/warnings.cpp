#include "workload/scenario/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/base/text.hpp"
#include "core/json/quantity.hpp"
#include "workload/scenario/sections.hpp"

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
      : scenario_(scenario), code_(scenario.code), sources_(sources), endless_(endless) {
    const DeadEnd deadEnd = walkSteps(program.entry, program.exit);
    mayReturn_ = mayReturn_ || !deadEnd;
  }

  [[nodiscard]] bool mayReturn() const { return mayReturn_; }
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  DeadEnd walkSteps(Pc first, Pc last) {
    for (Pc pc = first; pc < last; pc = endOfStep(code_, pc)) {
      DeadEnd deadEnd = walkStep(pc);
      if (!deadEnd) continue;
      if (endOfStep(code_, pc) < last)
        warnings_.push_back(unreachableStep(sources_[endOfStep(code_, pc)], *deadEnd));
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
    const Instruction& instruction = code_[pc];
    DeadEnd deadEnd =
        std::visit([&](const auto& typed) { return this->follow(typed, pc); }, instruction.step);
    if (instruction.onError != 0) {
      const DeadEnd inHandler = walkAlternative(instruction.onError, endOfStep(code_, pc));
      return inHandler ? deadEnd : std::nullopt;
    }
    // A listener fails only by mishap, whereas a peer may hang up at any time.
    mayReturn_ = mayReturn_ || instruction.has(step::kUsesConnection) || instruction.dials ||
                 mayFailWithoutIo(scenario_, instruction);
    return deadEnd;
  }

  DeadEnd walkBlock(Pc pc) { return walkSteps(pc + 1, code_[pc].end - 1); }

  // Each follows a step that succeeds.
  template <step::Sequential Step>
  DeadEnd follow(const Step& /*step*/, Pc pc) {
    const auto* cpu = code_[pc].as<step::Cpu>();
    if (cpu != nullptr && cpu->time.first == kForever) return code_[pc].path + " computes for ever";
    return step::OpensBlock<Step> ? walkBlock(pc) : std::nullopt;
  }
  [[nodiscard]] DeadEnd follow(const step::Serve& /*step*/, Pc pc) const {
    return code_[pc].path + " serves for ever";
  }
  DeadEnd follow(const step::Go& go, Pc pc) {
    if (go.count > 0 && !go.detached && endless_[go.program.index]) endlessChild_ = &code_[pc];
    return std::nullopt;
  }
  [[nodiscard]] DeadEnd follow(const step::Wait& /*step*/, Pc pc) const {
    if (endlessChild_ == nullptr) return std::nullopt;
    return fmt::format("{} waits for a goroutine that never returns, which {} starts", code_[pc].path,
                       endlessChild_->path);
  }
  DeadEnd follow(const step::Repeat& repeat, Pc pc) {
    if (repeat.count == 0) return std::nullopt;
    if (code_[pc + 1].is<step::Range>()) {
      walkAlternative(pc + 1, code_[pc].end - 1);
      if (repeat.mayBreak) return std::nullopt;
      return code_[pc].path + " ranges over a channel that no step closes";
    }
    if (repeat.column) {
      walkAlternative(pc + 1, code_[pc].end - 1);
      return std::nullopt;
    }
    const DeadEnd inside = walkBlock(pc);
    return repeat.count == kEndless ? code_[pc].path + " repeats for ever" : inside;
  }
  DeadEnd follow(const step::Dial& /*step*/, Pc pc) { return walkAlternative(pc + 1, code_[pc].end - 1); }
  DeadEnd follow(const step::Catching auto& /*step*/, Pc pc) {
    return walkAlternative(pc + 1, code_[pc].end - 1);
  }
  static DeadEnd follow(const step::Range& /*step*/, Pc /*pc*/) { return std::nullopt; }
  DeadEnd follow(const step::Branching auto& choice, Pc pc) {
    const std::vector<Pc>& branches = choice.branches;
    if (branches.empty()) return code_[pc].path + " is a select with no case, which blocks for ever";
    bool anyEnds = false;
    for (std::size_t i = 0; i < branches.size(); ++i) {
      if (!choice.mayTake(i)) continue;
      const Pc jump = (i + 1 < branches.size() ? branches[i + 1] : code_[pc].end) - 1;
      const DeadEnd inside = walkAlternative(branches[i], jump);
      anyEnds = anyEnds || !inside;
    }
    return anyEnds ? std::nullopt : DeadEnd("no branch of " + code_[pc].path + " ever ends");
  }
  // The walk stops short of these, since nobody wrote them.
  static DeadEnd follow(const step::RepeatEnd& /*step*/, Pc /*pc*/) { return std::nullopt; }
  static DeadEnd follow(const step::Jump& /*step*/, Pc /*pc*/) { return std::nullopt; }
  static DeadEnd follow(const step::Return& /*step*/, Pc /*pc*/) { return std::nullopt; }

  const Scenario& scenario_;
  const std::vector<Instruction>& code_;
  const std::vector<Field>& sources_;
  const std::vector<bool>& endless_;
  const Instruction* endlessChild_ = nullptr;  // a `go` that is sure to have run
  bool mayReturn_ = false;
  std::vector<Warning> warnings_;
};

// By program: whether a chain of `go`, `serve` and `submit` steps leads to it from main.
std::vector<bool> startedPrograms(const Scenario& scenario) {
  std::vector<bool> started(scenario.programs.size());
  std::vector<std::uint32_t> pending{scenario.main};
  while (!pending.empty()) {
    const std::uint32_t program = pending.back();
    pending.pop_back();
    if (started[program]) continue;
    started[program] = true;
    for (Pc pc = scenario.programs[program].entry; pc < scenario.programs[program].exit; ++pc) {
      const auto noteStart = [&](const auto& typed) {
        if constexpr (requires { typed.program; }) pending.push_back(typed.program.index);
      };
      std::visit(noteStart, scenario.code[pc].step);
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
      warnings.push_back(
          {written[i].second,
           R"(this program never runs, because no "go", "serve" or "submit" leads to it from main)"});
      continue;
    }
    const ProgramWalk walk(scenario, sources, endless, scenario.programs[i]);
    warnings.insert(warnings.end(), walk.warnings().begin(), walk.warnings().end());
  }
}

// Steps that run, but lack the other step that would give them a meaning.
void checkCounterparts(const Scenario& scenario, const std::vector<Field>& sources,
                       std::vector<Warning>& warnings) {
  const std::vector<Instruction>& code = scenario.code;
  std::vector<bool> hasWorkers(scenario.channels.size());
  std::vector<Pc> limitedBefore{
      0};  // by pc: how many earlier steps a timeout could end, or reach the heirs of
  for (const Instruction& instruction : code) {
    if (const auto* work = instruction.as<step::Work>()) hasWorkers[work->channel.index] = true;
    limitedBefore.push_back(limitedBefore.back() +
                            (instruction.endsAtTimeout() || instruction.heir() ? 1 : 0));
  }
  for (const Program& program : scenario.programs) {
    const bool submits = std::any_of(&code[program.entry], &code[program.exit],
                                     [](const Instruction& each) { return each.is<step::Submit>(); });
    for (Pc pc = program.entry; pc < program.exit; ++pc) {
      const auto* submit = code[pc].as<step::Submit>();
      if (submit != nullptr && !hasWorkers[submit->channel.index]) {
        warnings.push_back(
            {sources[pc], R"(these jobs never run, because no "work" step takes them from the channel)"});
      } else if (code[pc].is<step::Await>() && !submits) {
        warnings.push_back(
            {sources[pc],
             R"(there is nothing to await, because this program has no "submit"; "wait" is for goroutines)"});
      } else if (code[pc].is<step::Timeout>() && limitedBefore[code[pc].end] == limitedBefore[pc]) {
        warnings.push_back({sources[pc],
                            "this timeout has no wait to end; as in Go, it cannot interrupt computing, a "
                            "blocking call or a mutex"});
      }
    }
  }
}

// `list` is the text of the script's steps from `pc` on, and stands at `path`.
DeadEnd checkScript(const ClientGroup& group, Pc pc, const Field& list, const std::string& path,
                    std::vector<Warning>& warnings) {
  const std::vector<Field> written = list.items("");
  for (std::size_t i = 0; i < written.size(); ++i) {
    const auto* repeat = std::get_if<script::Repeat>(&group.script[pc]);
    const std::string place = fmt::format("{}.{}", path, i);
    DeadEnd deadEnd;
    if (std::holds_alternative<script::HangUp>(group.script[pc])) deadEnd = place + " ends the connection";
    if (repeat != nullptr && repeat->count != 0) {
      deadEnd = checkScript(group, pc + 1, written[i].require("do", ""), place + ".do", warnings);
      if (!deadEnd && repeat->count == kEndless) deadEnd = place + " repeats for ever";
    }
    if (deadEnd) {
      if (i + 1 < written.size()) warnings.push_back(unreachableStep(written[i + 1], *deadEnd));
      return deadEnd;
    }
    pc = repeat != nullptr ? repeat->end : pc + 1;
  }
  return std::nullopt;
}

void checkTimes(const Field& root, const Scenario& scenario, std::vector<Warning>& warnings) {
  const auto neverHappens = [&](std::string_view what) {
    return fmt::format(R"(this {} never happens, because the run ends at its "duration" of {})", what,
                       spellTime(scenario.duration));
  };
  const auto itemsOf = [&](std::string_view section) {
    const std::optional<Field> list = root.find(section);
    return list ? list->items("") : std::vector<Field>();
  };
  const std::vector<Field> events = itemsOf("events");
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (scenario.events[i].at > scenario.duration)
      warnings.push_back({events[i].require("at", ""), neverHappens("event")});
  }
  const std::vector<Field> holds = itemsOf("holds");
  for (std::size_t i = 0; i < holds.size(); ++i) {
    if (scenario.holds[i].from > scenario.duration && scenario.holds[i].times != 0)
      warnings.push_back({holds[i].require("after", ""), neverHappens("hold")});
  }
}

void checkMemoryLimit(const Field& root, const Scenario& scenario, std::vector<Warning>& warnings) {
  if (scenario.gc.memoryLimit == GcSettings::kOff || scenario.policy.pacer == Pacer::Runway) return;
  warnings.push_back({root.require("gc", "").require("memory_limit", ""),
                      R"(this limit never binds, because the "proportional" pacer of Go 1.17 has none)"});
}

}  // namespace

void addWarning(Scenario& scenario, const InputError& warning) {
  scenario.warnings.emplace_back(warning.what());
  scenario.notes.push_back(printable(warning.place().path + ": " + warning.cause()));
}

std::vector<std::string> notesOnAssumedCosts(const Policy& policy) {
  if (!isSimulatedOnly(policy.poller)) return {};
  return {"the costs of " + nameOf(policy.poller) +
          " are assumed to be those of Linux's poller, and are not measured"};
}

void warnOfWhatNeverRuns(const Field& root, Scenario& scenario, const std::vector<Field>& sources) {
  std::vector<Warning> warnings;
  checkPrograms(root, scenario, sources, warnings);
  for (const ClientGroup& group : scenario.clients) {
    if (!group.scripted) continue;
    const Field script = root.require("clients", "").require(group.name, "").require("script", "");
    checkScript(group, 0, script, "clients." + group.name + ".script", warnings);
  }
  checkCounterparts(scenario, sources, warnings);
  checkTimes(root, scenario, warnings);
  checkMemoryLimit(root, scenario, warnings);

  // More would bury the first, and finding each one's place takes a search of the document.
  constexpr std::size_t kMostWarnings = 20;
  for (std::size_t i = 0; i < std::min(warnings.size(), kMostWarnings); ++i)
    addWarning(scenario, warnings[i].place.mistake(warnings[i].cause));
  if (warnings.size() <= kMostWarnings) return;
  const auto more = static_cast<std::int64_t>(warnings.size() - kMostWarnings);
  scenario.warnings.push_back(formatCount(more) + " more parts of the scenario can never run");
  scenario.notes.push_back(scenario.warnings.back());
}

}  // namespace gmpsim
