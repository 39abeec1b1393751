// The steps of computing, goroutines, control flow, the network and measuring.
#include "workload/run/actor_steps.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/size.hpp"
#include "core/sched/syscall.hpp"
#include "workload/run/peers.hpp"

namespace gmpsim::rt {

struct Actor::Steps : ChannelSteps, LockSteps, JobSteps, TimeSteps {
  using ChannelSteps::perform, LockSteps::perform, JobSteps::perform, TimeSteps::perform;
  using LockSteps::leave, JobSteps::leave, TimeSteps::leave;

  static Result perform(G& /*g*/, Actor& actor, const step::ClosesBlock auto& /*step*/) {
    return actor.closeBlock(true);
  }

  // Time and memory

  static Result perform(G& g, Actor& actor, const step::Cpu& cpu) {
    const Duration time = draw(actor, cpu.time);
    if (cpu.allocRate > 0 || cpu.whileMarking > 1) {
      co_await computeInPieces(g, time, cpu);
    } else {
      co_await compute(g, time, cpu.preemptible);
    }
    co_return IoResult();
  }

  // So that assists, and the beginnings and ends of cycles, fall inside the computing.
  static Task<> computeInPieces(G& g, Duration time, const step::Cpu& cpu) {
    constexpr double kMostBytes = 32 << 10, kMostTime = 200 * kMicrosecond;
    const double perNanosecond = static_cast<double>(cpu.allocRate) / kSecond;
    const auto longest =
        static_cast<Duration>(kMostBytes / std::max(perNanosecond, kMostBytes / kMostTime)) + 1;
    while (time > 0) {
      const Duration piece = std::min(time, longest);
      time -= piece;
      const double slowdown = g.m->rt.gc.marking(*g.m) ? cpu.whileMarking : 1;
      co_await compute(g, static_cast<Duration>(slowdown * static_cast<double>(piece)), cpu.preemptible);
      const std::int64_t bytes = std::llround(perNanosecond * static_cast<double>(piece));
      const Allocation allocation{objectsOf(bytes, GcSettings::kUsualObject, false), GcSettings::kUsualObject,
                                  false};
      co_await g.m->rt.gc.allocate(g, allocation);
    }
  }

  static Result perform(G& g, Actor& /*actor*/, const step::Yield& /*step*/) {
    co_await yield(g);
    co_return IoResult();
  }

  static Result perform(G& g, Actor& actor, const step::Syscall& syscall) {
    const Duration time = draw(actor, syscall.time);
    co_await blockingCall(g, time);
    co_return IoResult();
  }

  static Result perform(G& g, Actor& actor, const step::Cgo& cgo) {
    const Duration time = draw(actor, cgo.time);
    co_await cgoCall(g, time);
    co_return IoResult();
  }

  static HeapBytes liveObjects(const step::Objects& objects, std::int64_t bytes) {
    return objectsOf(bytes, objects.object, !objects.pointerFree);
  }

  static Allocation drawAllocation(Actor& actor, const step::Objects& objects, bool retained) {
    const std::int64_t bytes = std::min(draw(actor, objects.size), limits::kHeapBytes);
    return {retained ? liveObjects(objects, bytes) : objectsOf(bytes, objects.object, false), objects.object,
            retained};
  }

  static Result perform(G& g, Actor& actor, const step::Alloc& alloc) {
    const Allocation allocation = drawAllocation(actor, alloc.objects, alloc.kept);
    co_await g.m->rt.gc.allocate(g, allocation);
    if (alloc.kept) g.m->rt.gc.dropAfter(*g.m, alloc.keep.draw(actor.random_), allocation.objects);
    co_return IoResult();
  }

  static Result perform(G& g, Actor& actor, const step::Retain& retain) {
    const Allocation allocation = drawAllocation(actor, retain.objects, true);
    co_await g.m->rt.gc.allocate(g, allocation);
    openBlock(actor, allocation.objects.all);
    co_return IoResult();
  }

  static Result perform(G& /*g*/, Actor& actor, const step::RetainEnd& /*step*/) {
    return actor.closeBlock(true);
  }

  static Result leave(G& g, Actor& /*actor*/, const step::Retain& retain, const Block& block,
                      bool /*complete*/) {
    chargeStep(g);
    g.m->rt.gc.drop(*g.m, liveObjects(retain.objects, block.value));
    return {};
  }

  static Result perform(G& g, Actor& actor, const step::Release& release) {
    chargeStep(g);
    g.m->rt.gc.release(*g.m, draw(actor, release.size));
    return {};
  }

  static Result perform(G& g, Actor& /*actor*/, const step::Gc& /*step*/) {
    co_await g.m->rt.gc.collect(g);
    co_return IoResult();
  }

  // Goroutines

