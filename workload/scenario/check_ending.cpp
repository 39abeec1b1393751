// Finds runs that plainly never end. With no `duration`, a run ends when main returns, when all clients have
// finished, or when nothing can move; so it is refused only if all three are ruled out.
#include <algorithm>
#include <optional>

#include "workload/scenario/sections.hpp"

namespace gmpsim {
namespace {

// What may become of a goroutine that runs a program.
struct Fate {
  bool returns = false;  // at the end of its steps
  bool fails = false;    // by an I/O error
  bool blocks = false;   // for ever
  bool closes = false;   // its connection
  bool loopsOnIo = false;
  std::optional<Pc> loop;  // a step that does not end
  std::optional<Pc> busy;  // such a step that it, or one that it starts, is sure to be busy in

  [[nodiscard]] bool ends() const { return returns || fails; }
};

class FateFinder {
 public:
  explicit FateFinder(const Scenario& scenario)
      : scenario_(scenario), fates_(scenario.programs.size()), reached_(scenario.code.size()) {
    Pc heldUntil = 0;
    for (Pc pc = 0; pc < scenario.code.size(); ++pc) {
      const Instruction& step = scenario.code[pc];
      if (pc < heldUntil && (mayWaitForOthers(step) || isEndless(step))) locksBlock_ = true;
      if (step.op == Op::Lock) heldUntil = std::max(heldUntil, step.end);
    }
  }

  Fate of(std::uint32_t program) {
    constexpr int kDeepest = 100;
    if (const auto& known = fates_[program]) return *known;
    const Fate anything{true, true, true, true};
    if (depth_ == kDeepest) return anything;
    fates_[program] = anything;  // for a program that starts itself
    ++depth_;
    Walk walk;
    walk.pending.push_back(scenario_.programs[program].entry);
    while (!walk.pending.empty()) {
      const Pc pc = walk.pending.back();
      walk.pending.pop_back();
      if (!reached_[pc]) visit(pc, walk);
    }
    --depth_;
    if (!walk.fate.ends() && !walk.fate.blocks) walk.fate.busy = walk.fate.loop;
    fates_[program] = walk.fate;
    return walk.fate;
  }

  [[nodiscard]] bool reached(Pc pc) const { return reached_[pc]; }

 private:
  struct Walk {
    Fate fate;
    std::vector<Pc> pending;
    bool branched = false;
    Pc loopEnd = 0;       // of the endless repeat that the walk is in
    Fate children{true};  // of all that it has started, taken together
  };

  static bool isEndless(const Instruction& step) {
    return (step.op == Op::Repeat && step.count == kEndless) ||
           (step.op == Op::Cpu && step.amount.first == kForever);
  }

  static bool mayWaitForOthers(const Instruction& step) {
    if (step.op == Op::Select) {
      return std::none_of(step.branches.begin(), step.branches.end(), [](const Branch& branch) {
        return branch.kind == Branch::Case::After || branch.kind == Branch::Case::Default;
      });
    }
    return step.op == Op::Send || step.op == Op::Recv || step.op == Op::Lock || step.op == Op::Wait ||
           step.op == Op::Serve || step.op == Op::Read || step.op == Op::Write;
  }

  void visit(Pc pc, Walk& walk) {
    reached_[pc] = true;
    const Instruction& step = scenario_.code[pc];
    Fate& fate = walk.fate;
    const bool harmless = step.op == Op::Wait || (step.op == Op::Lock && !locksBlock_);
    fate.blocks = fate.blocks || (mayWaitForOthers(step) && !harmless);
    if (isEndless(step)) fate.loop = pc;
    switch (step.op) {
      case Op::Return:
        fate.returns = true;
        return;
      case Op::Serve:
        return;
      case Op::Jump:
        walk.pending.push_back(step.end);
        return;
      case Op::Cpu:
        if (isEndless(step)) return;
        break;
      case Op::Repeat:
        if (isEndless(step)) walk.loopEnd = step.end;
        walk.pending.push_back(step.count == 0 ? step.end : pc + 1);
        return;
      case Op::RepeatEnd:
        if (isEndless(scenario_.code[step.end - 1])) return;
        break;
      case Op::Choose:
      case Op::Select:
        walk.branched = true;
        for (const Branch& branch : step.branches) {
          if (step.op == Op::Select || branch.weight > 0) walk.pending.push_back(branch.pc);
        }
        return;
      case Op::Go:
        if (step.count > 0) start(step.target, walk);
        break;
      case Op::Wait:
        fate.blocks = fate.blocks || walk.children.blocks;
        fate.fails = fate.fails || (!walk.children.returns && walk.children.fails);
        if (!walk.children.returns) return;
        break;
      case Op::Read:
      case Op::Write:
      case Op::Close:
      case Op::Deadline:
        fate.closes = fate.closes || step.op == Op::Close;
        fate.loopsOnIo = fate.loopsOnIo || (step.op == Op::Write && pc < walk.loopEnd);
        fate.fails = true;
        break;
      default:
        break;
    }
    walk.pending.push_back(pc + 1);
  }

