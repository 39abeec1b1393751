#include "core/tape/tape_world.hpp"

#include "core/sched/runtime.hpp"

namespace gmpsim::tape {

using rt::IoResult;
using rt::M;

void TapeWorld::append(M& m, TapeOp op, Input input) {
  // It names no P: during a system call, m cannot know whether it still has one.
  m.emitFor(kNoP, kNoG, ev::Tape{op, std::exchange(sharedOps_, 0), input.extra, input.value});
}

void TapeWorld::resume(M& m, TapeOp op, Input input) {
  m.clock = regain(m);
  append(m, op, input);
}

// A thread unwinds through runtime code, so it needs its turn back for that too.
template <class Action>
auto TapeWorld::betweenTurns(M& m, Action action) {
  letGo(m);
  try {
    return action();
  } catch (const std::exception& error) {  // no tape can repeat a failure of the machine, so it ends here
    m.clock = regain(m);
    const ev::RunEnd last{Outcome::Panic, EndReason::Exception, m.log->intern(error.what())};
    m.log->close(Event::outside(m.clock, last));
    throw;
  } catch (...) {
    m.clock = regain(m);
    throw;
  }
}

template <class Action>
void TapeWorld::plainCall(M& m, TapeOp op, Action action) {
  betweenTurns(m, action);
  resume(m, op);
}

template <class Action>
IoResult TapeWorld::ioCall(M& m, TapeOp op, Call call, Action action) {
  const IoResult result = betweenTurns(m, action);
  resume(m, op, encode(result, call));
  return result;
}

void TapeWorld::runThread(M& m) {
  resume(m, TapeOp::Start, m.id == 0 ? Input{m.rt.cpus, m.rt.initialProcs} : Input{});
  rt::runThread(m);
  letGo(m);
}

void TapeWorld::offerSwitch(M& m) {
  const std::uint64_t events = m.log->count();
  inner_.offerSwitch(m);
  const bool undisturbed = m.log->count() == events && inner_.now() == m.clock;
  if (undisturbed && sharedOps_ < kLongestTurn) return countSharedOp();
  resume(m, TapeOp::SharedOp);
}

void TapeWorld::startThread(M& m, M& thread) {
  plainCall(m, TapeOp::Spawn, [&] { inner_.startThread(m, thread); });
}

bool TapeWorld::sleep(M& m, Duration timeout) {
  const bool woken = betweenTurns(m, [&] { return inner_.sleep(m, timeout); });
  resume(m, TapeOp::Sleep, {0, woken ? 1U : 0U});
  return woken;
}

void TapeWorld::wake(M& m, M& sleeper) {
  plainCall(m, TapeOp::Wake, [&] { inner_.wake(m, sleeper); });
}

void TapeWorld::nap(M& m, Duration duration) {
  plainCall(m, TapeOp::Sleep, [&] { inner_.nap(m, duration); });
}

void TapeWorld::relax(M& m) {
  plainCall(m, TapeOp::Relax, [&] { inner_.relax(m); });
}

Duration TapeWorld::compute(M& m, Duration duration, bool interruptible) {
  const Duration left = betweenTurns(m, [&] { return inner_.compute(m, duration, interruptible); });
  resume(m, TapeOp::Compute, {0, static_cast<std::uint64_t>(left)});
  return left;
}

void TapeWorld::signal(M& m, M& target) {
  plainCall(m, TapeOp::Signal, [&] { inner_.signal(m, target); });
}

void TapeWorld::block(M& m, Duration duration) {
  plainCall(m, TapeOp::Block, [&] { inner_.block(m, duration); });
}

void TapeWorld::pollInit(M& m) {
  plainCall(m, TapeOp::PollInit, [&] { inner_.pollInit(m); });
}

IoError TapeWorld::pollAdd(M& m, Fd fd, std::uint64_t data, Trigger trigger) {
  const auto add = [&] { return IoResult{0, inner_.pollAdd(m, fd, data, trigger)}; };
  return ioCall(m, TapeOp::PollControl, {}, add).error;
}

void TapeWorld::pollRemove(M& m, Fd fd) {
  plainCall(m, TapeOp::PollControl, [&] { inner_.pollRemove(m, fd); });
}

IoResult TapeWorld::pollWait(M& m, std::span<rt::KernelEvent> events, int timeoutMs) {
  const IoResult result =
      ioCall(m, TapeOp::PollWait, {}, [&] { return inner_.pollWait(m, events, timeoutMs); });
  for (const rt::KernelEvent& event : events.first(static_cast<std::size_t>(result.value))) {
    append(m, TapeOp::PollEvent, {event.mask, event.data});
  }
  return result;
}

void TapeWorld::sendBreak(M& m) {
  plainCall(m, TapeOp::PollBreak, [&] { inner_.sendBreak(m); });
}

void TapeWorld::drainBreak(M& m) {
  plainCall(m, TapeOp::PollBreak, [&] { inner_.drainBreak(m); });
}

IoResult TapeWorld::listen(M& m, const rt::Address& address) {
  return ioCall(m, TapeOp::Socket, Call::Listen, [&] { return inner_.listen(m, address); });
}

IoResult TapeWorld::accept(M& m, Fd listener) {
  return ioCall(m, TapeOp::Socket, Call::Accept, [&] { return inner_.accept(m, listener); });
}

IoResult TapeWorld::connect(M& m, const rt::Address& address) {
  return ioCall(m, TapeOp::Socket, Call::Connect, [&] { return inner_.connect(m, address); });
}

IoError TapeWorld::connectResult(M& m, Fd fd) {
  return ioCall(m, TapeOp::Socket, Call::Connect,
                [&] {
                  return IoResult{0, inner_.connectResult(m, fd)};
                })
      .error;
}

IoResult TapeWorld::read(M& m, Fd fd, void* buffer, std::size_t size) {
  return ioCall(m, TapeOp::Socket, Call::Read, [&] { return inner_.read(m, fd, buffer, size); });
}

IoResult TapeWorld::write(M& m, Fd fd, const void* buffer, std::size_t size) {
  return ioCall(m, TapeOp::Socket, Call::Write, [&] { return inner_.write(m, fd, buffer, size); });
}

IoError TapeWorld::shutdown(M& m, Fd fd) {
  return ioCall(m, TapeOp::Socket, Call::Shutdown, [&] { return IoResult{0, inner_.shutdown(m, fd)}; }).error;
}

void TapeWorld::close(M& m, Fd fd) {
  betweenTurns(m, [&] { inner_.close(m, fd); });
  resume(m, TapeOp::Socket, encode({}, Call::Close));
}

bool TapeWorld::waitFd(M& m, Fd fd, Direction direction, Duration timeout) {
  const auto wait = [&] { return IoResult{inner_.waitFd(m, fd, direction, timeout) ? 1 : 0}; };
  return ioCall(m, TapeOp::Socket, Call::WaitFd, wait).value != 0;
}

}  // namespace gmpsim::tape
