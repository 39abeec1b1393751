// The steps of goroutines, control flow and measuring, and the choice of each step's perform() or leave().
#include "workload/run/actor_steps.hpp"

#include "core/base/size.hpp"

namespace gmpsim::rt {

struct Actor::Steps : ComputeSteps, NetworkSteps, ChannelSteps, LockSteps, JobSteps, TimeSteps {
  using ComputeSteps::leave, NetworkSteps::leave, LockSteps::leave, JobSteps::leave, TimeSteps::leave;
  using ComputeSteps::perform, NetworkSteps::perform, ChannelSteps::perform, LockSteps::perform,
      JobSteps::perform, TimeSteps::perform;

  static Result perform(G& /*g*/, Actor& actor, const step::ClosesBlock auto& /*step*/) {
    return actor.closeBlock(true);
  }

  // Goroutines

  static void startChild(M& m, Actor& parent, const step::Go& spawn, std::uint32_t index) {
    Origin child = nextHeir(m, parent, spawn.program, index);
    child.stack = spawn.stack;
    if (!spawn.detached) {
      child.siblings = parent.children_;
      child.siblings->retain(m);
    }
    startGoroutine(m, parent, child);
  }

  static Result perform(G& g, Actor& actor, const step::Go& spawn) {
    if (actor.children_ == nullptr) actor.children_ = RefCounted<WaitGroup>::create(*g.m);
    if (!spawn.detached) actor.children_->value.add(*g.m, spawn.count);
    for (std::uint32_t index = 0; index < spawn.count; ++index) {
      co_await obeyPreemption(g);
      startChild(*g.m, actor, spawn, index);
    }
    actor.value_ = spawn.count;
    co_return IoResult();
  }

  static Result perform(G& g, Actor& actor, const step::Wait& /*step*/) {
    if (actor.children_ == nullptr) co_return IoResult();
    if (actor.context_.deadline == kForever) {
      co_await actor.children_->value.wait(g);
      co_return IoResult();
    }
    // The children may have ended only because the same timeout reached them first.
    const auto done = co_await actor.children_->value.waitUntil(g, actor.context_.deadline);
    co_return timeoutUnless(done && !actor.timedOut());
  }

  static Result perform(G& g, Actor& /*actor*/, const step::LockOsThread& /*step*/) {
    chargeStep(g);
    lockOsThread(g);
    return {};
  }

  // Control flow

  // Go's `for {}`. Turn by turn, a second of it would be 200 million steps with no event.
  static Result loopIdly(G& g, Actor& actor, const step::Repeat& repeat) {
    actor.pc_ = actor.current().end;
    co_await compute(g, multiplied(g.m->rt.costs.step, repeat.idleSteps));
    co_return IoResult();
  }

  // A count of 0 is among the idle loops.
  static Result perform(G& g, Actor& actor, const step::Repeat& repeat) {
    if (repeat.idleSteps > 0) return loopIdly(g, actor, repeat);
    chargeStep(g);
    const std::int64_t turns = repeat.column ? draw(actor, *repeat.column) : repeat.count;
    if (turns == 0) {
      actor.pc_ = actor.current().end;
      return {};
    }
    if (repeat.count == kEndless)
      actor.context_.request = {};  // it is a worker, whichever request started it
    openBlock(actor, turns);
    actor.blocks_[actor.depth_ - 1].nextTick = kNoTickYet;
    return {};
  }

  static Result perform(G& g, Actor& actor, const step::RepeatEnd& end) {
    chargeStep(g);
    std::int64_t& turnsLeft = actor.blocks_[actor.depth_ - 1].value;
    if (turnsLeft != kEndless) --turnsLeft;
    if (turnsLeft == 0) {
      --actor.depth_;
    } else {
      if (actor.requestSince_ > end.repeat) actor.context_.request = {};  // the next turn is for another
      actor.pc_ = end.repeat + 1;
    }
    return {};
  }

  static Result leave(G& /*g*/, Actor& /*actor*/, const step::Repeat& /*step*/, const Block& /*block*/,
                      bool /*complete*/) {
    return {};
  }

