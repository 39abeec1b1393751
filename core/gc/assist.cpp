// Assists: a goroutine that allocates while a cycle marks pays for it with marking, unless the CPU limiter
// lets it off.
#include <algorithm>

#include "core/sched/goroutine.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {

void Collector::addDebt(G& g, std::int64_t bytes) {
  const Locked locked(*g.m, lock_);
  if (g.gcCycle != cycles_) g.assistCredit = 0;
  g.gcCycle = cycles_;
  g.assistCredit -= bytes;
}

void Collector::updateLimiter(M& m, CpuLimiter::Phase phase) {
  if (m.rt.policy.pacer != Pacer::Runway) return;
  Sched& sched = m.rt.sched;
  sched.lock.lock(m);
  const Time now = m.now();
  const CpuLimiter::Reading reading{now, idleTimeOfPs(sched, now), sched.procs.peek()};
  sched.lock.unlock(m);

  const Locked locked(m, lock_);
  const bool wasOn = limiter_.on();
  limiter_.update(reading, phase);
  limiterDue_.poke(now + CpuLimiter::kPeriod);
  if (limiter_.on() != wasOn) m.emit(kNoG, ev::GcLimiter{limiter_.on()});
}

// Go's gcDrainN: it stops early if there is nothing to take, or if it is asked to.
Collector::Marked Collector::markAsAssist(M& m, std::int64_t work) {
  Marked all;
  while (all.bytes < work && !all.last && hasMarkWork(m)) {
    const Marked marked = mark(m, work - all.bytes, GcRole::Assist);
    all = {all.bytes + marked.bytes, marked.last};
    enlistWorker(m);
    if (m.preempt.load(m)) break;
    const Locked locked(m, lock_);
    if (limiter_.on()) break;
  }
  updateLimiter(m, CpuLimiter::Phase::Marking);
  return all;
}

Task<> Collector::assist(G& g) {
  constexpr double kSmallestAssist = 64 << 10;  // gcOverAssistWork
  constexpr double kLargestAssist = 0x1p50;
  bool begun = false;
  bool last = false;
  while (g.assistCredit < 0 && !last) {
    M& m = *g.m;
    lock_.lock(m);
    const double workPerByte = pacer_.workPerByte(work_ - unfinished_);
    const bool owes = marking_.peek() && g.gcCycle == cycles_ && workPerByte != 0;
    if (!owes || limiter_.on()) {
      lock_.unlock(m);
      break;
    }
    const auto bytesFor = [&](std::int64_t work) {
      return 1 + static_cast<std::int64_t>(std::min(static_cast<double>(work) / workPerByte, kLargestAmount));
    };
    const auto owed = static_cast<std::int64_t>(
        std::clamp(static_cast<double>(-g.assistCredit) * workPerByte, kSmallestAssist, kLargestAssist));
    const std::int64_t borrowed = std::min(owed, credit_);
    credit_ -= borrowed;
    if (borrowed > 0) g.assistCredit += bytesFor(borrowed);
    if (borrowed == owed) {
      lock_.unlock(m);
      continue;
    }
    if (!begun) m.emit(g.id, ev::GcWork{GcRole::Assist, true});
    begun = true;
    if (unclaimed_ == 0 && g.assistCredit < 0) {
      assists_.pushBack(g);
      co_await parkAndUnlock(g, WaitReason::GcAssist, lock_);
      continue;
    }
    lock_.unlock(m);
    const Marked marked = markAsAssist(m, owed - borrowed);
    g.assistCredit += bytesFor(marked.bytes);
    last = marked.last;
    if (!last && g.assistCredit < 0) {
      co_await obeyPreemption(g);
    }
  }
  if (begun) g.m->emit(g.id, ev::GcWork{GcRole::Assist, false});
  if (last) {
    co_await finishMarking(g);
  }
}

// A worker's marking pays off parked assists, oldest first, and what is left is banked.
void Collector::creditAssists(M& m, std::int64_t bytes) {
  GList paid;
  lock_.lock(m);
  const double workPerByte = pacer_.workPerByte(work_ - unfinished_);
  auto work = static_cast<double>(bytes);
  while (!assists_.empty() && work > 0) {
    G& debtor = assists_.popFront();
    const double owed = static_cast<double>(-debtor.assistCredit) * workPerByte;
    debtor.assistCredit =
        owed <= work ? 0 : debtor.assistCredit + static_cast<std::int64_t>(work / workPerByte);
    (owed <= work ? paid : assists_).pushBack(debtor);
    work = std::max(0.0, work - owed);
  }
  credit_ += static_cast<std::int64_t>(work);
  lock_.unlock(m);
  while (!paid.empty()) {
    G& g = paid.popFront();
    markRunnable(m, g, ReadyCause::Gc);
    m.p->queue.put(m, g, MoveCause::Ready);  // not runnext, or allocating would buy the worker's priority
    wakep(m);
  }
}

}  // namespace gmpsim::rt
