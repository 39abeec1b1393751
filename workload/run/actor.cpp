// An actor's life: it starts, takes one instruction after another, closes what is still open, and ends.
#include <algorithm>

#include "workload/run/actor_steps.hpp"

namespace gmpsim::rt {

Actor::Actor(G& g, Interpreter& interpreter, const Origin& origin)
    : g_(g),
      interpreter_(interpreter),
      scenario_(interpreter.scenario_),
      origin_{origin.id,       origin.context.connection,
              origin.siblings, origin.answers,
              origin.stack,    origin.program,
              origin.index,    origin.place,
              origin.serves,   origin.isJob},
      random_(Random::derive(scenario_.seed, origin.id)),
      context_(origin.context),
      pc_(scenario_.programs[origin.program].entry) {}

Task<> Actor::run(G& g, Interpreter& interpreter, const Origin& origin) {
  return live(g, Actor(g, interpreter, origin));
}

// Every goroutine holds one of these frames, and g++ gives each variable and each awaited value a place in
// it. So whatever is rare has a function of its own.
Task<> Actor::live(G& g, Actor actor) {
  actor.announce();
  for (;;) {
    const Pc at = actor.pc_;
    if (actor.replyOpen_) actor.endReplyIfWritten();
    // Go checks for preemption at each function call, and a step stands for one.
    co_await obeyPreemption(g);
    IoError error = IoError::None;
    if (!actor.scenario_.code[at].is<step::Return>()) {
      auto result = co_await actor.begin(actor.scenario_.code[at]);
      if (result.error == IoError::Deadline && actor.timedOut()) result.error = IoError::Timeout;
      actor.record(actor.scenario_.code[at], result);
      if (result.error == IoError::None) continue;
      error = result.error;
    }
    const auto ended = co_await actor.recoverOrEnd(g, at, error);
    if (ended) co_return;
  }
}

void Actor::announce() {
  M& m = *g_.m;
  blocks_ = createArray<Block>(m, scenario_.programs[origin_.program].depth).data();
  if (origin_.isJob) return;
  m.emit(g_.id, ev::Actor{origin_.serves, origin_.serves ? origin_.place : 0,
                          origin_.serves ? 0 : origin_.place, origin_.id});
  m.rt.gc.changeStacks(m, stackOf(origin_.stack));
}

Task<bool> Actor::recoverOrEnd(G& g, Pc at, IoError error) {
  if (error != IoError::None) {
    if (scenario_.code[at].onError != 0) {
      pc_ = scenario_.code[at].onError;
      co_return false;
    }
    const auto unhandled = co_await unwind(g, error);
    if (unhandled == IoError::None) co_return false;
    error = unhandled;
  }
  if (origin_.serves) {
    co_await context_.connection->value.socket.close(g);
  }
  g.m->emit(g.id, ev::Step{Op::Return, error, at});
  release(error);
  co_return true;
}

Task<IoError> Actor::unwind(G& g, IoError error) {
  while (depth_ > 0) {
    const Block block = blocks_[depth_ - 1];
    const Instruction& opener = scenario_.code[block.pc];
    co_await closeBlock(false);
    if (!opener.has(step::kCatches)) continue;
    // Only the jobs of the failed attempt are still out, and the next attempt must not wait for them.
    if (!block.answersWereDue) abandonAnswers();
    if (opener.is<step::Retry>()) {
      const auto refusal = co_await TimeSteps::tryAgain(g, *this, block, error);
      error = refusal;
    }
    const IoResult outcome{0, error};
    record(opener, outcome);
    if (error == IoError::None) break;
    if (opener.onError == 0) continue;
    pc_ = opener.onError;
    co_return IoError::None;
  }
  co_return error;
}

void Actor::abandonAnswers() {
  if (answers_ != nullptr) answers_->release(*g_.m);
  answers_ = nullptr;
  answersDue_ = 0;
}

void Actor::record(const Instruction& instruction, IoResult result) {
  if (!instruction.has(step::kReported)) return;
  if (instruction.is<step::Read>() && reports()) noteRead(result);
  if (instruction.has(step::kUsesConnection) &&
      (result.error != IoError::None || instruction.is<step::Close>()))
    context_.connection->value.spoiled = true;
  constexpr std::int64_t kLargest = (std::int64_t{1} << 56) - 1;  // that the event holds
  const std::int64_t value = instruction.has(step::kMovesBytes) ? result.value : std::min(value_, kLargest);
  const auto pc = static_cast<std::uint64_t>(&instruction - scenario_.code.data());
  g_.m->emit(g_.id, ev::Step{instruction.op(), result.error, pc, static_cast<std::uint64_t>(value)});
  // No handler can help: the scenario cannot go on as it is written.
  if (result.error == IoError::NoDescriptors) {
    throw Error(instruction.path +
                ": no file descriptor is left for another connection; use fewer, or raise `ulimit -n`");
  }
}

void Actor::release(IoError outcome) {
  M& m = *g_.m;
  if (!origin_.isJob) m.rt.gc.changeStacks(m, -stackOf(origin_.stack));
  destroyArray(m, std::span(blocks_, scenario_.programs[origin_.program].depth));
  context_.release(g_, outcome == IoError::None);
  abandonAnswers();
  if (children_ != nullptr) children_->release(m);
  if (origin_.answers != nullptr) {
    if (!forwarded_) origin_.answers->value.send(m, outcome);
    origin_.answers->release(m);
  }
  if (origin_.siblings == nullptr) return;
  origin_.siblings->value.add(m, -1);
  origin_.siblings->release(m);
}

}  // namespace gmpsim::rt
