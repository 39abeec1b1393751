#include "analysis/summary/poller_meter.hpp"

#include <algorithm>

namespace gmpsim {

void PollerMeter::begin(const Policy& policy) {
  const PollerKind kind = policy.poller;
  figures_.kind = kind;
  const bool registers =
      policy.ioModel == IoModel::Netpoll && kind != PollerKind::Poll && kind != PollerKind::IoUring;
  toRegister_ = registers ? 1 : 0;
  toUnregister_ = registers && kind == PollerKind::Epoll ? 1 : 0;
  setsTimer_ = kind == PollerKind::Iocp && policy.iocpTimer;
}

// epoll needs an instance and an eventfd, and registers that. kqueue registers its wake-up filter.
void PollerMeter::add(const ev::PollInit& /*init*/) {
  ++figures_.systemCalls;
  if (figures_.kind == PollerKind::Epoll) figures_.systemCalls += 2;
  if (figures_.kind == PollerKind::Kqueue) ++figures_.systemCalls;
}

void PollerMeter::add(const ev::PollBlock& block) {
  blockingPollWaits_ = block.timeoutMs != 0;
  if (setsTimer_ && block.timeoutMs > 0) figures_.systemCalls += kCallsForIocpTimer;
}

void PollerMeter::add(const ev::Poll& poll) {
  const bool waited = poll.site == PollSite::Blocking && blockingPollWaits_;
  const int breaks = poll.sawBreak ? 1 : 0;
  // A poll that waits takes the break away, and one that does not leaves it or sends it again.
  switch (figures_.kind) {
    case PollerKind::Epoll:
      figures_.systemCalls += 1 + (waited ? breaks : 0);
      return;
    case PollerKind::Poll:  // the call itself is counted when the set is passed
      figures_.systemCalls += waited ? 2 * breaks : 0;
      return;
    case PollerKind::Kqueue:
    case PollerKind::Iocp:
      figures_.systemCalls += 1 + (waited ? 0 : breaks);
      return;
    case PollerKind::IoUring:
      figures_.systemCalls += waited ? 1 : breaks;
      return;
  }
}

void PollerMeter::add(const ev::PollSet& change) {
  if (change.op == SetOp::Passed || change.op == SetOp::WakeUp) ++figures_.systemCalls;
  if (change.op == SetOp::Passed) figures_.scanned += static_cast<std::int64_t>(change.size);
  if (change.op == SetOp::WakeUp) ++figures_.setWakeUps;
  if (change.op == SetOp::Refused) ++figures_.refused;
}

void PollerMeter::add(const ev::Operation& operation) {
  const std::uint32_t key = halfKey(operation.fd, directionOf(operation.call));
  switch (operation.stage) {
    case OperationStage::Started:
    case OperationStage::Queued:
      ++figures_.operations;
      underWay_[key] = {};
      return;
    case OperationStage::Cancelling:
      ++figures_.cancellations;
      underWay_[key].cancelled = true;
      return;
    case OperationStage::Completed:
      underWay_[key].done = operation.error != IoError::Cancelled;
      return;
    case OperationStage::Ended:
      if (underWay_[key].cancelled && underWay_[key].done) ++figures_.lateCancellations;
      underWay_.erase(key);
      return;
  }
}

void PollerMeter::add(const ev::Submission& submission) {
  ++figures_.systemCalls;
  ++figures_.submissions;
  figures_.largestSubmission =
      std::max(figures_.largestSubmission, static_cast<std::int64_t>(submission.entries));
}

}  // namespace gmpsim
