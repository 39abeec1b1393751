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
  bool fails = false;    // by an error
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
      const Instruction& instruction = scenario.code[pc];
      if (pc < heldUntil && (mayWaitForOthers(instruction) || isEndless(instruction))) locksBlock_ = true;
      if (instruction.has(step::kWaitsForLock)) heldUntil = std::max(heldUntil, instruction.end);
    }
  }

  Fate of(std::uint32_t program) {
    constexpr int kDeepest = 100;
    if (const auto& known = fates_[program]) return *known;
    const Fate anything{.returns = true, .fails = true, .blocks = true, .closes = true};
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
    Pc loopEnd = 0;                  // of the endless repeat that the walk is in
    Fate children{.returns = true};  // of all that it has started, taken together
  };

  static bool isEndless(const Instruction& instruction) {
    const auto* repeat = instruction.as<step::Repeat>();
    const auto* cpu = instruction.as<step::Cpu>();
    return (repeat != nullptr && repeat->count == kEndless) ||
           (cpu != nullptr && cpu->time.first == kForever);
  }

  static bool mayWaitForOthers(const Instruction& instruction) {
    if (const auto* select = instruction.as<step::Select>())
      return select->timeouts.empty() && !select->defaultBranch;
    return instruction.has(step::kWaitsForGoroutine | step::kWaitsForLock | step::kWaitsForPeer);
  }

  void visit(Pc pc, Walk& walk) {
    reached_[pc] = true;
    const Instruction& instruction = scenario_.code[pc];
    // What a `wait` comes to depends on the children, and is settled where it is followed.
    const bool harmless =
        instruction.is<step::Wait>() || (instruction.has(step::kWaitsForLock) && !locksBlock_);
    walk.fate.blocks = walk.fate.blocks || (mayWaitForOthers(instruction) && !harmless);
    walk.fate.fails = walk.fate.fails || mayFailWithoutIo(scenario_, instruction);
    if (isEndless(instruction)) walk.fate.loop = pc;
    std::visit([&](const auto& typed) { this->follow(typed, pc, walk); }, instruction.step);
  }

  // Each notes what its step does to the goroutine's fate, and where control may go next.
  void follow(const step::Sequential auto& /*step*/, Pc pc, Walk& walk) const {
    const Instruction& instruction = scenario_.code[pc];
    Fate& fate = walk.fate;
    fate.fails = fate.fails || instruction.has(step::kUsesConnection);
    fate.closes = fate.closes || instruction.is<step::Close>();
    fate.loopsOnIo = fate.loopsOnIo || (instruction.is<step::Write>() && pc < walk.loopEnd);
    if (!isEndless(instruction)) walk.pending.push_back(pc + 1);
  }
  static void follow(const step::Branching auto& choice, Pc /*pc*/, Walk& walk) {
    walk.branched = true;
    for (std::size_t branch = 0; branch < choice.branches.size(); ++branch) {
      if (choice.mayTake(branch)) walk.pending.push_back(choice.branches[branch]);
    }
  }
  static void follow(const step::Return& /*step*/, Pc /*pc*/, Walk& walk) { walk.fate.returns = true; }
  static void follow(const step::Serve& /*step*/, Pc /*pc*/, Walk& /*walk*/) {}
  static void follow(const step::Dial& /*step*/, Pc pc, Walk& walk) { walk.pending.push_back(pc + 1); }
  void follow(const step::Catching auto& /*step*/, Pc pc, Walk& walk) const {
    walk.pending.push_back(pc + 1);
    if (scenario_.code[pc].onError != 0) walk.pending.push_back(scenario_.code[pc].onError);
  }
  void follow(const step::Range& range, Pc pc, Walk& walk) const {
    walk.pending.push_back(pc + 1);
    if (scenario_.channels[range.channel.index].mayClose) walk.pending.push_back(range.exit);
  }
  void follow(const step::Submit& submit, Pc pc, Walk& walk) {
    walk.fate.closes = walk.fate.closes || of(submit.program.index).closes;
    walk.pending.push_back(pc + 1);
  }
  static void follow(const step::Jump& jump, Pc /*pc*/, Walk& walk) { walk.pending.push_back(jump.to); }
  void follow(const step::Repeat& repeat, Pc pc, Walk& walk) const {
    const Pc end = scenario_.code[pc].end;
    if (repeat.count == kEndless) walk.loopEnd = end;
    walk.pending.push_back(repeat.count == 0 ? end : pc + 1);
    if (!repeat.column) return;
    walk.branched = true;
    walk.pending.push_back(end);
  }
  void follow(const step::RepeatEnd& end, Pc pc, Walk& walk) const {
    if (!isEndless(scenario_.code[end.repeat])) walk.pending.push_back(pc + 1);
  }
  void follow(const step::Go& go, Pc pc, Walk& walk) {
    const Fate awaited = walk.children;
    if (go.count > 0) start(go.program.index, walk);
    if (go.detached) walk.children = awaited;
    walk.pending.push_back(pc + 1);
  }
  static void follow(const step::Wait& /*step*/, Pc pc, Walk& walk) {
    walk.fate.blocks = walk.fate.blocks || walk.children.blocks;
    walk.fate.fails = walk.fate.fails || (!walk.children.returns && walk.children.fails);
    if (walk.children.returns) walk.pending.push_back(pc + 1);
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
enum class Persistence { Ends, WhileAnswered, Always };

Persistence persistenceOf(const ClientGroup& group) {
  if (!group.scripted) {
    if (group.hasLastRequest()) return Persistence::Ends;
    const bool needsReplies = !group.openLoop() && !group.receive.isAlwaysZero() && group.timeout == kForever;
    return needsReplies ? Persistence::WhileAnswered : Persistence::Always;
  }
  bool receives = false;
  for (Pc pc = 0; pc < group.script.size(); ++pc) {
    const script::Any& step = group.script[pc];
    if (std::holds_alternative<script::HangUp>(step) || std::holds_alternative<script::Shutdown>(step)) break;
    receives = receives || std::holds_alternative<script::Receive>(step);
    const auto* repeat = std::get_if<script::Repeat>(&step);
    if (repeat != nullptr && repeat->count == 0) pc = repeat->end - 1;
    const auto* end = std::get_if<script::RepeatEnd>(&step);
    if (end != nullptr && std::get<script::Repeat>(group.script[end->repeat]).count == kEndless)
      return receives ? Persistence::WhileAnswered : Persistence::Always;
  }
  return Persistence::Ends;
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
    const auto* serve = scenario.code[pc].as<step::Serve>();
    if (serve != nullptr && fates.reached(pc))
      handlers[serve->listener.index] = fates.of(serve->program.index);
  }
  bool clientsMayFinish = !scenario.clients.empty();
  for (const ClientGroup& group : scenario.clients) {
    const std::optional<Fate>& handler = handlers[group.listener];
    const Persistence persistence = persistenceOf(group);
    if (!handler) clientsMayFinish = false;
    if (!handler || persistence == Persistence::Ends || handler->returns || handler->closes) continue;
    clientsMayFinish = false;
    if (persistence == Persistence::Always || handler->loopsOnIo) {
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
