// Go's execIO: a socket's calls where the poller reports completions.
//
// With readiness, a goroutine that gives up its wait owes nothing to anybody. Here the kernel has its buffer,
// and may fill it at any moment. So after a deadline or a Close the goroutine must cancel the operation, and
// then wait for its completion all the same. The cancellation may come too late. The bytes have then left the
// socket for good, and the call must return them and not the error.
#include <algorithm>

#include "core/poll/completions.hpp"
#include "core/poll/poll_wait.hpp"
#include "core/poll/socket.hpp"
#include "core/sched/syscall.hpp"

namespace gmpsim::rt {

// `total` gathers the bytes moved, or becomes the accepted socket.
Task<> Socket::operate(G& g, Call call, char* buffer, std::size_t size, IoResult& total) {
  // The transfer has looked before its first operation, but it may need several.
  total.error = descriptor_->check(*g.m, directionOf(call));
  if (total.error != IoError::None) co_return;
  char* const rest = buffer != nullptr ? buffer + total.value : nullptr;
  const std::size_t part = std::min(size - static_cast<std::size_t>(total.value), kLargestTransfer);
  const Operation operation{call, false, fd_, descriptor_->token(), rest, part};
  IoResult result;
  co_await submit(g, operation, result);
  if (result.error == IoError::InProgress) co_await awaitCompletion(g, operation, result);
  g.m->emit(g.id, ev::Operation{OperationStage::Ended, call, fd_, result.error,
                                static_cast<std::uint64_t>(result.value)});
  total = {total.value + result.value, result.error, result.peer};
}

// Gives it to the kernel, or to the queue that leads there.
Task<> Socket::submit(G& g, const Operation& operation, IoResult& result) {
  Completions& completions = g.m->rt.poller.completions();
  if (g.m->rt.policy.poller == PollerKind::IoUring) {
    completions.queue(*g.m, operation);
    result = {0, IoError::InProgress};
    co_return;
  }
  const Call call = operation.cancels ? Call::Cancel : operation.call;
  completions.noteStart(*g.m, operation);
  enterSyscall(g, call, fd_);
  result = g.m->world.poller.operations()->submit(*g.m, {&operation, 1});
  co_await exitSyscall(g, call, fd_, result.error, result.value);
}

Task<> Socket::awaitCompletion(G& g, const Operation& operation, IoResult& result) {
  const Direction direction = directionOf(operation.call);
  IoError givenUp = IoError::Again;
  while (givenUp == IoError::Again) {
    const auto waited = co_await PollWait<WaitFor::Event>(g, *descriptor_, direction, fd_);
    givenUp = waited;
  }
  if (givenUp != IoError::None) {
    reach(*g.m, Point::BeforeCancel);
    Operation cancellation = operation;
    cancellation.cancels = true;
    co_await submit(g, cancellation, result);
    for (;;) {
      const auto waited = co_await PollWait<WaitFor::EventAlone>(g, *descriptor_, direction, fd_);
      if (waited == IoError::None) break;
    }
  }
  result = g.m->rt.poller.completions().resultOf(operation);
  if (givenUp != IoError::None && !g.m->rt.policy.recheckAfterCancel) result = {0, IoError::Cancelled};
  if (result.error == IoError::Cancelled && givenUp != IoError::None) result.error = givenUp;
  // Linux may hand an operation back undone, though nobody asked it to. It is then made again.
  if (result.error == IoError::Cancelled || result.error == IoError::Again)
    result.error = IoError::Interrupted;
}

}  // namespace gmpsim::rt
