#include "study/compare/timing.hpp"

#include <algorithm>

namespace gmpsim {
namespace {

bool usesConnection(Op op) {
  return op == Op::Read || op == Op::Write || op == Op::Close || op == Op::Deadline;
}

}  // namespace

TimingModel::TimingModel(const Scenario& scenario, const Scenario& other)
    : places_(scenario.code.size()),
      resets_(scenario.machine.faults.reset > 0 || other.machine.faults.reset > 0),
      aborts_(scenario.machine.faults.aborted > 0 || other.machine.faults.aborted > 0),
      orderMatters_(!scenario.channels.empty() || !scenario.mutexes.empty()) {
  Pc dialEnd = 0;
  for (Pc pc = 0; pc < scenario.code.size(); ++pc) {
    const Instruction& step = scenario.code[pc];
    places_[pc].dialled = pc < dialEnd;
    if (step.op == Op::Dial) dialEnd = std::max(dialEnd, step.end);
    deadlines_ |= step.op == Op::Deadline;
  }
  findSharing(scenario);
}

// A program borrows if it uses the connection that it inherits, itself or through its children.
void TimingModel::findSharing(const Scenario& scenario) {
  const std::size_t count = scenario.programs.size();
  const auto forEachStep = [&](std::size_t program, auto visit) {
    for (Pc pc = scenario.programs[program].entry; scenario.code[pc].op != Op::Return; ++pc)
      visit(pc, scenario.code[pc]);
  };
  std::vector<std::vector<std::pair<std::size_t, bool>>> starters(count);  // and whether inside a dial
  std::vector<std::size_t> unvisited;
  for (std::size_t program = 0; program < count; ++program) {
    forEachStep(program, [&](Pc pc, const Instruction& step) {
      if (step.op == Op::Go) starters[step.target].emplace_back(program, places_[pc].dialled);
      if (usesConnection(step.op) && !places_[pc].dialled) unvisited.push_back(program);
    });
  }
  std::vector<bool> borrows(count);
  std::vector<bool> lends(count);
  while (!unvisited.empty()) {
    const std::size_t program = unvisited.back();
    unvisited.pop_back();
    if (borrows[program]) continue;
    borrows[program] = true;
    for (const auto& [starter, dialled] : starters[program]) {
      lends[starter] = true;
      if (!dialled) unvisited.push_back(starter);
    }
  }
  for (std::size_t program = 0; program < count; ++program) {
    forEachStep(program, [&](Pc pc, const Instruction&) { places_[pc].lends = lends[program]; });
  }
}

bool TimingModel::sharesConnection(const ActorStep& step, bool serves) const {
  if (!usesConnection(step.op) || step.pc >= places_.size()) return false;
  const Place& place = places_[step.pc];
  return place.lends || (!serves && !place.dialled);
}

bool TimingModel::waitsForOthers(const ActorStep& step, bool serves) const {
  return step.op == Op::Send || step.op == Op::Recv || step.op == Op::Select || step.op == Op::Wait ||
         sharesConnection(step, serves);
}

bool TimingModel::mayDiffer(const ActorStep& a, const ActorStep& b, bool serves, bool disturbed) const {
  if (a.op == Op::Select) return true;
  if (!usesConnection(a.op) || a.pc >= places_.size()) return false;
  // Goroutines that share a connection race for its bytes, and with its close.
  if (disturbed || sharesConnection(a, serves)) return true;
  const auto isRacy = [&](const ActorStep& step) {
    if (step.error == IoError::Deadline) return deadlines_;
    // A reset overtakes data, and it takes one write to learn that the peer has closed.
    return (step.error == IoError::Reset || step.error == IoError::BrokenPipe) && (resets_ || step.peerGone);
  };
  return isRacy(a) || isRacy(b);
}

}  // namespace gmpsim
