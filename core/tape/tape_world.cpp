#include "core/tape/tape_world.hpp"

namespace gmpsim::tape {

using rt::IoResult;
using rt::M;

namespace {

// For a call that tells the runtime nothing but that it has returned.
template <class Function>
void tapePlainCall(Turns& turns, M& m, TapeOp op, Function call) {
  turns.between(m, call);
  turns.resume(m, op);
}

template <class Function>
IoResult tapePollerCall(Turns& turns, M& m, TapeOp op, Function call) {
  const IoResult result = turns.between(m, call);
  turns.resume(m, op, encode(result));
  return result;
}

template <class Function>
IoResult tapeSocketCall(Turns& turns, M& m, Call which, Function call) {
  const IoResult result = turns.between(m, call);
  turns.resume(m, TapeOp::Socket, encode(result, which));
  return result;
}

}  // namespace

void TapedThreads::startThread(M& m, M& thread) {
  tapePlainCall(turns_, m, TapeOp::Spawn, [&] { inner_.startThread(m, thread); });
}

bool TapedThreads::sleep(M& m, Duration timeout) {
  const bool woken = turns_.between(m, [&] { return inner_.sleep(m, timeout); });
  turns_.resume(m, TapeOp::Sleep, {0, woken ? 1U : 0U});
  return woken;
}

void TapedThreads::wake(M& m, M& sleeper) {
  tapePlainCall(turns_, m, TapeOp::Wake, [&] { inner_.wake(m, sleeper); });
}

void TapedThreads::nap(M& m, Duration duration) {
  tapePlainCall(turns_, m, TapeOp::Sleep, [&] { inner_.nap(m, duration); });
}

void TapedThreads::relax(M& m) {
  turns_.standBack();
  tapePlainCall(turns_, m, TapeOp::Relax, [&] { inner_.relax(m); });
}

Duration TapedThreads::compute(M& m, Duration duration, bool interruptible) {
  const Duration left = turns_.between(m, [&] { return inner_.compute(m, duration, interruptible); });
  turns_.resume(m, TapeOp::Compute, {0, static_cast<std::uint64_t>(left)});
  return left;
}

void TapedThreads::signal(M& m, M& target) {
  tapePlainCall(turns_, m, TapeOp::Signal, [&] { inner_.signal(m, target); });
}

void TapedThreads::block(M& m, Duration duration) {
  tapePlainCall(turns_, m, TapeOp::Block, [&] { inner_.block(m, duration); });
}

void TapedPoller::init(M& m) {
  tapePlainCall(turns_, m, TapeOp::PollInit, [&] { inner_.init(m); });
}

IoError TapedPoller::add(M& m, Fd fd, std::uint64_t token, Trigger trigger) {
  const auto call = [&] { return IoResult{0, inner_.add(m, fd, token, trigger)}; };
  return tapePollerCall(turns_, m, TapeOp::PollControl, call).error;
}

void TapedPoller::remove(M& m, Fd fd) {
  tapePlainCall(turns_, m, TapeOp::PollControl, [&] { inner_.remove(m, fd); });
}

IoResult TapedPoller::wait(M& m, std::span<rt::Readiness> events, Duration timeout,
                           std::span<const rt::Watch> set) {
  const auto call = [&] { return inner_.wait(m, events, timeout, set); };
  const IoResult result = tapePollerCall(turns_, m, TapeOp::PollWait, call);
  for (const rt::Readiness& event : events.first(static_cast<std::size_t>(result.value))) {
    turns_.append(m, TapeOp::PollEvent, {event.flags, event.token});
  }
  return result;
}

void TapedPoller::sendBreak(M& m) {
  tapePlainCall(turns_, m, TapeOp::PollBreak, [&] { inner_.sendBreak(m); });
}

void TapedPoller::drainBreak(M& m) {
  tapePlainCall(turns_, m, TapeOp::PollBreak, [&] { inner_.drainBreak(m); });
}

IoResult TapedPoller::submit(M& m, std::span<const rt::Operation> operations) {
  const auto call = [&] { return inner_.operations()->submit(m, operations); };
  return tapePollerCall(turns_, m, TapeOp::PollOperation, call);
}

IoResult TapedPoller::resultOf(M& m, const rt::Operation& operation) {
  const auto call = [&] { return inner_.operations()->resultOf(m, operation); };
  return tapePollerCall(turns_, m, TapeOp::PollOperation, call);
}

IoResult TapedSockets::listen(M& m, rt::Address address) {
  return tapeSocketCall(turns_, m, Call::Listen, [&] { return inner_.listen(m, address); });
}

IoResult TapedSockets::accept(M& m, Fd listener) {
  return tapeSocketCall(turns_, m, Call::Accept, [&] { return inner_.accept(m, listener); });
}

IoResult TapedSockets::connect(M& m, rt::Address address) {
  return tapeSocketCall(turns_, m, Call::Connect, [&] { return inner_.connect(m, address); });
}

IoError TapedSockets::connectResult(M& m, Fd fd) {
  const auto call = [&] { return IoResult{0, inner_.connectResult(m, fd)}; };
  return tapeSocketCall(turns_, m, Call::Connect, call).error;
}

IoResult TapedSockets::read(M& m, Fd fd, void* buffer, std::size_t size) {
  return tapeSocketCall(turns_, m, Call::Read, [&] { return inner_.read(m, fd, buffer, size); });
}

IoResult TapedSockets::write(M& m, Fd fd, const void* buffer, std::size_t size) {
  return tapeSocketCall(turns_, m, Call::Write, [&] { return inner_.write(m, fd, buffer, size); });
}

IoError TapedSockets::shutdown(M& m, Fd fd) {
  const auto call = [&] { return IoResult{0, inner_.shutdown(m, fd)}; };
  return tapeSocketCall(turns_, m, Call::Shutdown, call).error;
}

void TapedSockets::close(M& m, Fd fd) {
  turns_.between(m, [&] { inner_.close(m, fd); });
  turns_.resume(m, TapeOp::Socket, encode({}, Call::Close));
}

bool TapedSockets::waitFd(M& m, Fd fd, Direction direction, Duration timeout) {
  const auto call = [&] { return IoResult{inner_.waitFd(m, fd, direction, timeout) ? 1 : 0}; };
  return tapeSocketCall(turns_, m, Call::WaitFd, call).value != 0;
}

}  // namespace gmpsim::tape
