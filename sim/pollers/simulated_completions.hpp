// The pollers that report completions. An operation is tried when it is submitted. If it cannot be done, the
// kernel keeps it, and does it at the moment when the socket allows, with no thread of the program involved.
// Its result then waits in a queue for a poll, whose M is charged for that work.
#pragma once

#include "sim/pollers/scan_lock.hpp"
#include "sim/pollers/watching_poller.hpp"
#include "sim/simulated_sockets.hpp"

namespace gmpsim::sim {

class SimulatedCompletions : public WatchingPoller, protected rt::OperationApi {
 public:
  IoError add(rt::M& m, Fd fd, std::uint64_t token, Trigger trigger) final;
  void remove(rt::M& /*m*/, Fd /*fd*/) final {}
  rt::OperationApi* operations() final { return this; }

 protected:
  // With `wholeWrites`, a write is not complete until all its bytes have been taken.
  SimulatedCompletions(SimulatedOs& os, SocketCosts::Entry entry, bool wholeWrites)
      : WatchingPoller(os, 1), sockets_(os, entry), wholeWrites_(wholeWrites) {}

  // Gives its result, or InProgress if the kernel keeps it.
  rt::IoResult attempt(rt::M& m, const rt::Operation& operation);
  // Queues a completion for an operation that attempt() has given the result of.
  void completeAtOnce(const rt::Operation& operation, rt::IoResult result);
  void cancel(const rt::Operation& cancellation);
  std::size_t collect(std::span<rt::Readiness> events);
  rt::IoResult resultOf(rt::M& m, const rt::Operation& operation) final;

 private:
  struct Held {
    rt::Operation operation;
    rt::IoResult result;
    bool waiting = false;
    bool waited = false;
    std::int64_t movedSince = 0;  // of the result's bytes, those that nobody has been charged for
  };

  // What it costs to have kept an operation, beside doing it.
  [[nodiscard]] virtual Duration costOfWaiting() const = 0;
  static Half halfOf(const rt::Operation& operation) { return {operation.fd, directionOf(operation.call)}; }
  Held& heldFor(Half half);
  rt::IoResult tryAsThread(rt::M& m, const rt::Operation& operation);
  rt::IoResult tryInKernel(const rt::Operation& operation, std::int64_t moved);
  [[nodiscard]] bool goesOn(const rt::Operation& operation, rt::IoResult result) const;
  void halfWoken(Half half) final;
  void complete(Half half, bool atOnce);

  SimulatedSockets sockets_;
  const bool wholeWrites_;
  std::vector<Held> held_;  // by Half::index()
};

// Windows' I/O completion port, as Go sets it up: an operation that succeeds at once queues no packet.
class SimulatedIocp final : public SimulatedCompletions {
 public:
  SimulatedIocp(SimulatedOs& os, bool setsTimer)
      : SimulatedCompletions(os, SocketCosts::Entry::OwnCall, true), setsTimer_(setsTimer) {}

  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) override;

 private:
  rt::IoResult submit(rt::M& m, std::span<const rt::Operation> operations) override;
  [[nodiscard]] Duration costOfWaiting() const override { return 0; }  // it is in the packet's

  const bool setsTimer_;
  ScanLock lock_;
};

// Linux's io_uring. Every operation gives a completion, and those are read from shared memory, so only
// submitting and sleeping are system calls.
class SimulatedUring final : public SimulatedCompletions {
 public:
  explicit SimulatedUring(SimulatedOs& os) : SimulatedCompletions(os, SocketCosts::Entry::InBatch, false) {}

  rt::IoResult wait(rt::M& m, std::span<rt::Readiness> events, Duration timeout,
                    std::span<const rt::Watch> set) override;

 private:
  rt::IoResult submit(rt::M& m, std::span<const rt::Operation> operations) override;
  [[nodiscard]] Duration costOfWaiting() const override { return os_.costs.uringRetry; }
};

}  // namespace gmpsim::sim
