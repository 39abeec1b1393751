#include "core/tape/turns.hpp"

#include "core/sched/runtime.hpp"

namespace gmpsim::tape {

void Turns::append(rt::M& m, TapeOp op, Input input) {
  // It names no P: during a system call, m cannot know whether it still has one.
  m.emitFor(kNoP, kNoG, ev::Tape{op, sharedOps_, input.extra, input.value});
  sharedOps_ = 0;
}

void Turns::resume(rt::M& m, TapeOp op, Input input) {
  m.clock = regain(m);
  append(m, op, input);
}

// A thread unwinds through runtime code, so it needs its turn back for that too.
void Turns::regainToUnwind(rt::M& m) {
  m.clock = regain(m);
  try {
    throw;
  } catch (const std::exception& error) {  // no tape can repeat a failure of the machine, so it ends here
    const ev::RunEnd last{Outcome::Panic, EndReason::Exception, m.log->intern(error.what())};
    m.log->close(Event::outside(m.clock, last));
  } catch (...) {
    return;  // RunEnded: the tape has its end already
  }
}

void Turns::runThread(rt::M& m) {
  resume(m, TapeOp::Start, m.id == 0 ? Input{m.rt.cpus, m.rt.initialProcs} : Input{});
  rt::runThread(m);
  letGo(m);
}

// If nothing has happened meanwhile, the turn has not been interrupted, and needs no new event.
void Turns::offerSwitch(rt::M& m) {
  const std::uint64_t events = m.log->count();
  threads_.offerSwitch(m);
  const bool undisturbed = m.log->count() == events && threads_.now() == m.clock;
  if (undisturbed && sharedOps_ < kLongestTurn) return countSharedOp();
  resume(m, TapeOp::SharedOp);
}

}  // namespace gmpsim::tape
