// What allocation costs a goroutine beyond its own time: sweeping, starting a cycle, and assisting one.
#include <algorithm>

#include "core/sched/goroutine.hpp"
#include "core/sched/threads.hpp"

namespace gmpsim::rt {

Task<> Collector::allocate(G& g, std::int64_t bytes) {
  constexpr std::int64_t kPiece = 32 << 10;  // Go's largest small object
  constexpr std::int64_t kReportEvery = 1 << 20;
  while (bytes > 0) {
    const std::int64_t piece = std::min(bytes, kPiece);
    bytes -= piece;
    M& m = *g.m;
    lock_.lock(m);
    const std::int64_t before = pacer_.heap();
    pacer_.allocate(piece);
    const std::int64_t step = std::max(kReportEvery, pacer_.goal() / 32);
    if (pacer_.heap() / step != before / step) {
      m.emit(kNoG,
             ev::Heap{static_cast<std::uint64_t>(pacer_.heap()), static_cast<std::uint64_t>(pacer_.goal())});
    }
    // Sweeping keeps pace with allocation, so that it is over when the next cycle is due.
    const auto sweptShare = std::min(1.0, pacer_.progress());
    const std::int64_t owedSpans =
        unswept_ - static_cast<std::int64_t>(static_cast<double>(spans_) * (1 - sweptShare));
    const bool due = cycles_ == cyclesMarked_ && pacer_.due();
    if (g.gcCycle != cycles_) g.assistCredit = 0;
    g.gcCycle = cycles_;
    if (marking_.peek()) g.assistCredit -= piece;
    lock_.unlock(m);

    if (owedSpans > 0) sweep(m, owedSpans);
    const double cost = static_cast<double>(m.rt.costs.allocPerMib) * static_cast<double>(piece) / (1 << 20);
    co_await compute(g, static_cast<Duration>(cost) + 1);
    if (g.assistCredit < 0 && marking(*g.m)) {
      co_await assist(g);
    }
    if (due) {
      co_await start(g, GcTrigger::Heap, 0);
    }
  }
}

// A bucket fills while the collector has over half of the CPU, and assists are skipped while it is full.
// Needs the lock.
void Collector::updateLimiter(M& m) {
  if (m.rt.policy.pacer != Pacer::Runway) return;
  const Duration procs = m.rt.sched.procs.peek();
  const Duration capacity = procs * kSecond;
  const Time now = m.now();
  const Duration all = std::min(now - limiter_.updated, 4 * kSecond) * procs;
  const Duration marked = std::min(now - std::max(limiter_.updated, markStart_), 4 * kSecond) * procs;
  const Duration collector = marked / 4 + limiter_.assistTime;
  if (all >= 10 * kMillisecond * procs) {
    limiter_ = {std::clamp<Duration>(limiter_.fill + 2 * collector - all, 0, capacity), now, 0};
  }
  limiter_.on = limiter_.fill == capacity;
}

Task<> Collector::assist(G& g) {
  constexpr double kSmallestAssist = 64 << 10;
  bool begun = false;
  bool last = false;
  while (g.assistCredit < 0 && !last) {
    M& m = *g.m;
    lock_.lock(m);
    const double workPerByte = pacer_.workPerByte(unfinished_);
    const bool owes = marking_.peek() && g.gcCycle == cycles_ && workPerByte != 0;
    if (owes) updateLimiter(m);
    if (!owes || limiter_.on) {
      lock_.unlock(m);
      break;
    }
    const auto bytesFor = [&](std::int64_t work) {
      return 1 + static_cast<std::int64_t>(static_cast<double>(work) / workPerByte);
    };
    const auto owed = static_cast<std::int64_t>(
        std::clamp(static_cast<double>(-g.assistCredit) * workPerByte, kSmallestAssist, 0x1p50));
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
    const Marked marked = mark(m, owed - borrowed, GcRole::Assist);
    g.assistCredit += bytesFor(marked.bytes);
    last = marked.last;
    enlistWorker(m);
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
  const double workPerByte = pacer_.workPerByte(unfinished_);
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
