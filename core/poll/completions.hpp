// The operations that are under way with a poller that reports completions: one at most for each direction of
// each pollDesc, as Go's fd_windows.go has it. A completion wakes its goroutine through rg or wg, just as
// readiness does. What differs is that the work has been done by then, and that the kernel has the buffer
// until then: socket_operations.cpp draws the consequences.
//
// With iocp each operation is a system call. With io_uring it is an entry of a queue in shared memory, and
// one call submits all that have gathered. Go has no such poller, so when to submit is our own choice:
//   - Every poll submits first. A P polls when it runs out of work, which is when its batch is largest.
//   - Nobody polls while an M is blocked in the poller, so then a goroutine submits at once. It queues and
//     then looks for that M, which announces itself and then looks at the queue: one of them sees the other.
//   - A full batch is submitted by the goroutine that fills it.
#pragma once

#include <vector>

#include "core/base/stable_table.hpp"
#include "core/poll/poll_backend.hpp"
#include "core/sched/lock.hpp"

namespace gmpsim::rt {

class Completions {
 public:
  // For one more pollDesc. One thread at a time.
  void grow();

  // By the goroutine whose operation it is. This one only takes note: the system call is the caller's.
  void noteStart(M& m, const Operation& operation);
  // With io_uring, in place of that call.
  void queue(M& m, const Operation& operation);
  // Once its completion has made the word ready.
  [[nodiscard]] IoResult resultOf(const Operation& operation) const { return slotOf(operation).result; }

  // By any M, before it polls.
  void submitQueued(M& m, SubmitCause cause);
  // Fetches the result that a harvested event stands for.
  void complete(M& m, const Readiness& event);

 private:
  // It passes from the goroutine to the poller through the kernel, and back through the word.
  struct Slot {
    Operation operation;
    GId g = kNoG;
    IoResult result;
  };

  [[nodiscard]] Slot& slotOf(const Operation& operation) const {
    return slots_[static_cast<std::uint32_t>(operation.ticket())];
  }
  void note(M& m, const Operation& operation, OperationStage stage);

  StableTable<Slot> slots_;  // by ticket

  Lock queueLock_;
  std::vector<Operation> queued_;
  Shared<std::uint32_t> queuedCount_;  // read without the lock
  // Held through the system call, so that a cancellation cannot overtake its operation and find nothing.
  Lock submitLock_;
  std::vector<Operation> submitting_;
};

}  // namespace gmpsim::rt
