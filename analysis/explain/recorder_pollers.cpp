// The part of the History's recording that only the pollers other than epoll need. Where the poller reports
// completions, bytes move during a goroutine's wait and not in a system call of its own.
#include "analysis/explain/recorder.hpp"
#include "analysis/state/terms.hpp"

namespace gmpsim {

ConnectionId HistorySink::currentConnection(Fd fd) const {
  const PdInfo* pd = state_.pdOf(fd);
  return pd != nullptr && requests_.isCurrent(pd->connection, fd) ? pd->connection : kNoConnection;
}

void HistorySink::changeNotice(const Event& event) {
  const auto change = event.as<ev::Notice>();
  const NoticeInfo* notice = state_.notice(change.fd, change.direction);
  // An operation that could be done at once had been waiting only to be submitted.
  if (notice != nullptr)
    noticed_.obtain(halfKey(change.fd, change.direction)) = notice->atOnce ? kForever : notice->since;
}

void HistorySink::parkForOperation(const Event& event, const Notes& notes) {
  const Fd fd = event.as<ev::GPark>().fd;
  const OperationInfo* write = state_.operation(fd, Direction::Write);
  const ConnectionId connection = currentConnection(fd);
  if (write == nullptr || write->g != event.g || connection == kNoConnection) return;
  if (write->stage != OperationStage::Completed)
    requests_.beginCall(connection, write->call, event.g, notes.current);
}

void HistorySink::changeOperation(const Event& event) {
  const auto change = event.as<ev::Operation>();
  const Direction direction = directionOf(change.call);
  const ConnectionId connection = currentConnection(change.fd);
  if (change.stage == OperationStage::Started || change.stage == OperationStage::Queued) {
    noticed_.erase(halfKey(change.fd, direction));
    if (change.call == Call::Accept) latestAcceptor_ = event.g;
    if (connection != kNoConnection)
      requests_.beginCall(connection, change.call, event.g, currentOf(event.g));
  }
  const auto result = resultIn(event);
  if (!result) return;
  // With no time from the kernel, a read could have been done since its request came, and anything else from
  // the start.
  const bool noticed = noticed_.find(halfKey(change.fd, direction)) != nullptr;
  Time& since = noticed_.obtain(halfKey(change.fd, direction));
  if (!noticed || since == kForever) since = direction == Direction::Read ? arrivalAt(change.fd) : 0;
  if (change.call == Call::Accept) firstUnaccepted_ = kForever;
  if (connection != kNoConnection) requests_.endCall(connection, event.t, event.g, *result);
}

}  // namespace gmpsim
