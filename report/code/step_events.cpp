#include "report/code/step_events.hpp"

#include <algorithm>

namespace gmpsim {
namespace {

bool isAmong(Op op, std::initializer_list<Op> ops) {
  return std::find(ops.begin(), ops.end(), op) != ops.end();
}

// These say whether the step could be the cause. They say yes where the event tells nothing of the step.
bool mayWaitFor(const Instruction& instruction, WaitReason reason) {
  const Op op = instruction.op();
  switch (reason) {
    case WaitReason::NetRead:
      return isAmong(op, {Op::Read, Op::Serve});
    case WaitReason::NetWrite:
      return isAmong(op, {Op::Write, Op::Dial, Op::Use});
    case WaitReason::Sleep:
      return isAmong(op, {Op::Sleep, Op::Every, Op::Retry});
    case WaitReason::ChanSend:
      return isAmong(op, {Op::Send, Op::Submit});
    case WaitReason::ChanRecv:
      return isAmong(op, {Op::Recv, Op::Range, Op::Work});
    case WaitReason::Select:
      return op == Op::Select || (instruction.timed && instruction.has(step::kWaitsForGoroutine));
    case WaitReason::Mutex:
      return isAmong(op, {Op::Lock, Op::Rlock});
    case WaitReason::WaitGroup:
      return op == Op::Wait;
    case WaitReason::Pool:
      return op == Op::Use;
    case WaitReason::Answer:
      return op == Op::Await;
    default:
      return true;
  }
}

bool mayCall(const Instruction& instruction, Call call) {
  const Op op = instruction.op();
  switch (call) {
    case Call::Blocking:
      return op == Op::Syscall;
    case Call::Cgo:
      return op == Op::Cgo;
    case Call::Read:
      return op == Op::Read;
    case Call::Write:
      return op == Op::Write;
    case Call::Accept:
    case Call::Listen:
      return op == Op::Serve;
    case Call::Connect:
      return instruction.dials;
    case Call::WaitFd:
      return instruction.dials || instruction.has(step::kWaitsForPeer);
    default:
      return true;
  }
}

}  // namespace

bool mayCause(const Instruction& instruction, const Event& event) {
  if (event.is<ev::GPark>()) return mayWaitFor(instruction, event.as<ev::GPark>().reason);
  if (event.is<ev::GWaiting>()) return mayWaitFor(instruction, event.as<ev::GWaiting>().reason);
  if (event.is<ev::GSyscall>()) return mayCall(instruction, event.as<ev::GSyscall>().call);
  return !event.is<ev::JobBegin>() || instruction.is<step::Work>();
}

bool endsBlockOf(const Instruction& opener, const Event& event) {
  if (event.is<ev::PdEvict>()) return opener.dials;
  if (event.is<ev::Pool>()) {
    const auto* use = opener.as<step::Use>();
    return use != nullptr && use->pool.index == event.as<ev::Pool>().pool;
  }
  const ev::Mutex change = event.as<ev::Mutex>();
  if (const auto* reader = opener.as<step::Rlock>()) return reader->mutex.index == change.mutex;
  const auto* lock = opener.as<step::Lock>();
  return lock != nullptr && lock->mutex.index == change.mutex;
}

bool letsGo(const Event& event) {
  if (event.is<ev::Pool>()) return event.as<ev::Pool>().op == PoolOp::Returned;
  if (!event.is<ev::Mutex>()) return false;
  const MutexOp op = event.as<ev::Mutex>().op;
  return op == MutexOp::Unlocked || op == MutexOp::ReadUnlocked || op == MutexOp::WriteUnlocked;
}

bool followsLettingGo(const Event& event, GId releaser) {
  const bool handsOn = (event.is<ev::Pool>() || event.is<ev::Mutex>()) && event.g != releaser;
  return handsOn || letsGo(event) || event.is<ev::GReady>() || event.is<ev::QueueMove>() ||
         event.is<ev::Batch>() || event.is<ev::PState>() || event.is<ev::MStart>() || event.is<ev::GYield>();
}

bool isOwnChange(WordCause cause) {
  return cause == WordCause::Reset || cause == WordCause::Consume || cause == WordCause::Announce ||
         cause == WordCause::Resume;
}

}  // namespace gmpsim
