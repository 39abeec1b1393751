#include "core/poll/completions.hpp"

#include "core/sched/runtime.hpp"
#include "core/sched/syscall.hpp"

namespace gmpsim::rt {

void Completions::grow() {
  slots_.append();
  slots_.append();
}

void Completions::note(M& m, const Operation& operation, OperationStage stage) {
  if (!operation.cancels) slotOf(operation) = {operation, m.curg->id, {}};
  m.emit(m.curg->id, ev::Operation{operation.cancels ? OperationStage::Cancelling : stage, operation.call,
                                   operation.fd, IoError::None, operation.size});
}

void Completions::noteStart(M& m, const Operation& operation) { note(m, operation, OperationStage::Started); }

void Completions::queue(M& m, const Operation& operation) {
  m.charge(m.rt.costs.step);
  queueLock_.lock(m);
  queued_.push_back(operation);
  const auto count = static_cast<std::uint32_t>(queued_.size());
  queuedCount_.store(m, count);
  note(m, operation, OperationStage::Queued);
  queueLock_.unlock(m);
  // It stands in for a system call. If the Ps stay busy, only sysmon's poll will submit it.
  wakeSysmonIfAsleep(m);
  if (count >= m.rt.policy.submitBatch) return submitQueued(m, SubmitCause::Full);
  if (m.rt.sched.lastPoll.load(m) == 0) submitQueued(m, SubmitCause::PollerBlocked);
}

void Completions::submitQueued(M& m, SubmitCause cause) {
  if (queuedCount_.load(m) == 0) return;
  submitLock_.lock(m);
  queueLock_.lock(m);
  submitting_.swap(queued_);
  queuedCount_.store(m, 0);
  if (!submitting_.empty()) m.emit(kNoG, ev::Submission{cause, submitting_.size()});
  queueLock_.unlock(m);
  if (!submitting_.empty()) m.world.poller.operations()->submit(m, submitting_);
  submitting_.clear();
  submitLock_.unlock(m);
}

void Completions::complete(M& m, const Readiness& event) {
  Slot& slot = slotOf({.call = event.writable ? Call::Write : Call::Read, .token = event.token});
  const Operation& operation = slot.operation;
  slot.result = m.world.poller.operations()->resultOf(m, operation);
  m.emit(slot.g, ev::Operation{OperationStage::Completed, operation.call, operation.fd, slot.result.error,
                               static_cast<std::uint64_t>(slot.result.value)});
}

}  // namespace gmpsim::rt
