// Compiles a scenario's programs to the flat instructions of program.hpp.
#include <algorithm>
#include <map>
#include <set>

#include "core/base/spelling.hpp"
#include "core/base/text.hpp"
#include "workload/scenario/sections.hpp"
#include "workload/scenario/step_form.hpp"

namespace gmpsim {
namespace {

struct ProgramSyntax {
  std::vector<Op> ops;
  std::vector<StepForm> forms;

  ProgramSyntax() {
    add(Op::Cpu, false, {"preemptible"});
    for (const Op op :
         {Op::Sleep, Op::Syscall, Op::Alloc, Op::Choose, Op::Select, Op::Send, Op::Recv, Op::Mark})
      add(op, false, {});
    for (const Op op : {Op::Yield, Op::Gc, Op::Wait, Op::LockOsThread}) add(op, true, {});
    for (const Op op : {Op::Repeat, Op::Lock, Op::Span}) add(op, false, {"do"});
    add(Op::Go, false, {"count"});
    add(Op::Serve, false, {"with", "on_error"});
    add(Op::Dial, false, {"do", "on_error"});
    add(Op::Read, false, {"on_error"});
    add(Op::Write, false, {"on_error"});
    add(Op::Close, true, {"on_error"});
    add(Op::Deadline, false, {"for", "on_error"});
  }
  void add(Op op, bool bare, Field::Words options) {
    ops.push_back(op);
    forms.push_back({nameOf(op), bare, std::move(options)});
  }
};

class ProgramCompiler {
 public:
  explicit ProgramCompiler(Scenario& scenario) : scenario_(scenario), code_(scenario.code) {
    for (const Backend& backend : scenario.backends) backends_.push_back(backend.name);
  }

  std::vector<Field> compile(const Field& root) {
    if (const auto channels = root.find("channels")) {
      for (const auto& [name, capacity] : channels->namedMembers()) {
        channels_.push_back(name);
        scenario_.channels.push_back(
            {0, static_cast<std::uint32_t>(capacity.integer(0, limits::kChannelCapacity))});
      }
    }
    const Field section =
        root.require("programs", R"(a scenario needs at least {"programs": {"main": [...]}})");
    const auto programs = section.namedMembers();
    for (const auto& program : programs) programs_.push_back(program.first);
    findMain(section);
    for (const auto& [name, steps] : programs) {
      scenario_.programs.push_back({0, here(), 0});
      compileSteps(steps, "programs." + name);
      emit(Op::Return, steps, "programs." + name);
    }
    assignNames();
    return std::move(sources_);
  }

 private:
  using Uses = std::map<std::string, std::vector<Pc>>;

  void findMain(const Field& section) {
    const auto main = std::find(programs_.begin(), programs_.end(), "main");
    if (main == programs_.end()) {
      const std::string nearest = nearestSpelling("main", programs_);
      section.fail(R"("main" is missing: the program that the run starts with)" +
                   (nearest.empty() ? "" : "; is " + inQuotes(nearest) + " a slip for it?"));
    }
    scenario_.main = static_cast<std::uint32_t>(main - programs_.begin());
  }

  [[nodiscard]] Pc here() const { return static_cast<Pc>(code_.size()); }

  Pc emit(Op op, const Field& source, const std::string& path) {
    if (here() >= limits::kSteps)
      source.fail("the programs are longer than the limit of " + formatCount(limits::kSteps) + " steps");
    code_.emplace_back().op = op;
    code_.back().path = path;
    sources_.push_back(source);
    return here() - 1;
  }

  void compileSteps(const Field& list, const std::string& path) {
    std::size_t index = 0;
    for (const Field& step : list.items("a list of steps, [...]"))
      compileStep(step, path + '.' + std::to_string(index++));
  }

