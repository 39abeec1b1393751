// The steps that accept, dial and use connections.
#include <algorithm>

#include "workload/run/actor_steps.hpp"
#include "workload/run/peers.hpp"

namespace gmpsim::rt {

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

void Actor::NetworkSteps::startServing(M& m, Actor& acceptor, const step::Serve& serve, std::uint32_t index,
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
  startGoroutine(m, acceptor,
                 {.program = serve.program.index,
                  .id = visitActor(connectionActor(group, client), visit),
                  .index = index,
                  .place = client,
                  .serves = true,
                  .context = {.connection = connection, .client = client},
                  .stack = serve.stack});
}

Task<IoResult> Actor::NetworkSteps::perform(G& g, Actor& actor, const step::Serve& serve) {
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
      if (accepted.error == IoError::FdSetFull) continue;  // that client is turned away, and the rest served
      co_await listener.close(g);
      co_return accepted;
    }
    startServing(*g.m, actor, serve, index, accepted.peer, connection);
  }
}

Task<IoResult> Actor::NetworkSteps::perform(G& g, Actor& actor, const step::Dial& dial) {
  RefCounted<Connection>* connection = nullptr;
  const auto result = co_await connect(g, actor, dial.backend, actor.random_.next(), connection);
  if (result.error != IoError::None) co_return result;
  openBlock(actor);
  actor.context_.connection = connection;
  co_return IoResult();
}

Task<IoResult> Actor::NetworkSteps::leave(G& g, Actor& actor, const step::Dial& /*step*/, const Block& block,
                                          bool /*complete*/) {
  co_await hangUp(g, *actor.context_.connection);
  actor.context_.connection = block.outer;
  co_return IoResult();
}

Task<IoResult> Actor::NetworkSteps::perform(G& g, Actor& actor, const step::Read& read) {
  if (actor.reports()) actor.reportRead();
  const auto size = static_cast<std::size_t>(std::min(draw(actor, read.size), limits::kTransferBytes));
  return actor.context_.connection->value.socket.read(g, nullptr, size, true, actor.context_.deadline);
}

Task<IoResult> Actor::NetworkSteps::perform(G& g, Actor& actor, const step::Write& write) {
  const auto size = static_cast<std::size_t>(std::min(draw(actor, write.size), limits::kTransferBytes));
  if (actor.reports()) actor.reportWrite(size);
  return actor.context_.connection->value.socket.write(g, nullptr, size, actor.context_.deadline);
}

Task<IoResult> Actor::NetworkSteps::perform(G& g, Actor& actor, const step::Close& /*step*/) {
  return actor.context_.connection->value.socket.close(g);
}

Task<IoResult> Actor::NetworkSteps::perform(G& g, Actor& actor, const step::Deadline& deadline) {
  const Duration time = draw(actor, deadline.time);
  return actor.context_.connection->value.socket.setDeadline(g, time, deadline.direction);
}

}  // namespace gmpsim::rt