  static void start(M& m, Actor& parent, const Origin& child) {
    go(m, {GRole::User, parent.scenario_.programs[child.program].name, child.index},
       [&](G& g) { return run(g, parent.interpreter_, child); });
  }

  static void startChild(M& m, Actor& parent, const step::Go& spawn, std::uint32_t index) {
    Origin child = nextHeir(m, parent, spawn.program, index);
    child.stack = spawn.stack;
    if (!spawn.detached) {
      child.siblings = parent.children_;
      child.siblings->retain(m);
    }
    start(m, parent, child);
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

  // The network

  static void startServing(M& m, Actor& acceptor, const step::Serve& serve, std::uint32_t index,
                           std::uint32_t client, RefCounted<Connection>* connection) {
    Interpreter& interpreter = acceptor.interpreter_;
    m.emit(acceptor.g_.id, ev::Accepted{client, connection->value.socket.fd()});
    const ClientGroup& group = groupOf(acceptor.scenario_, client);
    const std::uint32_t visit = interpreter.visits_.at(client);
    ++interpreter.visits_[client];
    connection->value.framing = group.framing;
    connection->value.streams = group.streams > 0;
    connection->value.client = client;
    connection->value.visit = visit;
    if (group.framing != Framing::Known)
      interpreter.report(m, {ServerReport::Kind::Accepted, false, client, visit}, false);
    start(m, acceptor,
          {serve.program.index,
           visitActor(connectionActor(group, client), visit),
           index,
           client,
           true,
           false,
           {.connection = connection, .client = client},
           nullptr,
           nullptr,
           serve.stack});
  }

  static Result perform(G& g, Actor& actor, const step::Serve& serve) {
    Socket listener;
    const PeerAddress peer{serve.listener.index};
    const Address address{&peer};
    const auto listening = co_await listener.listen(g, address);
    if (listening.error != IoError::None) co_return listening;
    for (std::uint32_t index = 0;; ++index) {
      co_await obeyPreemption(g);
      RefCounted<Connection>* connection = RefCounted<Connection>::create(*g.m);
      const auto accepted = co_await listener.accept(g, connection->value.socket, actor.context_.deadline);
      if (accepted.error != IoError::None) {
        connection->release(*g.m);
        if (accepted.error == IoError::FdSetFull)
          continue;  // that client is turned away, and the rest served
        co_await listener.close(g);
        co_return accepted;
      }
      startServing(*g.m, actor, serve, index, accepted.peer, connection);
    }
  }

  static Result perform(G& g, Actor& actor, const step::Dial& dial) {
    RefCounted<Connection>* connection = nullptr;
    const auto result = co_await connect(g, actor, dial.backend, actor.random_.next(), connection);
    if (result.error != IoError::None) co_return result;
    openBlock(actor);
    actor.context_.connection = connection;
    co_return IoResult();
  }

  static Result leave(G& g, Actor& actor, const step::Dial& /*step*/, const Block& block, bool /*complete*/) {
    co_await hangUp(g, *actor.context_.connection);
    actor.context_.connection = block.outer;
    co_return IoResult();
  }

  static Result perform(G& g, Actor& actor, const step::Read& read) {
    if (actor.reports()) actor.reportRead();
    const auto size = static_cast<std::size_t>(std::min(draw(actor, read.size), limits::kTransferBytes));
    return actor.context_.connection->value.socket.read(g, nullptr, size, true, actor.context_.deadline);
  }

  static Result perform(G& g, Actor& actor, const step::Write& write) {
    const auto size = static_cast<std::size_t>(std::min(draw(actor, write.size), limits::kTransferBytes));
    if (actor.reports()) actor.reportWrite(size);
    return actor.context_.connection->value.socket.write(g, nullptr, size, actor.context_.deadline);
  }

  static Result perform(G& g, Actor& actor, const step::Close& /*step*/) {
    return actor.context_.connection->value.socket.close(g);
  }

  static Result perform(G& g, Actor& actor, const step::Deadline& deadline) {
    const Duration time = draw(actor, deadline.time);
    return actor.context_.connection->value.socket.setDeadline(g, time, deadline.direction);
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

Task<IoResult> Actor::StepBase::connect(G& g, Actor& actor, BackendRef backend, std::uint64_t stream,
                                        RefCounted<Connection>*& connection) {
  RefCounted<Connection>* fresh = RefCounted<Connection>::create(*g.m);
  const PeerAddress peer{backend.index, stream};
  const Address address{&peer};
  const auto result = co_await fresh->value.socket.connect(g, address, actor.context_.deadline);
  if (result.error == IoError::None) {
    connection = fresh;
  } else {
    fresh->release(*g.m);
  }
  co_return result;
}

Task<> Actor::StepBase::hangUp(G& g, RefCounted<Connection>& connection) {
  co_await connection.value.socket.close(g);
  connection.release(*g.m);
}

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