  void compileStep(const Field& step, const std::string& path) {
    static const ProgramSyntax kSyntax;
    const WrittenStep written = recogniseStep(step, kSyntax.forms);
    const Op op = kSyntax.ops[written.form];
    const Pc pc = emit(op, step, path);
    if (step.isText()) return;
    readOperands(pc, step, written.value);
    if (op == Op::Repeat) compileBlock(pc, Op::RepeatEnd, step, path);
    if (op == Op::Repeat) code_[pc].idleSteps = idleStepsOf(pc);
    if (op == Op::Dial) compileBlock(pc, Op::DialEnd, step, path);
    if (op == Op::Lock) compileBlock(pc, Op::Unlock, step, path);
    if (op == Op::Span) compileBlock(pc, Op::SpanEnd, step, path);
    if (op == Op::Choose || op == Op::Select) compileBranches(pc, written.value, path);
    if (const auto handler = step.find("on_error")) {
      const Pc jump = emit(Op::Jump, step, path);
      code_[pc].onError = here();
      compileSteps(*handler, path + ".on_error");
      code_[jump].end = here();
    }
  }

  void readOperands(Pc pc, const Field& step, const Field& value) {
    Instruction& instruction = code_[pc];
    switch (instruction.op) {
      case Op::Cpu:
        instruction.amount = value.times("forever");
        if (const auto preemptible = step.find("preemptible"))
          instruction.preemptible = preemptible->boolean();
        break;
      case Op::Sleep:
      case Op::Syscall:
        instruction.amount = value.times();
        break;
      case Op::Alloc:
        instruction.amount = value.sizes(limits::kHeapBytes);
        break;
      case Op::Read:
      case Op::Write:
        instruction.amount = value.sizes();
        break;
      case Op::Go: {
        instruction.target = programNamed(value);
        const auto count = step.find("count");
        instruction.count = count ? count->integer(0, limits::kGoroutines) : 1;
        break;
      }
      case Op::Repeat:
        instruction.count = value.turns();
        break;
      case Op::Serve:
        listeners_[value.name()].push_back(pc);
        instruction.target = programNamed(step.require("with", "the program that each connection runs"));
        break;
      case Op::Dial:
        instruction.target = resolveName(value, backends_, "backend", R"(declare it under "backends")");
        break;
      case Op::Deadline:
        instruction.amount = value.times("none");
        if (const auto direction = step.find("for")) {
          instruction.direction =
              static_cast<Direction>(direction->choice(enumNames<Direction>(), "direction"));
        }
        break;
      case Op::Send:
      case Op::Recv:
        instruction.target = channelNamed(value);
        break;
      case Op::Lock:
        mutexes_[value.name()].push_back(pc);
        break;
      case Op::Mark:
      case Op::Span:
        labels_[value.name()].push_back(pc);
        break;
      default:
        break;
    }
  }

  void compileBlock(Pc opening, Op closing, const Field& step, const std::string& path) {
    Program& program = scenario_.programs.back();
    program.depth = std::max(program.depth, ++depth_);
    compileSteps(step.require("do", "the list of steps inside it"), path + ".do");
    --depth_;
    const Pc last = emit(closing, step, path);
    code_[last].end = opening + 1;
    code_[opening].end = here();
  }

  // 0 if it has anything to do. The repeats inside it have their own count already.
  [[nodiscard]] std::int64_t idleStepsOf(Pc repeat) const {
    const Instruction& loop = code_[repeat];
    if (loop.count == 0) return 1;
    std::int64_t eachTurn = 1;
    for (Pc inner = repeat + 1; inner + 1 < loop.end; inner = code_[inner].end) {
      if (code_[inner].idleSteps == 0) return 0;
      eachTurn = after(eachTurn, code_[inner].idleSteps);
    }
    return loop.count == kEndless ? kForever : after(1, multiplied(eachTurn, loop.count));
  }

