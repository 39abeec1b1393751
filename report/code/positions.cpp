#include "report/code/positions.hpp"

#include <algorithm>

#include "core/base/size.hpp"
#include "report/code/step_events.hpp"

namespace gmpsim {
namespace {

using Knowledge = CodePosition::Knowledge;

}  // namespace

CodeMap::CodeMap(Scenario compiled) : scenario(std::move(compiled)), listing(listingOf(scenario)) {
  for (std::uint32_t program = 0; program < scenario.programs.size(); ++program)
    programs.emplace(scenario.names[scenario.programs[program].name], program);
  std::vector<Pc> open;
  for (Pc pc = 0; pc < scenario.code.size(); ++pc) {
    while (!open.empty() && scenario.code[open.back()].end <= pc) open.pop_back();
    parents.push_back(open.empty() ? kNoPc : open.back());
    const auto* loop = open.empty() ? nullptr : scenario.code[open.back()].as<step::Repeat>();
    const bool counted = loop != nullptr && loop->count != kEndless;
    loopDepth.push_back(open.empty() ? 0 : loopDepth[open.back()] + (counted ? 1 : 0));
    if (step::traitsOf(scenario.code[pc].op()).closedBy) open.push_back(pc);
  }
}

std::uint32_t CodeMap::programOf(Pc pc) const {
  const std::vector<Program>& all = scenario.programs;
  const auto endsBefore = [pc](const Program& program) { return program.exit < pc; };
  return static_cast<std::uint32_t>(std::partition_point(all.begin(), all.end(), endsBefore) - all.begin());
}

CodePositions::CodePositions(const CodeMap& map, const TraceHeader& header, const Corrections& corrections)
    : map_(&map), header_(&header), corrections_(&corrections), lines_(map.listing.lines.size()) {}

void CodePositions::apply(const Event& event) {
  correction_.reset();
  if (lingering_ != kNoG && !(event.m == lingeringOn_ && followsLettingGo(event, lingering_))) {
    if (CodePosition* g = gs_.find(lingering_)) show(*g, g->next);
    lingering_ = kNoG;
  }
  if (event.is<ev::GCreate>()) admit(event, event.as<ev::GCreate>().role, event.as<ev::GCreate>().name);
  if (event.is<ev::GExisting>()) admit(event, event.as<ev::GExisting>().role, event.as<ev::GExisting>().name);
  if (CodePosition* g = event.g == kNoG ? nullptr : gs_.find(event.g)) applyTo(*g, event);
  ++applied_;
}

std::optional<std::uint32_t> CodePositions::programNamed(NameId name) const {
  const auto found = map_->programs.find(header_->names[name]);
  return found == map_->programs.end() ? std::nullopt : std::optional(found->second);
}

void CodePositions::admit(const Event& event, GRole role, NameId name) {
  const std::optional<std::uint32_t> program = programNamed(name);
  if (role != GRole::User || !program || event.g == kNoG) return;
  CodePosition& g = gs_.obtain(event.g);
  g.id = event.g;
  g.program = *program;
  if (event.is<ev::GExisting>()) return begin(g, event);
  moveTo(g, map_->listing.functions[*program].first);
}

void CodePositions::applyTo(CodePosition& g, const Event& event) {
  latest_ = g.id;
  switch (event.kind()) {
    case Kind::GRun:
      g.resumed = true;
      if (isAtBlockEnd(g)) stayAtBlockEnd(g, event);
      return;
    case Kind::Actor:
      if (g.next == kNoPc && !header_->restates(event)) begin(g, event);
      return;
    case Kind::JobBegin:
      reviseGuess(g, event);
      g.work = g.next;
      g.program = programNamed(event.as<ev::JobBegin>().program).value_or(g.program);
      return begin(g, event);
    case Kind::Step:
      return complete(g, event.as<ev::Step>());
    case Kind::Accepted:
      g.latest = CodePosition::kNone;
      return show(g, g.next, StepPart::Start);
    case Kind::Mutex:
    case Kind::Pool:
      if (letsGo(event)) endBlock(g, event);
      return;
    case Kind::PdEvict:
      return endBlock(g, event);
    case Kind::PdWord:
      if (isOwnChange(event.as<ev::PdWord>().cause) && !header_->restates(event)) enterRuntime(g, event);
      return;
    case Kind::GPark:
    case Kind::GWaiting:
    case Kind::GYield:
    case Kind::GSyscall:
    case Kind::GSysret:
    case Kind::GcWork:
    case Kind::Stw:
      return enterRuntime(g, event);
    case Kind::GExit:
      moveTo(g, kNoLine);
      return gs_.erase(event.g);
    default:
      return;
  }
}

// A cut does not say how far its goroutines had come.
void CodePositions::begin(CodePosition& g, const Event& event) {
  g.behind = kNoPc;
  g.latest = CodePosition::kNone;
  g.decided = applied_;
  g.knowledge = Knowledge::Known;
  if (!header_->restates(event)) return advance(g, map_->scenario.programs[g.program].entry);
  g.knowledge = Knowledge::Guessed;
  setNext(g, kNoPc);
  applyKnownCorrection(g);
}

void CodePositions::complete(CodePosition& g, const ev::Step& report) {
  if (report.pc >= map_->scenario.code.size()) return;
  const auto pc = static_cast<Pc>(report.pc);
  const bool returns = report.op == Op::Return;
  if (!returns && report.op != code(pc).op()) return;  // the trace is not of this scenario
  if (pc != g.next) g.program = map_->programOf(pc);
  const Pc reached = returns ? map_->scenario.programs[g.program].exit : pc;
  if (g.knowledge != Knowledge::Known && (reached != g.next || g.knowledge == Knowledge::Revised)) {
    correction_ = {g.id, g.decided, reached};
    g.turnsLeft = {};
  }
  if (report.op == Op::Work) g.work = kNoPc;
  g.behind = report.error == IoError::None ? pc + 1 : pc;
  g.latest = CodePosition::kNone;
  g.decided = applied_;
  g.knowledge = Knowledge::Known;
  if (returns) return setNext(g, reached);
  advance(g, successor(g, report));
}

Pc CodePositions::successor(const CodePosition& g, const ev::Step& report) const {
  const auto pc = static_cast<Pc>(report.pc);
  const Instruction& instruction = code(pc);
  if (report.error != IoError::None) {
    if (instruction.onError != 0) return instruction.onError;
    Pc outer = map_->parents[pc];
    while (outer != kNoPc && !code(outer).has(step::kCatches)) outer = map_->parents[outer];
    return outer != kNoPc ? outer : map_->scenario.programs[g.program].exit;
  }
  const auto onwards = [&]<class Step>([[maybe_unused]] const Step& typed) -> Pc {
    if constexpr (step::Branching<Step>) {
      return report.value < typed.branches.size() ? typed.branches[toSize(report.value)] : instruction.end;
    } else if constexpr (std::is_same_v<Step, step::Range>) {
      return report.value == 0 ? typed.exit : pc + 1;
    } else {
      return pc + 1;
    }
  };
  return std::visit(onwards, instruction.step);
}

// A job's loops lie inside its worker's.
std::uint32_t* CodePositions::turnsLeftOf(CodePosition& g, Pc loop) const {
  const std::size_t depth = map_->loopDepth[loop] + (g.work == kNoPc ? 0 : map_->loopDepth[g.work]);
  return depth < g.turnsLeft.size() ? &g.turnsLeft[depth] : nullptr;
}

void CodePositions::advance(CodePosition& g, Pc from) {
  const Program& program = map_->scenario.programs[g.program];
  Pc pc = from, idleLoop = kNoPc;
  // A loop may hold nothing that is reported, and there is no telling how far such a loop has come.
  for (std::size_t moves = 2 * std::size_t{program.exit - program.entry}; !code(pc).has(step::kReported);
       --moves) {
    const auto* repeat = code(pc).as<step::Repeat>();
    if (moves == 0 || (repeat != nullptr && repeat->idleSteps == kForever)) {
      g.knowledge = Knowledge::Guessed;
      break;
    }
    if (const auto* jump = code(pc).as<step::Jump>()) {
      pc = jump->to;
    } else if (repeat != nullptr && repeat->idleSteps > 0) {
      if (repeat->count != 0) idleLoop = pc;
      pc = code(pc).end;
    } else if (repeat != nullptr) {
      if (repeat->column) g.knowledge = Knowledge::Guessed;
      std::uint32_t* turns = repeat->count == kEndless ? nullptr : turnsLeftOf(g, pc);
      const bool known = !repeat->column && repeat->count <= UINT32_MAX;
      if (turns != nullptr) *turns = known ? static_cast<std::uint32_t>(repeat->count) : 0;
      ++pc;
    } else if (const auto* end = code(pc).as<step::RepeatEnd>()) {
      const bool endless = std::get<step::Repeat>(code(end->repeat).step).count == kEndless;
      std::uint32_t* turns = endless ? nullptr : turnsLeftOf(g, end->repeat);
      const bool known = turns != nullptr && *turns > 0;
      if (!endless && !known) g.knowledge = Knowledge::Guessed;
      if (known) --*turns;
      pc = known && *turns == 0 ? pc + 1 : end->repeat + 1;
    } else {
      ++pc;
    }
  }
  setNext(g, pc);
  applyKnownCorrection(g);
  if (idleLoop != kNoPc) show(g, idleLoop);
}

void CodePositions::setNext(CodePosition& g, Pc next) {
  g.next = next;
  show(g, next, StepPart::Listen);
}

void CodePositions::applyKnownCorrection(CodePosition& g) {
  if (g.knowledge == Knowledge::Known) return;
  if (const Pc* next = corrections_->find(g.decided)) correct({g.id, g.decided, *next});
}

void CodePositions::correct(const Correction& correction) {
  CodePosition* g = gs_.find(correction.g);
  if (g == nullptr || g->decided != correction.decided) return;
  g->turnsLeft = {};
  g->knowledge = Knowledge::Known;
  if (g->next == correction.next) return;
  if (g->at == g->next) return setNext(*g, correction.next);
  g->next = correction.next;
}

void CodePositions::enterRuntime(CodePosition& g, const Event& event) {
  reviseGuess(g, event);
  g.latest = applied_;
  g.resumed = false;
  if (g.next == kNoPc) return;

  if (event.is<ev::GYield>()) {
    if (lingering_ == g.id) lingering_ = kNoG;
  } else if (isAtBlockEnd(g)) {
    if (event.is<ev::GSysret>()) stayAtBlockEnd(g, event);
  } else {
    const bool listens = event.is<ev::GSyscall>()
                             ? event.as<ev::GSyscall>().call == Call::Listen
                             : event.is<ev::GSysret>() && event.as<ev::GSysret>().call == Call::Listen;
    show(g, g.next, listens ? StepPart::Listen : StepPart::Main);
    g.latest = applied_;
  }
}

// A step that is never completed gets no correction, so what the goroutine is seen to do must serve. After a
// wrong guess it is at the next step that does such a thing. In a cut it is placed only if just one step
// does.
void CodePositions::reviseGuess(CodePosition& g, const Event& event) {
  if (g.knowledge == Knowledge::Known || (g.next != kNoPc && mayCause(code(g.next), event))) return;
  const Program& program = map_->scenario.programs[g.program];
  const Pc length = program.exit + 1 - program.entry, start = g.next == kNoPc ? 0 : g.next - program.entry;
  Pc found = kNoPc;
  for (Pc offset = 0; offset < length; ++offset) {
    const Pc pc = program.entry + (start + offset) % length;
    if (!mayCause(code(pc), event)) continue;
    if (found != kNoPc) return;
    found = pc;
    if (g.next != kNoPc) break;
  }
  if (found == kNoPc) return;
  g.knowledge = Knowledge::Revised;
  setNext(g, found);
}

void CodePositions::endBlock(CodePosition& g, const Event& event) {
  if (g.behind == kNoPc) return;
  for (Pc opener = map_->parents[g.behind]; opener != kNoPc; opener = map_->parents[opener]) {
    const Instruction& instruction = code(opener);
    if (opener < g.next && g.next < instruction.end) return;
    if (!endsBlockOf(instruction, event)) continue;
    show(g, instruction.end - 1);
    // A pool's connection is closed before its place is given back.
    if (!event.is<ev::PdEvict>() || instruction.is<step::Dial>()) g.behind = opener;
    if (!event.is<ev::PdEvict>()) stayAtBlockEnd(g, event);
    return;
  }
}

// The only other place at which a goroutine is shown before its next step is a loop that does nothing.
bool CodePositions::isAtBlockEnd(const CodePosition& g) const {
  return g.at != g.next && g.at != kNoPc && !code(g.at).is<step::Repeat>();
}

void CodePositions::stayAtBlockEnd(const CodePosition& g, const Event& event) {
  lingering_ = g.id;
  lingeringOn_ = event.m;
}

void CodePositions::show(CodePosition& g, Pc pc, StepPart part) {
  if (pc != g.at) g.latest = CodePosition::kNone;
  g.at = pc;
  moveTo(g, pc == kNoPc ? kNoLine : map_->listing.lineOf(pc, part));
}

void CodePositions::moveTo(CodePosition& g, LineIndex line) {
  if (line == g.line) return;
  const auto slot = static_cast<Slot>(&g - &gs_[0]);
  if (g.line != kNoLine) lines_[g.line].remove(gs_, slot);
  g.line = line;
  if (line != kNoLine) lines_[line].pushBack(gs_, slot);
}

}  // namespace gmpsim