  void start(std::uint32_t program, Walk& walk) {
    const Fate child = of(program);
    Fate& fate = walk.fate;
    if (!walk.branched && !fate.blocks && !fate.fails && !fate.busy) fate.busy = child.busy;
    fate.closes = fate.closes || child.closes;
    fate.loopsOnIo = fate.loopsOnIo || child.loopsOnIo;
    walk.children.returns = walk.children.returns && (child.returns || walk.branched);
    walk.children.fails = walk.children.fails || child.fails;
    walk.children.blocks = walk.children.blocks || child.blocks || !child.ends();
  }

  const Scenario& scenario_;
  std::vector<std::optional<Fate>> fates_;
  std::vector<bool> reached_;
  bool locksBlock_ = false;  // some goroutine may never let go of a mutex
  int depth_ = 0;
};

// How a client group goes on, if the server keeps its connections open.
enum class ClientDemand { Ends, WhileAnswered, Always };

ClientDemand demandOf(const ClientGroup& group) {
  using Action = ScriptStep::Action;
  if (!group.scripted) {
    if (group.requests != kEndless) return ClientDemand::Ends;
    return group.rate > 0 || group.receive.isAlwaysZero() ? ClientDemand::Always
                                                          : ClientDemand::WhileAnswered;
  }
  bool receives = false;
  for (Pc pc = 0; pc < group.script.size(); ++pc) {
    const ScriptStep& step = group.script[pc];
    if (step.action == Action::Repeat && step.count == 0) pc = step.end - 1;
    if (step.action == Action::Close || step.action == Action::Reset || step.action == Action::Shutdown)
      break;
    receives = receives || step.action == Action::Receive;
    if (step.action == Action::RepeatEnd && step.count == kEndless)
      return receives ? ClientDemand::WhileAnswered : ClientDemand::Always;
  }
  return ClientDemand::Ends;
}

[[noreturn]] void refuseEndlessRun(const Field& place, const std::string& cause,
                                   const std::string& otherCure = "") {
  place.fail("the run could never end: " + cause +
             R"( and main never returns; give the scenario a "duration")" + otherCure);
}

}  // namespace

void checkEnding(const Field& root, Scenario& scenario, const std::vector<Field>& sources) {
  if (scenario.duration != kForever) return;
  FateFinder fates(scenario);
  const Fate main = fates.of(scenario.main);
  scenario.endsOnlyByMishap = !main.returns && scenario.clients.empty();
  scenario.surelyEnds = main.returns && !main.blocks && !main.loop;
  if (main.ends()) return;

  std::vector<std::optional<Fate>> handlers(scenario.listeners.size());
  for (Pc pc = 0; pc < scenario.code.size(); ++pc) {
    const Instruction& step = scenario.code[pc];
    if (step.op == Op::Serve && fates.reached(pc)) handlers[step.listener] = fates.of(step.target);
  }
  bool clientsMayFinish = !scenario.clients.empty();
  for (const ClientGroup& group : scenario.clients) {
    const std::optional<Fate>& handler = handlers[group.listener];
    const ClientDemand demand = demandOf(group);
    if (!handler) clientsMayFinish = false;
    if (!handler || demand == ClientDemand::Ends || handler->returns || handler->closes) continue;
    clientsMayFinish = false;
    if (demand == ClientDemand::Always || handler->loopsOnIo) {
      refuseEndlessRun(root.require("clients", "").require(group.name, ""), "these clients never finish",
                       group.scripted ? "" : R"(, or them a number of "requests")");
    }
  }
  if (clientsMayFinish) return;
  scenario.endsOnlyByMishap = true;
  if (main.busy) refuseEndlessRun(sources[*main.busy], "this step goes on for ever");
  for (std::size_t i = 0; i < scenario.events.size(); ++i) {
    if (scenario.events[i].every != 0)
      refuseEndlessRun(root.require("events", "").items("")[i], "this event repeats for ever");
  }
}

}  // namespace gmpsim