  void compileBranches(Pc pc, const Field& list, const std::string& path) {
    const bool select = code_[pc].op == Op::Select;
    std::vector<Branch> branches;
    std::vector<Pc> jumps;
    for (const Field& field : list.items(select ? "a list of cases, [...]" : "a list of branches, [...]")) {
      const std::string branchPath =
          path + (select ? ".select." : ".choose.") + std::to_string(branches.size());
      branches.push_back(select ? readCase(field) : readWeighted(field));
      branches.back().pc = here();
      if (const auto steps = field.find("do")) compileSteps(*steps, branchPath + ".do");
      jumps.push_back(emit(Op::Jump, field, branchPath));
    }
    const auto count = [&](auto predicate) {
      return std::count_if(branches.begin(), branches.end(), predicate);
    };
    if (count([](const Branch& b) { return b.kind == Branch::Case::Default; }) > 1)
      list.fail("a select has at most one default");
    if (!select && count([](const Branch& b) { return b.weight > 0; }) == 0)
      list.fail("needs a branch with a weight above 0");
    for (const Pc jump : jumps) code_[jump].end = here();
    code_[pc].branches = std::move(branches);
    code_[pc].end = here();
  }

  static Branch readWeighted(const Field& field) {
    constexpr double kHeaviest = 1e15;
    field.allowKeys({"weight", "do"});
    const auto weight = field.find("weight");
    return {Branch::Case::Weighted, weight ? weight->number(0, kHeaviest) : 1};
  }

  [[nodiscard]] Branch readCase(const Field& field) const {
    field.allowKeys({"recv", "send", "after", "default", "do"});
    const auto [key, value] = field.oneOf({"recv", "send", "after", "default"});
    if (key == "after") return {Branch::Case::After, 0, 0, value.times()};
    if (key != "default")
      return {key == "send" ? Branch::Case::Send : Branch::Case::Recv, 0, channelNamed(value)};
    value.requireTrue();
    return {Branch::Case::Default};
  }

  [[nodiscard]] std::uint32_t programNamed(const Field& name) const {
    return resolveName(name, programs_, "program", "");
  }
  [[nodiscard]] std::uint32_t channelNamed(const Field& name) const {
    return resolveName(name, channels_, "channel", R"(declare it under "channels", with its capacity)");
  }

  // Labels, mutexes and listeners need no declaration, so their sorted order is known only now.
  void assignNames() {
    std::set<std::string_view> all(programs_.begin(), programs_.end());
    all.insert(channels_.begin(), channels_.end());
    for (const auto& use : labels_) all.insert(use.first);
    for (const auto& use : mutexes_) all.insert(use.first);
    Names& names = scenario_.names;
    for (const std::string_view name : all) names.intern(name);

    for (std::size_t i = 0; i < programs_.size(); ++i)
      scenario_.programs[i].name = names.intern(programs_[i]);
    for (std::size_t i = 0; i < channels_.size(); ++i)
      scenario_.channels[i].name = names.intern(channels_[i]);
    for (const auto& [label, uses] : labels_) {
      for (const Pc pc : uses) code_[pc].label = names.intern(label);
    }
    for (const auto& [mutex, uses] : mutexes_) {
      for (const Pc pc : uses) code_[pc].target = static_cast<std::uint32_t>(scenario_.mutexes.size());
      scenario_.mutexes.push_back(names.intern(mutex));
    }
    for (const auto& [listener, uses] : listeners_) {
      for (const Pc pc : uses) code_[pc].listener = static_cast<std::uint32_t>(scenario_.listeners.size());
      scenario_.listeners.push_back(listener);
    }
    for (const Instruction& opening : code_) {
      if (opening.op != Op::Lock && opening.op != Op::Span) continue;
      code_[opening.end - 1].target = opening.target;
      code_[opening.end - 1].label = opening.label;
    }
  }

  Scenario& scenario_;
  std::vector<Instruction>& code_;
  std::vector<Field> sources_;
  Field::Words programs_, channels_, backends_;
  Uses labels_, mutexes_, listeners_;
  std::uint32_t depth_ = 0;
};

}  // namespace

std::vector<Field> compilePrograms(const Field& root, Scenario& scenario) {
  return ProgramCompiler(scenario).compile(root);
}

}  // namespace gmpsim
