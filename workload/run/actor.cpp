#include "workload/run/actor.hpp"

#include <algorithm>

#include "core/sched/syscall.hpp"
#include "core/sync/select.hpp"
#include "workload/run/peers.hpp"

namespace gmpsim::rt {
namespace {

bool isReported(Op op) {
  switch (op) {
    case Op::Repeat:
    case Op::RepeatEnd:
    case Op::Jump:
    case Op::Span:
    case Op::SpanEnd:
    case Op::DialEnd:
    case Op::Unlock:
      return false;
    default:
      return true;
  }
}

// A scenario cannot go on as written once the process has run out of descriptors.
void requireDescriptors(const Instruction& step, IoError error) {
  if (error == IoError::NoDescriptors) {
    throw Error(step.path +
                ": no file descriptor is left for another connection; use fewer, or raise `ulimit -n`");
  }
}

Task<IoResult> handOver(G& g) {
  co_await yield(g, YieldCause::Handoff);
  co_return IoResult();
}

}  // namespace

Actor::Actor(G& g, Interpreter& interpreter, const Origin& origin)
    : g_(g),
      interpreter_(interpreter),
      scenario_(interpreter.scenario_),
      origin_(origin),
      random_(Random::derive(scenario_.seed, origin.id)),
      connection_(origin.connection),
      pc_(scenario_.programs[origin.program].entry) {
  const std::uint32_t depth = scenario_.programs[origin.program].depth;
  if (depth > 0) blocks_ = static_cast<Block*>(g.m->frames.allocate(depth * sizeof(Block)));
  g.m->emit(g.id, ev::Actor{origin.serves, origin.serves ? origin.place : 0, origin.serves ? 0 : origin.place,
                            origin.id});
}

Task<> Actor::run(G& g, Interpreter& interpreter, Origin origin) {
  Actor actor(g, interpreter, origin);
  IoError error = IoError::None;
  for (;;) {
    const Instruction& step = actor.scenario_.code[actor.pc_];
    if (actor.replyOpen_) actor.endReplyIfWritten();
    co_await obeyPreemption(g);
    if (step.op == Op::Return) break;
    const auto result = co_await actor.begin(step);
    if (actor.complete(step, result)) continue;
    error = result.error;
    break;
  }
  const Pc last = error == IoError::None ? actor.pc_ : actor.pc_ - 1;
  while (actor.depth_ > 0) {
    co_await actor.closeBlock(false);
  }
  if (origin.serves) {
    co_await actor.connection_->value.socket.close(g);
  }
  g.m->emit(g.id, ev::Step{Op::Return, error, last});
  actor.release();
}

void Actor::release() {
  M& m = *g_.m;
  if (blocks_ != nullptr)
    m.frames.release(blocks_, scenario_.programs[origin_.program].depth * sizeof(Block));
  if (connection_ != nullptr) connection_->release(m);
  if (children_ != nullptr) children_->release(m);
  if (origin_.siblings == nullptr) return;
  origin_.siblings->value.add(m, -1);
  origin_.siblings->release(m);
}

std::size_t Actor::drawSize(const Distribution& amount) {
  return static_cast<std::size_t>(std::min(draw(amount), limits::kTransferBytes));
}

Task<IoResult> Actor::begin(const Instruction& step) {
  ++pc_;
  value_ = 0;
  switch (step.op) {
    case Op::Read:
      if (reports()) reportRead(step);
      return connection_->value.socket.read(g_, nullptr, drawSize(step.amount), true);
    case Op::Write: {
      const std::size_t size = drawSize(step.amount);
      if (reports()) reportWrite(size);
      return connection_->value.socket.write(g_, nullptr, size);
    }
    case Op::Close:
      return connection_->value.socket.close(g_);
    case Op::Deadline:
      return connection_->value.socket.setDeadline(g_, draw(step.amount), step.direction);
    case Op::Serve:
      return serve(g_, step);
    case Op::Dial:
      return dial(g_, step);
    case Op::Cpu:
    case Op::Sleep:
    case Op::Yield:
    case Op::Syscall:
    case Op::Alloc:
    case Op::Gc:
      return spend(g_, step);
    case Op::Wait:
    case Op::Send:
    case Op::Recv:
    case Op::Lock:
      return synchronise(g_, step);
    case Op::Go:
      return spawn(g_, step);
    case Op::Select:
      return select(g_, step);
    case Op::DialEnd:
    case Op::Unlock:
    case Op::SpanEnd:
      return closeBlock(true);
    default:
      if (step.idleSteps > 0) return loopIdly(g_, step);
      doAtOnce(step);
      return {};
  }
}

// The steps that never block, and have no cost of their own.
void Actor::doAtOnce(const Instruction& step) {
  M& m = *g_.m;
  m.charge(m.rt.costs.step);
  switch (step.op) {
    case Op::Repeat:
    case Op::RepeatEnd:
      repeat(step);
      break;
    case Op::Choose:
      choose(step);
      break;
    case Op::Jump:
      pc_ = step.end;
      break;
    case Op::LockOsThread:
      lockOsThread(g_);
      break;
    case Op::Mark:
      m.emit(g_.id, ev::Mark{step.label, origin_.index});
      break;
    case Op::Span:
      open(m.now());
      m.emit(g_.id, ev::SpanBegin{step.label});
      break;
    default:
      break;
  }
}

bool Actor::complete(const Instruction& step, IoResult result) {
  if (step.op == Op::Read && reports()) {
    connection_->value.read += result.value;
    if (result.error != IoError::None) connection_->value.readFailed = true;
  }
  if (isReported(step.op)) {
    constexpr std::int64_t kLargest = (std::int64_t{1} << 56) - 1;
    const std::int64_t value =
        step.op == Op::Read || step.op == Op::Write ? result.value : std::min(value_, kLargest);
    const auto pc = static_cast<std::uint64_t>(&step - scenario_.code.data());
    g_.m->emit(g_.id, ev::Step{step.op, result.error, pc, static_cast<std::uint64_t>(value)});
  }
  if (result.error == IoError::None) return true;
  requireDescriptors(step, result.error);
  if (step.onError != 0) pc_ = step.onError;
  return step.onError != 0;
}

void Actor::repeat(const Instruction& step) {
  if (step.op == Op::Repeat) {
    if (step.count != 0) return open(step.count);
    pc_ = step.end;
    return;
  }
  std::int64_t& left = blocks_[depth_ - 1].value;
  if (left == kEndless || --left > 0) {
    pc_ = step.end;
  } else {
    --depth_;
  }
}

void Actor::choose(const Instruction& step) {
  double total = 0;
  for (const Branch& branch : step.branches) total += branch.weight;
  double left = total * random_.unit();
  for (const Branch& branch : step.branches) {
    if (branch.weight <= 0) continue;
    value_ = &branch - step.branches.data();
    pc_ = branch.pc;
    left -= branch.weight;
    if (left < 0) return;
  }
}

Task<IoResult> Actor::closeBlock(bool complete) {
  const Block block = blocks_[--depth_];
  const Instruction& opener = scenario_.code[block.pc];
  if (opener.op == Op::Dial) return hangUp(g_, block.outer);
  if (opener.op == Op::Lock && interpreter_.mutexes_[opener.target].release(g_)) return handOver(g_);
  if (opener.op == Op::Span)
    g_.m->emit(g_.id, ev::SpanEnd{opener.label, complete, g_.m->now() - block.value});
  return {};
}

Task<IoResult> Actor::spend(G& g, const Instruction& step) {
  const std::int64_t amount = draw(step.amount);
  if (step.op == Op::Cpu) {
    co_await compute(g, amount, step.preemptible);
  } else if (step.op == Op::Sleep) {
    co_await sleep(g, amount);
  } else if (step.op == Op::Yield) {
    co_await yield(g);
  } else if (step.op == Op::Syscall) {
    co_await blockingCall(g, amount);
  } else if (step.op == Op::Alloc) {
    co_await g.m->rt.gc.allocate(g, std::min(amount, limits::kHeapBytes));
  } else {
    co_await g.m->rt.gc.collect(g);
  }
  co_return IoResult();
}

// Go's `for {}`. Turn by turn, a second of it would be 200 million steps with no event.
Task<IoResult> Actor::loopIdly(G& g, const Instruction& step) {
  pc_ = step.end;
  co_await compute(g, multiplied(g.m->rt.costs.step, step.idleSteps));
  co_return IoResult();
}

Task<IoResult> Actor::synchronise(G& g, const Instruction& step) {
  if (step.op == Op::Lock) {
    co_await interpreter_.mutexes_[step.target].lock(g);
    open();
  } else if (step.op != Op::Wait) {
    ChannelOp op{&interpreter_.channels_[step.target], step.op == Op::Send};
    co_await op.channel->perform(g, op);
  } else if (children_ != nullptr) {
    co_await children_->value.wait(g);
  }
  co_return IoResult();
}

void Actor::start(M& m, const Origin& child) {
  go(m, {GRole::User, scenario_.programs[child.program].name, child.index},
     [&](G& g) { return run(g, interpreter_, child); });
}

Task<IoResult> Actor::spawn(G& g, const Instruction& step) {
  if (children_ == nullptr) children_ = Counted<WaitGroup>::create(*g.m);
  children_->value.add(*g.m, step.count);
  for (value_ = 0; value_ < step.count; ++value_) {
    co_await obeyPreemption(g);
    M& m = *g.m;
    const std::uint64_t ordinal = started_++;
    start(m, {step.target, Random::derive(origin_.id, ordinal), static_cast<std::uint32_t>(value_),
              static_cast<std::uint32_t>(ordinal), false,
              connection_ != nullptr ? connection_->share(m) : nullptr, children_->share(m)});
  }
  co_return IoResult();
}

Task<IoResult> Actor::select(G& g, const Instruction& step) {
  const std::size_t count = step.branches.size();
  const std::size_t bytes = count * (sizeof(ChannelOp) + 2 * sizeof(void*)) + 1;
  auto* cases = static_cast<ChannelOp*>(g.m->frames.allocate(bytes));
  auto* scratch = reinterpret_cast<ChannelOp**>(cases + count);
  auto* branchOf = static_cast<const Branch**>(static_cast<void*>(scratch + count));
  std::size_t used = 0;
  Duration timeout = kForever;
  const Branch* afterBranch = nullptr;
  const Branch* defaultBranch = nullptr;
  for (const Branch& branch : step.branches) {
    if (branch.kind == Branch::Case::Default) {
      defaultBranch = &branch;
    } else if (branch.kind != Branch::Case::After) {
      branchOf[used] = &branch;
      new (cases + used++)
          ChannelOp{&interpreter_.channels_[branch.channel], branch.kind == Branch::Case::Send};
    } else if (const Duration delay = branch.after.draw(random_); delay < timeout) {
      timeout = delay;
      afterBranch = &branch;
    }
  }
  const std::span<ChannelOp> offered(cases, used);
  const auto chosen = co_await Select::run(g, offered, scratch, timeout, defaultBranch != nullptr);
  const Branch* taken =
      chosen >= 0 ? branchOf[chosen] : (chosen == Select::kTimedOut ? afterBranch : defaultBranch);
  g.m->frames.release(cases, bytes);
  value_ = taken - step.branches.data();
  pc_ = taken->pc;
  co_return IoResult();
}

Task<IoResult> Actor::serve(G& g, const Instruction& step) {
  Socket listener;
  const PeerAddress own{step.listener};
  const Address address{&own};
  const auto listening = co_await listener.listen(g, address);
  if (listening.error != IoError::None) co_return listening;
  for (std::uint32_t index = 0;; ++index) {
    co_await obeyPreemption(g);
    Counted<Connection>* connection = Counted<Connection>::create(*g.m);
    const auto accepted = co_await listener.accept(g, connection->value.socket);
    if (accepted.error != IoError::None) {
      connection->release(*g.m);
      co_await listener.close(g);
      co_return accepted;
    }
    startServing(*g.m, step, index, accepted.peer, connection);
  }
}

void Actor::startServing(M& m, const Instruction& step, std::uint32_t index, std::uint32_t client,
                         Counted<Connection>* connection) {
  m.emit(g_.id, ev::Accepted{client, connection->value.socket.fd()});
  const ClientGroup& group = groupOf(scenario_, client);
  const std::uint32_t visit = interpreter_.visits_.at(client)++;
  connection->value.framing = group.framing;
  connection->value.client = client;
  connection->value.visit = visit;
  if (group.framing != Framing::Known)
    interpreter_.report(m, {ServerReport::Kind::Accepted, false, client, visit}, false);
  start(m, {step.target, visitActor(connectionActor(group, client), visit), index, client, true, connection});
}

Task<IoResult> Actor::dial(G& g, const Instruction& step) {
  Counted<Connection>* connection = Counted<Connection>::create(*g.m);
  const PeerAddress backend{step.target, random_.next()};
  const Address address{&backend};
  const auto result = co_await connection->value.socket.connect(g, address);
  if (result.error != IoError::None) {
    connection->release(*g.m);
    co_return result;
  }
  open();
  connection_ = connection;
  co_return IoResult();
}

Task<IoResult> Actor::hangUp(G& g, Counted<Connection>* outer) {
  co_await connection_->value.socket.close(g);
  std::exchange(connection_, outer)->release(*g.m);
  co_return IoResult();
}

}  // namespace gmpsim::rt
