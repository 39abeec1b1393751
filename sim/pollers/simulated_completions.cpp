#include "sim/pollers/simulated_completions.hpp"

namespace gmpsim::sim {

using rt::IoResult;
using rt::M;
using rt::Operation;

// Its cost, if it has one, is a part of accept's and connect's.
IoError SimulatedCompletions::add(M& m, Fd /*fd*/, std::uint64_t /*token*/, Trigger /*trigger*/) {
  os_.clock.enter(m, 0);
  return IoError::None;
}

SimulatedCompletions::Held& SimulatedCompletions::heldFor(Half half) {
  if (half.index() >= held_.size()) held_.resize(half.index() + 1);
  return held_[half.index()];
}

// With its costs and its faults. A connection is always left for the kernel to report.
IoResult SimulatedCompletions::tryAsThread(M& m, const Operation& operation) {
  if (operation.call == Call::Read) return sockets_.read(m, operation.fd, nullptr, operation.size);
  if (operation.call == Call::Write) return sockets_.write(m, operation.fd, nullptr, operation.size);
  if (operation.call == Call::Accept) return sockets_.accept(m, operation.fd);
  return {0, IoError::Again};
}

IoResult SimulatedCompletions::tryInKernel(const Operation& operation, std::int64_t moved) {
  Kernel& kernel = os_.kernel;
  const std::int64_t rest = static_cast<std::int64_t>(operation.size) - moved;
  if (operation.call == Call::Read) return kernel.read(kernel.linkOf(operation.fd), Side::Inside, rest);
  if (operation.call == Call::Write) return kernel.write(kernel.linkOf(operation.fd), Side::Inside, rest);
  if (operation.call == Call::Accept) return kernel.accept(operation.fd);
  return {};
}

bool SimulatedCompletions::goesOn(const Operation& operation, IoResult result) const {
  const bool partial = operation.call == Call::Write && result.error == IoError::None &&
                       std::cmp_less(result.value, operation.size);
  return result.error == IoError::Again || (wholeWrites_ && partial);
}

IoResult SimulatedCompletions::attempt(M& m, const Operation& operation) {
  const IoResult result = tryAsThread(m, operation);
  os_.clock.now = m.clock;
  if (!goesOn(operation, result)) return result;
  heldFor(halfOf(operation)) = {operation, {result.value}, true, true};
  halfWoken(halfOf(operation));  // the socket may have changed while that took its time
  os_.network.afterCall(m);
  return {0, IoError::InProgress};
}

void SimulatedCompletions::halfWoken(Half half) {
  Held& held = heldFor(half);
  if (!held.waiting) return;
  held.waiting = false;  // an accept wakes its own listener, if that makes room for another connection
  const IoResult step = tryInKernel(held.operation, held.result.value);
  held.result = {held.result.value + step.value, step.error, step.peer};
  held.movedSince += step.value;
  held.waiting = goesOn(held.operation, held.result);
  if (!held.waiting) complete(half, false);
}

void SimulatedCompletions::complete(Half half, bool atOnce) {
  notices_.post(half, atOnce);
  wakeSleeper();
}

void SimulatedCompletions::completeAtOnce(const Operation& operation, IoResult result) {
  heldFor(halfOf(operation)) = {operation, result};
  complete(halfOf(operation), true);
}

// It may have completed already, and its fd may even be another socket's by now.
void SimulatedCompletions::cancel(const Operation& cancellation) {
  Held& held = heldFor(halfOf(cancellation));
  if (!held.waiting || held.operation.token != cancellation.token) return;
  held.waiting = false;
  held.result.error = IoError::Cancelled;
  complete(halfOf(cancellation), false);
}

std::size_t SimulatedCompletions::collect(std::span<rt::Readiness> events) {
  std::size_t count = 0;
  for (; notices_.size() > 0 && count < events.size(); ++count) {
    const Half half = notices_.oldest();
    notices_.take(half, ReadyListOp::Harvested);
    events[count] = {heldFor(half).operation.token, half.bit()};
  }
  return reportBreak(events, count);
}

IoResult SimulatedCompletions::resultOf(M& m, const Operation& operation) {
  const Held held = heldFor(halfOf(operation));
  if (!held.waited) return held.result;
  const bool accepted = operation.call == Call::Accept && held.result.error == IoError::None;
  os_.clock.enter(m, costOfWaiting() + sockets_.costs().doneInKernel(operation.call, held.movedSince));
  return accepted ? sockets_.finishAccept(m, held.result) : held.result;
}

IoResult SimulatedIocp::submit(M& m, std::span<const Operation> operations) {
  const Operation& operation = operations.front();
  if (!operation.cancels) return attempt(m, operation);
  os_.clock.enter(m, os_.costs.syscallEntry + os_.costs.syscall);
  cancel(operation);
  return {};
}

IoResult SimulatedIocp::wait(M& m, std::span<rt::Readiness> events, Duration timeout,
                             std::span<const rt::Watch> /*set*/) {
  const bool timed = setsTimer_ && timeout != 0 && timeout < kForever;
  os_.clock.enter(m, os_.costs.iocpEmpty + (timed ? kCallsForIocpTimer * os_.costs.syscall : 0));
  relayBreak(m, timeout);
  return sleepUntilAny(m, timeout, false, [&] {
    const std::size_t count = collect(events);
    lock_.scan(m, os_.costs, static_cast<Duration>(count) * os_.costs.iocpPacket, timeout != 0);
    return count;
  });
}

IoResult SimulatedUring::submit(M& m, std::span<const Operation> operations) {
  os_.clock.enter(m, os_.costs.uringEnter);
  const bool wasAsleep = os_.waits.pollerAsleep();
  bool completed = false;
  for (const Operation& operation : operations) {
    os_.clock.enter(m, os_.costs.uringEntry);
    if (operation.cancels) {
      cancel(operation);
      continue;
    }
    const IoResult result = attempt(m, operation);
    if (result.error == IoError::InProgress) continue;
    completeAtOnce(operation, result);
    completed = true;
  }
  if (wasAsleep && completed) m.charge(os_.costs.futexWakeCall);
  return {0, IoError::InProgress};
}

IoResult SimulatedUring::wait(M& m, std::span<rt::Readiness> events, Duration timeout,
                              std::span<const rt::Watch> /*set*/) {
  os_.clock.enter(m, timeout != 0 ? os_.costs.uringEnter : os_.costs.step);
  relayBreak(m, timeout);
  return sleepUntilAny(m, timeout, true, [&] { return collect(events); });
}

}  // namespace gmpsim::sim