  static Result perform(G& g, Actor& actor, const step::Choose& choose) {
    chargeStep(g);
    if (choose.by) {
      takeBranch(actor, choose, toSize(draw(actor, *choose.by)));
      return {};
    }
    double total = 0;
    for (const double weight : choose.weights) total += weight;
    // If rounding leaves something over, the last branch that may be taken gets it.
    double left = total * actor.random_.unit();
    for (std::size_t branch = 0; branch < choose.weights.size() && left >= 0; ++branch) {
      if (!choose.mayTake(branch)) continue;
      takeBranch(actor, choose, branch);
      left -= choose.weights[branch];
    }
    return {};
  }

  // Rows are taken in order, so that what came every 200th time still does.
  static Result perform(G& g, Actor& actor, const step::Draw& step) {
    chargeStep(g);
    const std::uint32_t index = step.table.index;
    const AmountTable& table = actor.scenario_.tables[index];
    const std::uint64_t draws = actor.interpreter_.draws_[index].add(*g.m, 1);
    const auto row =
        static_cast<std::uint32_t>((table.firstRow(actor.scenario_.seed) + draws - 1) % table.rows);
    openBlock(actor);
    actor.blocks_[actor.depth_ - 1].outerRow = actor.context_.row;
    actor.context_.row = DrawnRow::create(*g.m, actor.scenario_.tables, index, row);
    actor.value_ = row;
    return {};
  }

  static Result leave(G& g, Actor& actor, const step::Draw& /*step*/, const Block& block, bool /*complete*/) {
    actor.context_.row->release(*g.m);
    actor.context_.row = block.outerRow;
    return {};
  }

  static Result perform(G& g, Actor& actor, const step::Nth& nth) {
    chargeStep(g);
    const std::int64_t count = nth.from + actor.interpreter_.counters_[nth.counter].add(*g.m, 1);
    takeBranch(actor, nth, count % nth.period == 0 ? 0 : 1);
    return {};
  }

  static Result perform(G& g, Actor& actor, const step::Jump& jump) {
    chargeStep(g);
    actor.pc_ = jump.to;
    return {};
  }

  static Result perform(G& /*g*/, Actor& /*actor*/, const step::Return& /*step*/) {
    failCheck("the loop of an actor stops before a return", __FILE__, __LINE__);
  }

  // Measuring

  static Result perform(G& g, Actor& actor, const step::Mark& mark) {
    chargeStep(g);
    g.m->emit(g.id, ev::Mark{mark.label.index, actor.origin_.index});
    return {};
  }

  static Result perform(G& g, Actor& actor, const step::Span& span) {
    chargeStep(g);
    openBlock(actor, g.m->now());
    g.m->emit(g.id, ev::SpanBegin{span.label.index});
    return {};
  }

  static Result leave(G& g, Actor& /*actor*/, const step::Span& span, const Block& block, bool complete) {
    g.m->emit(g.id, ev::SpanEnd{span.label.index, complete, g.m->now() - block.value});
    return {};
  }
};

Task<IoResult> Actor::begin(const Instruction& instruction) {
  ++pc_;
  value_ = 0;
  if (timedOut() && instruction.endsAtTimeout()) return TimeSteps::refuse(g_);
  return std::visit([this](const auto& typed) { return Steps::perform(g_, *this, typed); }, instruction.step);
}

// The block stays where it is until the next one opens, which is after leave() has finished.
Task<IoResult> Actor::closeBlock(bool complete) {
  --depth_;
  const Block& block = blocks_[depth_];
  const auto leave = [&]<class Step>([[maybe_unused]] const Step& opener) -> Task<IoResult> {
    if constexpr (step::OpensBlock<Step>) {
      return Steps::leave(g_, *this, opener, block, complete);
    } else {
      failCheck("only a step with a block opens one", __FILE__, __LINE__);
    }
  };
  return std::visit(leave, scenario_.code[block.pc].step);
}

}  // namespace gmpsim::rt
