// The checks on what the clients and the simulated kernel report.
#include "analysis/validate/checker.hpp"

namespace gmpsim {

void Checker::checkRequestStart(const Event& event) {
  ++openRequests_.obtain(static_cast<ConnectionId>(event.as<ev::RequestStart>().connection));
}

void Checker::checkRequestDone(const Event& event) {
  const auto connection = static_cast<ConnectionId>(event.as<ev::RequestDone>().connection);
  std::uint32_t& open = openRequests_.obtain(connection);
  if (open == 0) return fail(Violation::RequestNeverStarted, connection);
  --open;
}

void Checker::checkReadyList(const Event& event) {
  const auto change = event.as<ev::ReadyList>();
  const FdInfo* fd = state_.fd(change.fd);
  const bool listed = fd != nullptr && fd->listed;
  const bool joins = change.op == ReadyListOp::Queued;
  require(listed != joins, joins ? Violation::ListedTwice : Violation::NotListed, change.fd);
}

void Checker::checkThrottle(const Event& event) {
  const bool on = event.as<ev::Throttle>().on;
  require(on != state_.throttled(), on ? Violation::ThrottledTwice : Violation::NotThrottled);
}

}  // namespace gmpsim
