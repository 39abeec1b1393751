// The server's side of workload/run/replies.hpp: what a goroutine reports of the connection that it serves.
#include "workload/run/actor.hpp"

namespace gmpsim::rt {

void Actor::report(ServerReport::Kind kind, bool quiet, std::size_t size) {
  const Connection& connection = context_.connection->value;
  ServerReport report{kind,
                      origin_.serves && !scenario_.programs[origin_.program].sharesConnection,
                      connection.client,
                      connection.visit,
                      connection.read,
                      connection.written,
                      connection.readFailed};
  if (connection.streams) {
    report.size = static_cast<std::int64_t>(size);
    report.request = context_.request.readOn(connection.client, connection.visit, report.read);
  } else if (kind == ServerReport::Kind::EndsReply) {
    g_.m->emit(g_.id, ev::Reply{report.connection, static_cast<std::uint64_t>(report.written)});
  }
  interpreter_.report(*g_.m, report, quiet);
}

// Before a write, with pc_ past it.
void Actor::reportWrite(std::size_t size) {
  Connection& connection = context_.connection->value;
  connection.written += static_cast<std::int64_t>(size);
  // What comes before the first read is a greeting, which the client takes with its first reply.
  const bool delimits = connection.framing == Framing::Reported && connection.read > 0;
  const bool ends = delimits && !mayWriteAgain();
  replyOpen_ = delimits && !ends;
  wroteSinceRead_ = true;
  report(ends ? ServerReport::Kind::EndsReply : ServerReport::Kind::Writes, ends && size == 0, size);
}

// Before a read. One that expects to fail may only be a look at whether the client is still there.
void Actor::reportRead() {
  if (wroteSinceRead_ && current().onError == 0 && context_.connection->value.framing == Framing::Checked)
    report(ServerReport::Kind::ReadsAgain, true);
  wroteSinceRead_ = false;
}

void Actor::noteRead(IoResult result) {
  Connection& connection = context_.connection->value;
  connection.read += result.value;
  if (result.error != IoError::None) connection.readFailed = true;
  if (!connection.streams) return;
  context_.request = {connection.client, connection.visit, connection.read};
  requestSince_ = pc_ - 1;
}

// After a channel operation, with pc_ past it.
void Actor::followRequest(const ChannelOp& op) {
  if (op.sends || !op.done || !context_.request.empty()) return;
  context_.request = RequestTag(op.value);
  requestSince_ = pc_ - 1;
}

// Whether more follows a write may hang on a later `choose` or `select`. The reply then ends once the
// goroutine has decided, as a chunked one does.
void Actor::endReplyIfWritten() {
  if (context_.connection != origin_.connection || mayWriteAgain()) return;
  replyOpen_ = false;
  report(ServerReport::Kind::EndsReply, true);
}

bool Actor::mayWriteAgain() const {
  const std::vector<Instruction>& code = scenario_.code;
  WriteOutlook outlook = code[pc_].outlook;
  for (std::uint32_t depth = depth_; depth > 0 && !outlook.mayWrite && outlook.mayEndTurn; --depth) {
    const Block& block = blocks_[depth - 1];
    const Instruction& loop = code[block.pc];
    const auto* repeat = loop.as<step::Repeat>();
    if (repeat == nullptr) continue;
    if (repeat->repliesEachTurn) return false;
    const WriteOutlook nextTurn = code[block.pc + 1].outlook;
    const bool goesRound = block.value != 1;
    const bool mayLeave =
        !goesRound || ((block.value != kEndless || repeat->mayBreak) && nextTurn.mayEndTurn);
    outlook = mayLeave ? code[loop.end].outlook : WriteOutlook();
    outlook.mayWrite |= goesRound && nextTurn.mayWrite;
  }
  return outlook.mayWrite;
}

}  // namespace gmpsim::rt
